package container

import (
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/link"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// StartGiven is Start for a command that replaces the image's own, and so says all that the workload is for.
func (r Runner) StartGiven(entrypoint, arguments []shell.Word) {
	if words := slices.Concat(entrypoint, arguments); len(words) > 0 && r.isFixed(words) {
		r.subject.Add(&fact.FixedCommand{Origin: fact.StatedAt(words[0].At)})
	}
	r.Start(entrypoint, arguments)
}

// isFixed is false for a command that is one of several, as the default of one that the caller may give is. within holds the scripts that lead to it.
func (r Runner) isFixed(words []shell.Word, within ...string) bool {
	if words[0].Condition != "" {
		return false
	}
	if knowledge.IsShell(words[0].Text) && len(words) > 1 {
		if flags := words[1].Text; len(words) > 2 && strings.HasPrefix(flags, "-") && strings.HasSuffix(flags, "c") {
			return r.isFixedScript(words[2].Script(r.ctx.Sources.Text), words[0].At, within)
		}
		words = words[1:]
	}
	name, isScript := r.mountedScript(words[0].Text)
	if !isScript {
		return knowledge.IsFixedCommand(shell.Texts(words)) || knowledge.IsCopier(words[0].Text) && !r.hasHostLogin()
	}
	file, err := analyzers.ReadFile(r.ctx.Tree, name)
	if err != nil || slices.Contains(within, name) || !r.ctx.Afford(words[0].At, len(file.Text)) {
		return false
	}
	return r.isFixedScript(shell.NewScript(file.Source), words[0].At, append(slices.Clip(within), name))
}

// hasHostLogin reports whether the workload is given a login of the host, which a copy may carry on to a guest.
func (r Runner) hasHostLogin() bool {
	return slices.ContainsFunc(fact.All[fact.Mount](r.subject), func(mount *fact.Mount) bool {
		exposure := knowledge.ClassifyMount(mount)
		return exposure.Class == knowledge.CredentialMount && !exposure.ByTarget || exposure.Class == knowledge.BroadMount
	})
}

func (r Runner) isFixedScript(script *shell.Script, at fact.Position, within []string) bool {
	commands, problems := shell.Run(script, shell.Environment{Dir: fact.Checkout, Budget: r.ctx.Budget(at.Path)})
	return len(problems) == 0 && !slices.ContainsFunc(commands, func(command *shell.Command) bool {
		return slices.ContainsFunc(command.Lines, func(line []shell.Word) bool { return !r.isFixed(line, within...) })
	})
}

// mountedScript finds a shell script of the checkout. A relative path is taken to start at a folder that is mounted,
// and one in a folder that the launcher stages for a copy of the script of that name beside the launcher.
func (r Runner) mountedScript(word string) (string, bool) {
	if path.Ext(word) != ".sh" {
		return "", false
	}
	script, found := r.script(word)
	for _, dir := range slices.Sorted(maps.Keys(r.mounts)) {
		if !found && !path.IsAbs(word) {
			script, found = r.script(path.Join(dir, word))
		}
	}
	isStaged := func(mount *fact.Mount) bool {
		return mount.Target == path.Dir(word) && !mount.From.Within(fact.Checkout)
	}
	if !found && slices.ContainsFunc(fact.All[fact.Mount](r.subject), isStaged) {
		name := path.Join(path.Dir(r.subject.File), path.Base(word))
		return name, r.ctx.Exists(name)
	}
	name, _ := fact.Path(script).InCheckout()
	return name, found
}

// RunsOwnProgram records that the workload is a service or job of the project, if that is what an image that is built here is started as.
func (w Workload) RunsOwnProgram(built *fact.Subject, command []string, origin fact.Origin) {
	if len(command) == 0 || len(link.AgentsIn(built)) > 0 {
		return
	}
	_, isNamed := knowledge.AgentOfName(strings.Join(command, " "))
	if program := command[0]; !isNamed && !knowledge.AwaitsWork(program) && path.Ext(program) != ".sh" && strings.IndexAny(program, "$-") != 0 {
		w.Subject.Add(&fact.OwnProgram{Origin: Decided(origin, "")})
	}
}
