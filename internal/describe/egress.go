package describe

import (
	"cmp"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// maxPorts is the most that a described grant lists. A policy has no ranges, so it writes a wider one as open egress.
const maxPorts = 64

func (r run) egress() *Field {
	denied := list("deny")
	for _, each := range fact.Live[fact.Destination](r.Subject) {
		isWhole := each.Ports == nil && each.Methods == nil && each.Paths == nil && each.Except == nil
		if each.Effect == fact.Deny && each.Certain() && isWhole && !r.several {
			denied.add(text("", each.Host, &each.Origin))
		}
	}
	grants, usual := r.grants(), text("default", fact.Allow, r.lacking(fact.EgressDenied, fact.NoPrivateRanges))
	switch guard := r.Guard(fact.EgressDenied); {
	case guard == nil:
		usual.Gap = Unshown
		grants.unwritten().gapIf(len(grants.Children) == 0, Unshown)
	case usual.Origin != nil:
		grants.openedBy(usual.Origin)
	default:
		closed := text("default", fact.Deny, &guard.Origin)
		if guard.Detail == string(fact.Ask) {
			closed.Value = guard.Detail
		}
		if usual.Variants = []*Field{closed}; !grants.Unwritten {
			usual = closed
		}
	}
	return mapping("egress", nil,
		usual, r.denials(denied), r.word("dns", fact.PinnedDNS, "managed", "guest"), r.word("onResume", fact.Reauthorized, "reauthorize", "keep").unwritten(),
		mapping("proxy", nil, r.word("location", fact.ExternalFilter, "external", "guest"), r.checklist(fact.ProxyLogs), r.checklist(fact.ProxyAlerts)).unlessEmpty(),
		grants.unlessEmpty(),
	)
}

// grants is unwritten when a destination takes in more ports than a policy can list.
func (r run) grants() *Field {
	grants := list("grants")
	for _, allowed := range fact.Live[fact.Destination](r.Subject) {
		if allowed.Effect != fact.Allow {
			continue
		}
		part := func(field fact.Field) *fact.Origin { return allowed.Fields[field] }
		host := stated("host", allowed.Host, allowed.Fields.Or(fact.FieldHost, allowed)).gapIf(allowed.Host == fact.AnyHost, Unresolved)
		ports, isUnresolved := r.ports(allowed), allowed.State == fact.Unresolved
		grants.add(mapping("", &allowed.Origin,
			host, ports, r.purpose(allowed.Purpose, part(fact.FieldPurpose)).unwritten(),
			texts("methods", allowed.Methods, part(fact.FieldMethods)), texts("paths", allowed.Paths, part(fact.FieldPaths)),
			text("via", allowed.Channel, part(fact.FieldVia)).unwritten(), expiry(allowed.Lifetime, part(fact.FieldExpires)).unwritten(),
		).unwrittenIf(isUnresolved))
		grants.unwrittenIf(ports != nil && !ports.IsWritten() && !isUnresolved)
	}
	for _, endpoint := range fact.Live[fact.Endpoint](r.Subject) {
		host := knowledge.HostOf(endpoint.URL)
		if slices.Contains([]fact.EndpointUse{fact.ForModel, fact.ForHook}, endpoint.Use) && host != "" && knowledge.ReachOf(host) == knowledge.Public {
			grants.add(mapping("", &endpoint.Origin, text("host", host, nil)))
		}
	}
	return grants
}

// ports is nil for a filter that does not see them.
func (r run) ports(allowed *fact.Destination) *Field {
	if allowed.Ports == nil && (allowed.HostOnly || r.Kind == fact.KindAgent) {
		return nil
	}
	field := &Field{Key: "ports", Kind: doc.List, Origin: cmp.Or(allowed.Fields[fact.FieldPorts], &allowed.Origin)}
	for _, ports := range allowed.Ports {
		for port := ports.From; port <= ports.To && len(field.Children) <= maxPorts; port++ {
			field.add(number("", int64(port), nil))
		}
	}
	if len(field.Children) > maxPorts || allowed.Ports == nil {
		field.Children = []*Field{{Gap: Absent}}
	}
	return field
}
