package compare

import (
	"cmp"
	"fmt"

	"github.com/bulkhead-lint/bulkhead/internal/compare/space"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

var budgetUnits = map[fact.Resource]string{
	fact.Tokens: "tokens", fact.ToolCalls: "tool calls", fact.WallClock: "seconds", fact.NetworkBytes: "bytes of traffic",
}

func (c *comparison) budgets() {
	for _, promised := range where(c.b, func(budget *fact.Budget) bool { return budget.Limit > 0 }) {
		unit := budgetUnits[promised.Resource]
		switch actual := first(c.a, func(budget *fact.Budget) bool { return budget.Resource == promised.Resource }); {
		case actual == nil:
			c.cannotVerify(promised, "the budget for "+unit)
		case actual.Limit == 0:
			c.exceed(actual, promised, "any number of "+unit)
		case actual.Limit > promised.Limit:
			c.exceed(actual, promised, fmt.Sprintf("%d %s in a run", actual.Limit, unit))
		}
	}
}

var listWords = map[fact.ListName]struct{ without, promise string }{
	fact.ProxyLogs:         {"traffic with no log of ", "the proxy's log fields"},
	fact.ProxyAlerts:       {"traffic with no alert on ", "the proxy's alerts"},
	fact.EventClasses:      {"a run with no events of class ", "the event classes"},
	fact.ApprovalPoints:    {"without approval, the transition ", "approvals"},
	fact.KillSteps:         {"a shutdown without ", "the kill sequence"},
	fact.ProtectedBranches: {"unprotected changes to the branch ", "protected branches"},
	fact.ReviewPaths:       {"unreviewed changes to ", "review paths"},
}

// checklists looks for a protection that B lists and A does not.
func (c *comparison) checklists(names ...fact.ListName) {
	for _, name := range names {
		isNamed := func(list *fact.Checklist) bool { return list.Name == name }
		promised, actual := first(c.b, isNamed), first(c.a, isNamed)
		switch {
		case promised == nil || len(promised.Items) == 0:
		case name == fact.ApprovalPoints && c.a.Lacks(fact.Attended):
		case actual == nil && !isPolicy(c.a):
			c.cannotVerify(promised, listWords[name].promise)
		default:
			c.missingItems(promised, cmp.Or(actual, &fact.Checklist{}))
		}
	}
}

func (c *comparison) missingItems(promised, actual *fact.Checklist) {
	var required acl
	for _, item := range promised.Items {
		required.allows = append(required.allows, entry{promised, space.Box{space.NewGlobs('/', item)}})
	}
	for _, found := range required.beyond(acl{allows: []entry{{actual, space.Box{space.NewGlobs('/', actual.Items...)}}}}) {
		c.exceed(actual, promised, found.describe(func(point space.Point) string { return listWords[promised.Name].without + code(point[0]) }))
	}
}
