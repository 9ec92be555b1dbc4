package ironproxy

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
)

// readAllowlists states the host filter. A request must pass each list, so one that blocks is enough.
func (p proxy) readAllowlists(lists []*doc.Node, enclosing *doc.Node) {
	if len(lists) == 0 {
		egress.Open(p.subject, enclosing.Origin().WithFix(remedy.AddTransform.With("allowlist")), "a configuration with no `allowlist` transform")
		return
	}
	blocking := slices.DeleteFunc(slices.Clone(lists), func(list *doc.Node) bool { return list.Get("config", "warn").True() })
	if len(blocking) == 0 {
		origin := lists[0].Get("config", "warn").Origin().WithFix(remedy.Remove.With("warn: true"))
		p.subject.Add(&fact.Loophole{Origin: origin, Setting: "warn", Opens: hole.AllowlistOnlyWarns})
		egress.Open(p.subject, origin, "`warn: true`")
		blocking = lists
	}
	egress.Closed(p.subject, blocking[0].Origin())
	for _, list := range blocking {
		p.readAllowlist(list.Get("config"))
	}
}

func (p proxy) readAllowlist(config *doc.Node) {
	egress.Misspelt(p.subject, product, config, "domains", "cidrs", "rules")
	unlimited := map[fact.HostPattern]*doc.Node{}
	for _, entry := range slices.Concat(config.Get("domains").Items(), config.Get("cidrs").Items()) {
		for _, host := range p.allow(entry, fact.Destination{HostOnly: !p.seesRequests}) {
			unlimited[host] = entry
		}
	}
	for _, rule := range config.Get("rules").Items() {
		egress.Misspelt(p.subject, product, rule, "methods", "paths")
		p.validate(rule)
		host, limit := cmp.Or(rule.Get("host"), rule.Get("cidr")), cmp.Or(rule.Get("methods"), rule.Get("paths"))
		grant := fact.Destination{HostOnly: !p.seesRequests}
		if p.seesRequests {
			grant.Methods, grant.Paths = egress.Methods(rule.Get("methods").Texts()...), pathsOf(rule.Get("paths"))
		}
		hosts := p.allow(host, grant)
		if limit == nil || hosts == nil {
			continue
		}
		_, parent, _ := strings.Cut(string(hosts[0]), ".")
		if !p.seesRequests {
			egress.Ineffective(p.subject, limit.Origin().WithFix(remedy.Set.With("tls.mode: mitm")), flaw.LimitUnderSNIOnly.With(limit.Key))
		} else if wider := cmp.Or(unlimited[hosts[0]], unlimited[fact.HostPattern("**."+parent)]); wider != nil {
			origin := limit.Origin().WithFix(remedy.RemoveFromListAbove.With(wider.Text()))
			origin.Via = []fact.Related{{Position: wider.At, Label: "allowed in full here"}}
			egress.Ineffective(p.subject, origin, flaw.LimitBesideFullGrant.With(wider.Text(), limit.Key))
		}
	}
}

func (p proxy) validate(rule *doc.Node) {
	strict := egress.Strict{Subject: p.subject, Product: product}
	strict.Needs(rule, "host cidr")
	strict.Apart(rule, "host", "cidr")
	for _, pattern := range rule.Get("paths").Items() {
		strict.Value(pattern, strings.HasPrefix(pattern.Text(), "/"))
	}
}

// hostsOf reads a pattern. "*.name" takes in the name itself, and any depth below it.
func hostsOf(pattern string) []fact.HostPattern {
	if name, isDomain := strings.CutPrefix(pattern, "*."); isDomain && !strings.ContainsAny(name, "*?[") {
		return egress.Domain(name)
	}
	if pattern == "" {
		return nil
	}
	return []fact.HostPattern{egress.DeepGlob(pattern)}
}

func (p proxy) allow(pattern *doc.Node, grant fact.Destination) []fact.HostPattern {
	hosts := hostsOf(pattern.Text())
	for _, host := range hosts {
		grant.Origin, grant.Effect, grant.Host = pattern.Origin(), fact.Allow, host
		p.subject.Add(new(grant))
		if host == fact.AnyHost && grant.Methods == nil && grant.Paths == nil {
			egress.Open(p.subject, pattern.Origin().WithFix(remedy.NameHosts), "a pattern that any host can match")
		}
	}
	return hosts
}

// pathsOf reads path patterns, of which one that ends in "/*" covers the subtree.
func pathsOf(list *doc.Node) []string {
	var paths []string
	for _, pattern := range list.Texts() {
		if strings.HasSuffix(pattern, "/*") {
			pattern += "*"
		}
		paths = append(paths, pattern)
	}
	return paths
}
