package link

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// checkGuestFilters takes the credit from a guest's own firewall where it cannot load, or where packets can go around it.
func checkGuestFilters(subject *fact.Subject) {
	for _, filter := range fact.All[fact.GuestFilter](subject) {
		open := &fact.Safeguard{Origin: fact.Origin{At: filter.At, State: fact.Implied}, Name: fact.EgressDenied}
		lacksRoot := filter.Unprivileged && !filter.Elevated
		fails := lacksRoot || lacksNetAdmin(subject)
		switch network, user := fact.First[fact.IPv6Network](subject), subject.RunsAs(); {
		case lacksRoot:
			open.Detail, open.Fix = "a firewall that fails to load without root", remedy.FilterOutsideGuest
		case fails:
			open.Detail, open.Fix = "a firewall that fails to load without `NET_ADMIN`", remedy.FilterOutsideGuest
		case filter.ForUser != "" && (user == nil || user.Name != filter.ForUser):
			open.Detail, open.Fix = "a firewall whose rules are for the user `"+filter.ForUser+"`", remedy.FilterOutsideGuest
		case filter.LeavesIPv6 && network != nil:
			open.Detail, open.Fix = "IPv6, which the firewall leaves open", remedy.FilterIPv6Too
			open.Via = []fact.Related{{Position: network.At, Label: "the network has IPv6"}}
		default:
			continue
		}
		hadCredit := false
		subject.Facts = slices.DeleteFunc(slices.Clone(subject.Facts), func(each fact.Fact) bool {
			guard, isGuard := each.(*fact.Safeguard)
			isOwn := isGuard && filter.Gives(guard) && (guard.On || fails)
			hadCredit = hadCredit || isOwn && guard.On && guard.Certain()
			return isOwn
		})
		if hadCredit && !slices.ContainsFunc(fact.All[fact.Safeguard](subject), isEnclosure) {
			subject.Add(open)
		}
	}
}

// isEnclosure finds a network without a way out, which holds whatever the guest does.
func isEnclosure(guard *fact.Safeguard) bool {
	return guard.Name == fact.ExternalFilter && guard.On && guard.Certain()
}

// lacksNetAdmin is false for an image, which does not say how it is run.
func lacksNetAdmin(subject *fact.Subject) bool {
	mayControl := func(added *fact.Capability) bool {
		return knowledge.ControlsFirewall(added.Name) || added.Name == "ALL" || added.State == fact.Unresolved
	}
	return subject.Kind == fact.KindContainer && subject.Holds(fact.Unprivileged) && !slices.ContainsFunc(fact.All[fact.Capability](subject), mayControl)
}
