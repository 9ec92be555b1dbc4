package command

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/network/firewall"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// brief are the programs that neither start an agent nor keep a script alive while one works.
const brief = "echo printf cat tee grep sed awk jq rm touch chmod logger date curl wget dig getent ip trap"

// leaveScript gives the firewall the commands of a script's EXIT trap, unless the agent may have done its work by then.
func (r reader) leaveScript(commands []*shell.Command) {
	var trapped []*shell.Command
	endsAtOnce := false
	for _, command := range commands {
		if len(command.Lines) == 0 {
			continue
		}
		words, _ := unwrap(command.Lines[0])
		switch program := programOf(words[0]); {
		case command.Trap == shell.AtExit && firewall.Reads(program) && command.Condition == "":
			trapped = append(trapped, command)
		case command.Trap != shell.NoTrap:
		case program == "trap" && slices.ContainsFunc(words[1:], shell.NamesExit):
			trapped = nil
		case firewall.Reads(program):
			endsAtOnce = true
		case !has.Field(brief, program) || command.Lines[0][0].Text == "exec":
			endsAtOnce = false
		}
	}
	for _, command := range trapped {
		if untrapped := *command; endsAtOnce {
			untrapped.Trap = shell.NoTrap
			call{reader: r, command: &untrapped}.eachLine()
		}
	}
}
