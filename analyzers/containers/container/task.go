package container

import (
	"path"
	"slices"
	"strings"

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

func (r Runner) isFixed(words []shell.Word) bool {
	if len(words) < 3 || !knowledge.IsShell(words[0].Text) || !strings.HasPrefix(words[1].Text, "-") || !strings.HasSuffix(words[1].Text, "c") {
		return isFixedLine(words)
	}
	commands, problems := shell.Run(words[2].Script(r.ctx.Sources.Text), shell.Environment{Dir: fact.Checkout, Budget: r.ctx.Budget(words[0].At.Path)})
	return len(problems) == 0 && !slices.ContainsFunc(commands, func(command *shell.Command) bool {
		return slices.ContainsFunc(command.Lines, func(line []shell.Word) bool { return !isFixedLine(line) })
	})
}

// isFixedLine is false for a command that is one of several, as the default of one that the caller may give is.
func isFixedLine(line []shell.Word) bool {
	return line[0].Condition == "" && knowledge.IsFixedCommand(shell.Texts(line))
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
