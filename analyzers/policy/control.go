package policy

import "github.com/bulkhead-lint/bulkhead/internal/fact"

func (r reader) control(section field) {
	r.guard(fact.ExternalControl, section.get("location"), word("external"))
	r.guardByDefault(fact.TrustedTriggers, section.get("triggers"), word("maintainers"))
	r.guardByDefault(fact.Attended, section.get("attended"), toggle(true))
	r.checklist(fact.ReviewPaths, section.get("reviewPaths"), words{".github/**"})
	r.events(section.get("events"))
	for _, budget := range budgets {
		if setting := section.get("budgets").get(string(budget.resource)); !setting.invalid() {
			r.Add(&fact.Budget{Origin: setting.fixedBy(budget.example), Resource: budget.resource, Limit: quantity(setting.text())})
		}
	}
	if !section.get("attended").invalid() {
		r.checklist(fact.ApprovalPoints, section.get("approvals"),
			words{"new-destination", "sensitive-identity", "broader-write", "policy-exception", "irreversible-action"})
	}
	r.checklist(fact.KillSteps, section.get("kill"), words{"revoke", "block-egress", "stop-guest", "preserve-storage", "prevent-resume"})
}

var budgets = []struct {
	resource fact.Resource
	example  value
}{
	{fact.Tokens, number(2000000)},
	{fact.ToolCalls, number(500)},
	{fact.WallClock, word("45m")},
	{fact.NetworkBytes, word("200MB")},
}

func (r reader) events(events field) {
	if sink := events.get("sink"); !sink.invalid() {
		r.Add(&fact.Safeguard{Origin: sink.fixedBy(word("https://audit.example.com/runs")), Name: fact.ExportedLog, On: !sink.absent()})
		r.endpoint(sink, fact.ForAudit)
	}
	r.guard(fact.AppendOnlyLog, events.get("appendOnly"), toggle(true))
	r.checklist(fact.EventClasses, events.get("classes"), words{"run", "tool", "filesystem", "network", "mutation", "budget", "approval", "stop"})
}
