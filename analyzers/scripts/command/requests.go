package command

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// markRequests marks as opt-in what code weakens only for a field or a parameter, such as `options.autoApprove`,
// that nothing in the target turns on.
func (r reader) markRequests(found []fact.Fact) {
	isRequest := map[string]bool{}
	for _, each := range found {
		if condition := each.Source().Condition; condition != "" && mayWeaken(each) && !r.onHost() {
			isRequest[condition] = slices.ContainsFunc(code.Settings(condition), r.isRequest)
		}
	}
	for _, each := range found {
		if origin := each.Source(); isRequest[origin.Condition] {
			origin.Condition = fact.OptIn(origin.Condition)
		}
	}
}

func (r reader) isRequest(needed code.Setting) bool {
	if needed.Word != "" {
		return (needed.IsOptional || r.ctx.HasDefault(needed.Name)) && r.ctx.NeverPicks(needed.Name, needed.Word)
	}
	return r.ctx.IsOffUnlessAsked(needed.Name)
}

func startsContainer(command *shell.Command) bool {
	if len(command.Lines) == 0 {
		return false
	}
	words := command.Lines[0]
	if words[0].Text == "exec" || words[0].Text == "sudo" {
		words = words[1:]
	}
	return len(words) > 1 && words[1].Text == "run" && slices.Contains(launchers, programOf(words[0]))
}

func isUsualLaunch(command *shell.Command) bool {
	return startsContainer(command) && !fact.IsOptIn(command.Condition)
}

// onRequest reads a launch that a flag picks in place of the script's usual one. What protects it stays certain.
func (c call) onRequest() {
	for _, each := range c.ctx.Interpreting.Gather(c.subject, c.eachLine) {
		_, isVariable := each.(*fact.Variable)
		mount, isMount := each.(*fact.Mount)
		mayProtect := isVariable || isMount && (mount.From == "" || mount.From.Within(fact.Checkout))
		if origin := each.Source(); mayWeaken(each) && !mayProtect && origin.State != fact.Defaulted {
			origin.Condition = fact.Nested(origin.Condition, c.command.Condition)
		}
	}
}

func mayWeaken(found fact.Fact) bool {
	switch found := found.(type) {
	case *fact.Safeguard:
		return !found.On
	case *fact.Destination:
		return found.Effect == fact.Allow
	case *fact.Mount, *fact.Capability, *fact.Variable:
		return true
	}
	return false
}
