package rules

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// killOrder revokes authority first, because a guest that is merely stopped leaves its credentials working.
const killOrder = "revoke block-egress stop-guest preserve-storage prevent-resume"

var oversightRules = []*Rule{
	{
		ID: "control/missing-events", Usual: medium,
		Summary: "One of the eight event classes is not exported, or the sink is not append-only",
		Why:     "After an incident the exported events are all there is. A class that was never sent cannot be rebuilt from the guest.",
		Bad:     "events: {classes: [run, tool]}",
		Good:    "events: {appendOnly: true, classes: [run, tool, filesystem, network, mutation, budget, approval, stop]}",
		Fix:     "Export all eight classes to an append-only sink outside the guest.",
		Check: func(p *Pass) {
			p.ReportOff(fact.ExportedLog, medium, "Events go to no sink outside the guest, so nothing is left to show what the agent did.")
			p.ReportOff(fact.AppendOnlyLog, medium, "The event sink is not append-only, so records can be changed after the fact.")
			if list, missing := p.missingFrom(fact.EventClasses, "run tool filesystem network mutation budget approval stop"); len(missing) > 0 {
				p.Report(list, medium, "classes", "No "+quoted(missing...)+" events are exported, so that part of a run leaves no record.")
			}
		},
	},
	{
		ID: "control/no-budget", Usual: medium,
		Summary: "No limit on tokens, tool calls, time or traffic",
		Why:     "A budget is what stops a looping or hijacked run when nobody is watching.",
		Bad:     "budgets: {tokens: 2000000}",
		Good:    "budgets: {tokens: 2000000, toolCalls: 500, wallClock: 45m, networkBytes: 200MB}",
		Fix:     "Set all four budgets.",
		Check: func(p *Pass) {
			unlimited := slices.DeleteFunc(fact.All[fact.Budget](p.Subject), func(budget *fact.Budget) bool { return budget.Limit > 0 })
			for _, budget := range unlimited {
				p.Report(budget, lowIf(!p.isPolicy(), medium), string(budget.Resource), fmt.Sprintf("`%s` has no limit, so nothing stops a run that keeps going.", budget.Resource))
			}
			p.ReportOff(fact.ResourceLimits, low, "Memory and processes are unlimited, so the agent can starve the host.")
		},
	},
	{
		ID: "control/kill-sequence", Usual: medium,
		Summary: "A shutdown step is missing or out of order",
		Why:     "Stopping the guest leaves its credentials working. Revoke and block first, then stop, keep the evidence, and prevent a resume.",
		Bad:     "kill: [stop-guest]",
		Good:    "kill: [revoke, block-egress, stop-guest, preserve-storage, prevent-resume]",
		Fix:     "List all five steps, with `revoke` and `block-egress` before `stop-guest`.",
		Check: func(p *Pass) {
			list, missing := p.missingFrom(fact.KillSteps, killOrder)
			switch {
			case len(missing) > 0:
				p.Report(list, medium, "missing", "The shutdown leaves out "+quoted(missing...)+", so a stopped run keeps some of its reach.")
			case list != nil && !slices.Equal(list.Items, strings.Fields(killOrder)):
				p.Report(list, medium, "order", "The shutdown steps are out of order, which leaves the agent a moment to act. The order is "+quoted(strings.Fields(killOrder)...)+".")
			}
		},
	},
}
