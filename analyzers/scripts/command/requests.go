package command

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// markRequests marks as opt-in what code weakens only for a field or a parameter, such as `options.autoApprove`, that nothing in the target turns on.
func (r reader) markRequests(found []fact.Fact) {
	isRequest := map[string]bool{}
	for _, each := range found {
		if condition := each.Source().Condition; condition != "" && mayWeaken(each) && !r.onHost() {
			isRequest[condition] = slices.ContainsFunc(code.Switches(condition), r.ctx.IsOffUnlessAsked)
		}
	}
	for _, each := range found {
		if origin := each.Source(); isRequest[origin.Condition] {
			origin.Condition = fact.OptIn(origin.Condition)
		}
	}
}

func mayWeaken(found fact.Fact) bool {
	switch found := found.(type) {
	case *fact.Safeguard:
		return !found.On
	case *fact.Mount, *fact.Capability:
		return true
	}
	return false
}
