package openshell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var accessMethods = map[string][]string{
	"read-only":  {"GET", "HEAD", "OPTIONS"},
	"read-write": {"GET", "HEAD", "OPTIONS", "POST", "PUT", "PATCH"},
}

func (s sandbox) readNetwork() {
	uses := map[fact.HostPattern]int{}
	var denials []*fact.Destination
	for _, policy := range s.root.Get("network_policies").Members() {
		binaries := policy.Get("binaries")
		for _, endpoint := range policy.Get("endpoints").Items() {
			grant := s.destinationOf(endpoint)
			if binaries.Is(doc.List) && len(binaries.Items()) == 0 {
				grant.Inert = "`binaries` is empty"
			}
			uses[grant.Host]++
			denials = append(denials, s.readEndpoint(endpoint, grant)...)
		}
	}
	// A denial binds only the binaries of its own rule, so another endpoint for the host may undo it.
	for _, denial := range denials {
		if uses[denial.Host] == 1 {
			s.Subject.Add(denial)
		}
	}
	for _, middleware := range s.root.Get("network_middlewares").Members() {
		if onError := middleware.Get("on_error"); onError.Text() == "fail_open" {
			s.failsOpen(onError.Origin().WithFix(remedy.Set.With("on_error: fail_closed")), middleware.Key,
				hole.MiddlewareFailsOpen.With(middleware.Key))
		}
	}
}

func (s sandbox) destinationOf(endpoint *doc.Node) fact.Destination {
	host := endpoint.Get("host")
	grant := fact.Destination{Origin: endpoint.Nearest("host").Origin(), Effect: fact.Allow, Host: egress.LabelGlob(host.Text())}
	for _, port := range cmp.Or(endpoint.Get("ports"), endpoint.Get("port")).OneOrMany() {
		if number, ok := port.Int(); ok {
			grant.Ports = append(grant.Ports, fact.Port(int(number)))
		}
	}
	return grant
}

// readEndpoint states what an endpoint allows, and returns what it denies.
func (s sandbox) readEndpoint(endpoint *doc.Node, grant fact.Destination) (denials []*fact.Destination) {
	if risky := endpoint.Get("allow_uninspected_credentials"); risky.True() {
		s.Subject.Add(&fact.Loophole{
			Origin: risky.Origin().WithFix(remedy.RemoveItAndSetBoth.With("protocol", "enforcement: enforce")), Setting: risky.Key + string(grant.Host),
			Opens: hole.UninspectedCredential,
		})
	}
	if grant.Host == "" || strings.Contains(string(grant.Host), "*") {
		for _, allowed := range endpoint.Get("allowed_ips").Items() {
			byAddress := grant
			byAddress.At, byAddress.Host, byAddress.HostOnly = allowed.At, egress.Name(allowed.Text()), true
			if grant.Host == "" || !knowledge.IsWholeInternet(byAddress.Host) {
				s.allow(byAddress)
			}
		}
	}
	if !s.enforces(endpoint, grant.Host) {
		grant.HostOnly = true
		s.allow(grant)
		return nil
	}
	s.allowRequests(endpoint, grant)
	for _, rule := range endpoint.Get("deny_rules").Items() {
		if rule.Get("query") == nil && protocolOf(endpoint) == "rest" {
			denial := narrowed(grant, rule)
			denial.Effect, denial.At = fact.Deny, rule.At
			denials = append(denials, &denial)
		}
	}
	return denials
}

func (s sandbox) allow(grant fact.Destination) {
	if reach := knowledge.ReachOf(grant.Host); reach == knowledge.Metadata || reach == knowledge.Loopback {
		grant.Inert = "OpenShell never connects to a loopback or link-local address"
	}
	if grant.Host != "" {
		s.Subject.Add(&grant)
	}
}

// enforces reports whether an endpoint's limits on requests block anything, and states why when they do not.
func (s sandbox) enforces(endpoint *doc.Node, host fact.HostPattern) bool {
	limit := cmp.Or(endpoint.Get("rules"), endpoint.Get("deny_rules"), endpoint.Get("access"))
	switch protocol := protocolOf(endpoint); {
	case limit == nil, limit.Text() == "full":
		return protocol != "" && protocol != "tcp"
	case protocol == "" || protocol == "tcp":
		egress.Ineffective(s.Subject, limit.Origin().WithFix(remedy.AddBoth.With("protocol: rest", "enforcement: enforce")),
			flaw.LimitWithoutProtocol.With(limit.Key, string(host)))
	case endpoint.Get("tls").Text() == "skip":
		egress.Ineffective(s.Subject, endpoint.Get("tls").Origin().WithFix(remedy.Remove.With("tls: skip")),
			flaw.LimitWithSkippedTLS.With(limit.Key, string(host)))
	case endpoint.Get("enforcement").Text() != "enforce":
		s.failsOpen(endpoint.OriginOf("enforcement").WithFix(remedy.Set.With("enforcement: enforce")), "enforcement "+string(host),
			hole.RuleOnlyAudits.With(string(host), limit.Key))
	default:
		return true
	}
	return false
}

func (s sandbox) allowRequests(endpoint *doc.Node, grant fact.Destination) {
	rules, access := endpoint.Get("rules").Items(), endpoint.Get("access").Text()
	switch protocol := protocolOf(endpoint); {
	case protocol != "rest" && protocol != "websocket":
		// Operations and tools are limited within one path.
		if access == "read-only" || len(rules) > 0 {
			grant.Paths = []string{cmp.Or(endpoint.Get("path").Text(), "/"+protocol)}
		}
		s.allow(grant)
	case len(rules) == 0:
		grant.Methods = slices.Clone(accessMethods[access])
		s.allow(grant)
	default:
		for _, rule := range rules {
			s.allow(narrowed(grant, rule.Get("allow")))
		}
	}
}

func narrowed(grant fact.Destination, matcher *doc.Node) fact.Destination {
	if grant.Methods = egress.Methods(matcher.Get("method").Text()); slices.Contains(grant.Methods, "GET") {
		grant.Methods = append(grant.Methods, "HEAD")
	}
	grant.Paths = matcher.Get("path").Texts()
	return grant
}
