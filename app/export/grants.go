package export

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

func (p *plan) destinations(effect fact.Effect) []*fact.Destination {
	return slices.DeleteFunc(fact.All[fact.Destination](p.Subject), func(each *fact.Destination) bool { return each.Effect != effect })
}

// A filter is what a target can see of traffic.
type filter struct {
	// ports and requests say whether it can tell ports, and methods and paths, apart.
	ports, requests bool
	// broker says whether it can add a credential.
	broker bool
	// refuse gives the reason why it cannot express a grant's destination, or "".
	refuse func(*fact.Destination) string
}

// grants returns those that a filter can open without opening more, and names the others.
func (p *plan) grants(by filter) []*fact.Destination {
	var opened []*fact.Destination
	for _, grant := range p.destinations(fact.Allow) {
		unseen := by.unseen(grant)
		switch reason := by.refuse(grant); {
		case grant.Channel == fact.ViaBroker && !by.broker:
			p.deny(promiseGrants, "`%s`, which is for a broker to reach", grant.Host)
		case reason != "":
			p.deny(promiseGrants, "`%s`, because %s", grant.Host, reason)
		case unseen != "" && !p.ByHost:
			p.deny(promiseGrants, "`%s`, because its %s cannot be limited; --by-host opens it regardless", grant.Host, unseen)
		default:
			if unseen != "" {
				p.loosen(promiseGrants, "the %s of `%s`", unseen, grant.Host)
			}
			if grant.Lifetime.Ends != fact.Never {
				p.loosen(promiseGrants, "the expiry of `%s`, which is open for as long as these settings are in use", grant.Host)
			}
			opened = append(opened, grant)
		}
	}
	return opened
}

// unseen names the limits of a grant that the filter is blind to.
func (f filter) unseen(grant *fact.Destination) string {
	var limits []string
	if !f.ports {
		limits = append(limits, "ports")
	}
	if !f.requests && grant.Methods != nil {
		limits = append(limits, "methods")
	}
	if !f.requests && grant.LimitsPaths() {
		limits = append(limits, "paths")
	}
	return strings.Replace(strings.Join(limits, " and "), " and ", ", ", max(len(limits)-2, 0))
}

// overlapsDenied reports whether a deny entry for every host, or for a range, meets a grant.
func overlapsDenied(grant *fact.Destination, denies []*fact.Destination) bool {
	granted, isAddress := knowledge.AddressRange(grant.Host)
	return slices.ContainsFunc(denies, func(denied *fact.Destination) bool {
		block, isBlock := knowledge.AddressRange(denied.Host)
		return denied.Host == fact.AnyHost || isAddress && isBlock && block.Overlaps(granted)
	})
}
