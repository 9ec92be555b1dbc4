package systemd

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Program reads `systemd-run`, which makes a unit of its flags.
func Program() analyzers.Program {
	return analyzers.Program{Names: []string{"systemd-run"}, Read: readRun}
}

var runGrammar = argv.Grammar{
	Flags: argv.Flags{argv.OneValue: `--property,-p --setenv,-E --unit,-u --uid --gid --working-directory --description --slice --service-type --nice --host,-H --machine,-M
	--on-active --on-boot --on-startup --on-unit-active --on-unit-inactive --on-calendar --timer-property --path-property --socket-property --expand-environment`},
	Clusters: true,
	StandsForFlags: func(words []shell.Word) bool {
		return words[0].State == fact.Unresolved && len(words) > 1 && has.Any(strings.ToLower(words[0].Text), "arg", "opt", "flag", "prop")
	},
}

// flagKeys are the flags that stand for a key of [Service].
var flagKeys = map[string]string{"--uid": "User", "--gid": "Group", "--working-directory": "WorkingDirectory"}

func readRun(ctx *analyzers.Context, runner *fact.Subject, command analyzers.Invocation) {
	options, inner := runGrammar.Parse(command.Words[1:])
	at := command.Words[0].At
	u := &unit{ctx: ctx, name: path.Base(at.Path), at: at, settings: map[string][]setting{}, manager: systemManager}
	for _, given := range options {
		value := given.Value()
		origin := container.Decided(value.Origin, "")
		origin.Condition = given.Condition
		switch key, rest, _ := strings.Cut(value.Text, "="); given.Name {
		case "--property":
			u.set(setting{origin, key, rest})
		case "--setenv":
			u.set(setting{origin, "Environment", `"` + strings.ReplaceAll(value.Text, `"`, "") + `"`})
		case "--user":
			u.manager = userManager
		default:
			u.set(setting{origin, cmp.Or(flagKeys[given.Name], given.Name), value.Text})
		}
	}
	confines := func(key string) bool {
		return has.AnyPrefix(key, "Protect", "Private", "IPAddress", "Read", "Bind", "Inaccessible", "Temporary", "Root", "Dynamic", "RestrictAddress", "Network")
	}
	isOpen := !slices.ContainsFunc(slices.Collect(maps.Keys(u.settings)), confines) && !slices.ContainsFunc(options, isUnknown)
	// A scope, or a user's unit that only has limits, leaves the command as it would be without.
	if isOpen && (options.Has("--scope") || u.manager == userManager) || command.Phase == fact.PhaseSession || container.IsWalled(runner) {
		ctx.Exec(runner, analyzers.Invocation{Words: inner, Setting: command.Setting})
		return
	}
	u.readService(func(s service, phase fact.Phase) {
		for _, given := range options {
			if given.Unknown && phase == fact.PhaseGuest {
				s.Unknown(flaw.UnjudgedSandboxWord.With(given.Name), given.Origin)
			}
		}
		s.NamedForCommand(inner)
		s.Runner(s.ctx, phase).Exec(inner)
	})
}

func isUnknown(given argv.Option) bool { return given.Unknown }
