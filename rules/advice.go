package rules

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// The fixes for what the agent cannot work without, in place of a format's "remove it".
const (
	modelKeyFix    = "The agent needs its model, so let a proxy outside the guest add the key, or give the guest a key of its own with a spending limit."
	modelLoginFix  = "Replace the mount with a volume of the guest's own, and log in there."
	copiedLoginFix = "Leave it out of the copy, and give the guest a login of its own that ends with the run."
)

// spareFirewall warns in each fix that would keep a guest's own firewall from loading.
func spareFirewall(subject *fact.Subject, findings []finding.Finding) {
	filter := fact.First[fact.GuestFilter](subject)
	if filter == nil || subject.Holds(fact.ExternalFilter) {
		return
	}
	hasCapability := slices.ContainsFunc(fact.All[fact.Capability](subject), func(added *fact.Capability) bool { return knowledge.ControlsFirewall(added.Name) })
	for i := range findings {
		found := &findings[i]
		givesCapability := found.Rule == "execution/privileged" || found.Rule == "execution/added-capability" && found.Value == "ALL"
		givesRoot := found.Rule == pick[finding.RuleID](filter.Elevated, "execution/privilege-escalation", "execution/root-user")
		if givesCapability && !hasCapability || givesRoot {
			found.Fix = "First filter outside the guest, since its own firewall may not load without this. " + found.Fix
		}
	}
}

// putWallsFirst leads the fix for a guest's missing prompts with what would contain it.
func putWallsFirst(subject *fact.Subject, findings []finding.Finding) {
	if subject.Kind != fact.KindContainer && subject.House == nil || subject.Lacks(fact.Isolated) {
		return
	}
	for i := range findings {
		if found := &findings[i]; found.Rule == "control/approval-bypass" && found.Severity > low && found.Cause.Fix != nil {
			found.Fix = "This can stay once the guest has no credential, no part of the host and no way out. A prompt is no boundary, but helps until then. " + found.Fix
		}
	}
}
