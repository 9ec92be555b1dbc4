package export

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// maxPorts is the most that a described grant lists. A policy has no ranges, so a wider one counts as open egress.
const maxPorts = 64

func (r *run) egress() *egressSection {
	section := &egressSection{
		Default: fact.Allow, DNS: r.wordFor(fact.PinnedDNS, "managed", "guest"),
		Proxy: proxyEntry{Location: r.wordFor(fact.ExternalFilter, "external", "guest")},
	}
	for _, denied := range fact.Live[fact.Destination](r.Subject) {
		isWhole := denied.Ports == nil && denied.Methods == nil && denied.Paths == nil && denied.Except == nil
		if denied.Effect == fact.Deny && denied.Certain() && isWhole && !r.several {
			section.Deny = appendNew(section.Deny, denied.Host)
		}
	}
	grants, listed := r.grants()
	if listed && r.Holds(fact.EgressDenied) && !r.Lacks(fact.NoPrivateRanges) {
		section.Default, section.Grants = fact.Deny, grants
		if r.Guard(fact.EgressDenied).Detail == string(fact.Ask) {
			section.Default = fact.Ask
		}
	}
	return section
}

// grants reports false when a destination takes in more ports than a policy can list.
func (r *run) grants() ([]grantEntry, bool) {
	var entries []grantEntry
	for _, allowed := range fact.Live[fact.Destination](r.Subject) {
		if allowed.Effect != fact.Allow || allowed.State == fact.Unresolved {
			continue
		}
		entry := grantEntry{Host: allowed.Host, Methods: allowed.Methods, Paths: allowed.Paths}
		for _, ports := range allowed.Ports {
			for port := ports.From; port <= ports.To && len(entry.Ports) <= maxPorts; port++ {
				entry.Ports = append(entry.Ports, port)
			}
		}
		if seesPorts := !allowed.HostOnly && r.Kind != fact.KindAgent; len(entry.Ports) > maxPorts || allowed.Ports == nil && seesPorts {
			return nil, false
		}
		entries = append(entries, entry)
	}
	for _, endpoint := range fact.Live[fact.Endpoint](r.Subject) {
		host := knowledge.HostOf(endpoint.URL)
		if slices.Contains([]fact.EndpointUse{fact.ForModel, fact.ForHook}, endpoint.Use) && host != "" && knowledge.ReachOf(host) == knowledge.Public {
			entries = append(entries, grantEntry{Host: host})
		}
	}
	return entries, true
}

func (r *run) credentials() []credentialEntry {
	var entries []credentialEntry
	for _, held := range fact.Live[fact.Credential](r.Subject) {
		entry := credentialEntry{Name: held.Name, Purpose: held.Purpose, Store: held.Store, Delivery: held.Delivery, Actions: held.Actions}
		if held.Lifetime.Ends != fact.AfterDuration {
			entry.Expires = held.Lifetime.Ends
		}
		entries = append(entries, entry)
	}
	return entries
}
