package command

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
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
