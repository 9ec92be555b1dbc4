package policy

import (
	"cmp"
	"net/netip"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

const httpsPort = 443

func (r reader) egress(section field) {
	if setting := section.get("default"); !setting.invalid() {
		guard := &fact.Safeguard{Origin: setting.fixedBy(word("deny")), Name: fact.EgressDenied, On: setting.or("allow") != "allow"}
		if setting.is(word("ask")) {
			guard.Detail = "ask"
		}
		r.Add(guard)
	}
	r.guard(fact.PinnedDNS, section.get("dns"), word("managed"))
	r.guard(fact.Reauthorized, section.get("onResume"), word("reauthorize"))
	proxy := section.get("proxy")
	r.guard(fact.ExternalFilter, proxy.get("location"), word("external"))
	r.checklist(fact.ProxyLogs, proxy.get("logs"), words{"destination", "address", "operation", "result", "bytes", "run"})
	r.checklist(fact.ProxyAlerts, proxy.get("alerts"), words{"repeated-denial", "unexpected-package-source", "private-address", "destination-churn"})
	for _, entry := range section.get("deny").items() {
		r.Add(&fact.Destination{Origin: entry.origin(), Effect: fact.Deny, Host: hostPattern(entry.text())})
	}
	for _, entry := range section.get("grants").items() {
		r.grant(entry)
	}
}

func (r reader) grant(entry field) {
	host, ports, methods, paths := entry.get("host"), entry.get("ports"), entry.get("methods"), entry.get("paths")
	if host.invalid() {
		return
	}
	grant := &fact.Destination{
		Origin: entry.origin(), Effect: fact.Allow, Host: hostPattern(host.text()),
		Methods: methods.texts(), Paths: paths.texts(),
		Purpose:  fact.Purpose(entry.get("purpose").text()),
		Channel:  fact.Channel(entry.get("via").or(string(fact.ViaDirect))),
		Lifetime: lifetime(entry.get("expires")),
	}
	for _, port := range ports.items() {
		number, _ := port.node.Int()
		grant.Ports = append(grant.Ports, fact.Port(int(number)))
	}
	// An empty list would read as all, so an invalid one gives way to the least that a grant can mean.
	if len(grant.Ports) == 0 {
		grant.Ports = []fact.PortRange{fact.Port(httpsPort)}
	}
	if methods.flawed() && len(grant.Methods) == 0 {
		grant.Methods = []string{"GET"}
	}
	if paths.flawed() && len(grant.Paths) == 0 {
		grant.Paths = []string{"/"}
	}
	needed := words{"GET", "HEAD"}
	if grant.Purpose != "" && !grant.Purpose.ReadsOnly() {
		needed = words{"POST"}
	}
	grant.Fields = entry.parts(map[fact.Field]value{
		fact.FieldMethods: needed,
		fact.FieldPaths:   words{"/the/path/**"},
		fact.FieldPurpose: word(cmp.Or(grant.Purpose, fact.DocumentationRead)),
		fact.FieldVia:     word(fact.ViaProxy),
		fact.FieldExpires: word(fact.WithRun),
	})
	grant.Fields[fact.FieldHost] = new(host.origin().WithFix(remedy.RemoveGrantOrNameHost))
	grant.Fields[fact.FieldPorts] = new(ports.origin().WithFix(remedy.RemovePorts))
	grant.Fix = remedy.RemoveOrNarrowGrant.With(methods.setting(needed), paths.setting(words{"/the/path/**"}))
	r.Add(grant)
}

// hostPattern gives names and addresses the one spelling that facts have.
func hostPattern(written string) fact.HostPattern {
	if address, err := netip.ParseAddr(written); err == nil {
		return fact.HostPattern(address.Unmap().String())
	}
	if block, err := netip.ParsePrefix(written); err == nil {
		return fact.HostPattern(block.Masked().String())
	}
	return fact.HostPattern(strings.TrimSuffix(written, "."))
}
