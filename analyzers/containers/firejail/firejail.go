// Package firejail reads firejail's command line and its profiles.
//
// Checked against firejail 0.9.72.
package firejail

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// FormatName is the format under which a profile is listed as examined.
const FormatName fact.Format = "firejail-profile"

// Format reads an agent's profile that no known command is given.
func Format() analyzers.Format {
	return analyzers.Format{
		Name: FormatName, Candidates: []string{"*.profile", "*.profile.*", "*.firejail"}, Sniff: sniff,
		Analyze: func(ctx *analyzers.Context, file *analyzers.File) { readAlone(ctx, nil, file.Source) },
		Embed:   readAlone,
	}
}

// Program reads a firejail command line.
func Program() analyzers.Program { return analyzers.Program{Names: []string{"firejail"}, Read: read} }

func sniff(text string) bool {
	return has.Any("\n"+text, "\nwhitelist ", "\nblacklist ", "\nnoblacklist ", "\ncaps.drop ", "\nprivate-", "\nnonewprivs", "\nnoroot", "\nnet none", "\ninclude disable-") &&
		!strings.HasPrefix(text, "#!")
}

func newJail(ctx *analyzers.Context, at fact.Position, kind, dir string) *jail {
	name := path.Base(at.Path)
	subject := &fact.Subject{Kind: fact.KindContainer, OfProcess: true, Name: name, Label: "firejail " + kind + " " + name, At: at}
	return &jail{Workload: container.Workload{Subject: subject, Dir: dir, Fixes: fixes}, ctx: ctx, last: map[string]setting{}, included: map[string]bool{}}
}

func readAlone(ctx *analyzers.Context, _ *fact.Subject, source *doc.Source) {
	j := newJail(ctx, source.Start(), "profile", ".")
	// Most profiles are those of a desktop's programs, which are no workloads.
	if j.readProfile(source); container.ShowsAgent(j.Subject) {
		j.Subject = ctx.Declare(*j.Subject)
		j.finish(source.Start())
	}
}

// queries ask about sandboxes, and start none.
const queries = " help version list tree top shutdown ls get put cat netstats "

func read(ctx *analyzers.Context, runner *fact.Subject, command analyzers.Invocation) {
	flags, inner := split(command.Words[1:])
	isQuery := func(flag setting) bool { return strings.Contains(queries, " "+flag.name+" ") }
	if slices.ContainsFunc(flags, isQuery) || len(inner) == 2 && inner[1].Text == "--version" || len(inner) == 1 && path.Base(inner[0].Text) == "true" {
		return
	}
	if container.IsWalled(runner) {
		ctx.Exec(runner, analyzers.Invocation{Words: inner, Setting: command.Setting})
		return
	}
	at := command.Words[0].At
	j := newJail(ctx, at, "sandbox", command.Dir)
	j.Subject = ctx.Declare(*j.Subject)
	if command.Phase == fact.PhaseSession {
		j.Subject.Role = fact.Helper
	}
	hasProfile := false
	for _, flag := range flags {
		hasProfile = hasProfile || flag.Condition == "" && (flag.name == "profile" || flag.name == "noprofile")
		if flag.name == "profile" {
			j.openProfile(command, flag)
		} else {
			j.apply(flag)
		}
	}
	if !hasProfile {
		j.chooseProfile(command, inner, flags)
	}
	if command.AsRoot {
		j.User("root", fact.Origin{At: at, State: fact.Implied})
	}
	j.finish(at)
	if !command.IsCleared {
		j.Subject.Add(&fact.Variable{Origin: fact.DefaultedAt(at).WithFix(remedy.StartWithEmptyEnvironment), Name: fact.AllVariables, Supply: fact.Inherited})
	}
	j.NamedForCommand(inner)
	j.Runner(ctx, fact.PhaseGuest).Exec(inner)
}

// split parts the flags, whose values are always attached, from the command.
func split(words []shell.Word) (flags []setting, inner []shell.Word) {
	for i, word := range words {
		leadsOn := word.State == fact.Unresolved && i+1 < len(words) && (strings.HasPrefix(words[i+1].Text, "--") && !namesCommand(word) || namesCommand(words[i+1]))
		switch name, value, _ := strings.Cut(strings.TrimLeft(word.Text, "-"), "="); {
		case word.Text == "--":
			return flags, words[i+1:]
		case argv.IsFlag(word), leadsOn:
			flags = append(flags, setting{name: name, value: value, Origin: word.Origin, isFlag: true})
		case word.Text != "":
			return flags, words[i:]
		}
	}
	return flags, nil
}

// namesCommand tells an agent, or a variable that holds a program, from one that holds flags.
func namesCommand(word shell.Word) bool {
	name := strings.ToLower(path.Base(word.Text))
	_, isAgent := knowledge.AgentOfName(name)
	return !argv.IsFlag(word) && !has.Any(name, "arg", "flag", "opt") && (isAgent || has.Any(name, "bin", "cmd", "exe", "bash"))
}

func (j *jail) openProfile(command analyzers.Invocation, flag setting) {
	file := shell.Word{Text: flag.value, Origin: flag.Origin}
	if path.Ext(file.Text) == "" && !strings.Contains(file.Text, "$") {
		file.Text += ".profile"
	}
	if source := command.Files.Open(file, FormatName); source != nil {
		j.condition = flag.Condition
		j.readProfile(source)
		j.condition = ""
	} else if !j.readStock(path.Base(file.Text), flag.Origin) {
		j.isPartial = true
		j.Unknown(flaw.MissingFile.With(file.Text), flag.Origin)
	}
}

// chooseProfile reads the profile that has the program's name, or else the default one.
func (j *jail) chooseProfile(command analyzers.Invocation, inner []shell.Word, flags []setting) {
	origin := fact.DefaultedAt(command.Words[0].At)
	if len(inner) > 0 {
		if source := command.Files.Open(shell.Word{Text: path.Base(inner[0].Text) + ".profile", Origin: origin}, FormatName); source != nil {
			j.readProfile(source)
			return
		}
	}
	if !slices.ContainsFunc(flags, func(flag setting) bool { return flag.name == "noprofile" }) {
		j.readStock("default.profile", origin)
	}
}
