package smokescreen

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

type accessList struct {
	ctx    *analyzers.Context
	root   *doc.Node
	denied map[fact.HostPattern]*doc.Node
}

func newAccessList(ctx *analyzers.Context, root *doc.Node) accessList {
	list := accessList{ctx: ctx, root: root, denied: map[fact.HostPattern]*doc.Node{}}
	for _, entry := range root.Get("global_deny_list").Items() {
		list.denied[egress.DeepGlob(entry.Text())] = entry
	}
	return list
}

// denial returns the entry of the deny list that takes in a host.
func (a accessList) denial(host fact.HostPattern) *doc.Node {
	const longestName = 253
	found, parent := a.denied[host], string(host)
	for found == nil && parent != "" && len(parent) <= longestName {
		_, parent, _ = strings.Cut(parent, ".")
		found = a.denied[fact.HostPattern("**."+parent)]
	}
	return found
}

func (a accessList) readShared(subject *fact.Subject) {
	egress.Misspelt(subject, product, a.root, "default", "global_allow_list", "global_deny_list")
	egress.Closed(subject, a.root.OriginOf("default", "action"))
	for _, entry := range a.root.Get("global_deny_list").Items() {
		validate(subject, entry)
	}
	for _, entry := range a.root.Get("global_allow_list").Items() {
		if a.denial(egress.DeepGlob(entry.Text())) == nil {
			allow(subject, entry)
		}
	}
}

func (a accessList) readRule(subject *fact.Subject, rule *doc.Node) {
	if !rule.Present() {
		return
	}
	egress.Misspelt(subject, product, rule, "action", "allowed_domains")
	origin := rule.Nearest("action").Origin().WithFix(remedy.Set.With("action: enforce"))
	switch action := rule.Get("action").Text(); action {
	case "enforce":
		egress.Closed(subject, origin)
	case "report":
		subject.Add(&fact.Loophole{Origin: origin, Setting: "action", Opens: hole.HostsOnlyReported})
		fallthrough
	case "open":
		egress.Open(subject, origin, "`action: "+action+"`")
	default:
		egress.Rejected(subject, origin, flaw.InvalidSmokescreenAction)
	}
	for _, entry := range rule.Get("allowed_domains").Items() {
		if denial := a.denial(allow(subject, entry)); denial != nil {
			origin := denial.Origin().WithFix(remedy.RemoveFrom.With(entry.Text(), "allowed_domains"))
			origin.Via = []fact.Related{{Position: entry.At, Label: "allowed here"}}
			egress.Ineffective(subject, origin, flaw.AllowBeatsGlobalDeny.With(entry.Text()))
		}
	}
	for _, intercepted := range rule.Get("mitm_domains").Items() {
		domain := intercepted.Get("domain")
		egress.Strict{Subject: subject, Product: product}.Value(domain, slices.Contains(rule.Get("allowed_domains").Texts(), domain.Text()))
		for _, header := range intercepted.Get("add_headers").Members() {
			a.ctx.Secrets.Assess(subject, header.Key, header.Text(), header.Origin())
		}
	}
}

// allow states a domain. Its "*." is any depth, and never the name itself.
func allow(subject *fact.Subject, entry *doc.Node) fact.HostPattern {
	host := egress.DeepGlob(entry.Text())
	validate(subject, entry)
	subject.Add(&fact.Destination{Origin: entry.Origin(), Effect: fact.Allow, Host: host, HostOnly: true})
	return host
}

// validate demands a name in lower case, with no scheme or path.
func validate(subject *fact.Subject, entry *doc.Node) {
	name := strings.TrimPrefix(entry.Text(), "*.")
	if strings.Contains(name, "*") {
		egress.Rejected(subject, entry.Origin().WithFix(remedy.WriteLeadingWildcard), flaw.InvalidSmokescreenWildcard.With(entry.Text()))
	}
	egress.Strict{Subject: subject, Product: product}.Value(entry, name != "" && name == strings.ToLower(name) && !strings.Contains(name, "/"))
}

// readAllowedRange reads an exception to the refusal of private addresses. It opens no public one.
func readAllowedRange(subject *fact.Subject, entry *doc.Node) {
	grant := &fact.Destination{Origin: entry.Origin(), Effect: fact.Allow, Host: egress.Name(entry.Text()), HostOnly: true}
	if address, err := netip.ParseAddrPort(entry.Text()); err == nil {
		grant.Host, grant.Ports = egress.Name(address.Addr().String()), []fact.PortRange{fact.Port(int(address.Port()))}
	}
	if knowledge.IsWholeInternet(grant.Host) {
		subject.Add(&fact.Safeguard{Origin: entry.Origin().WithFix(remedy.RemoveRange), Name: fact.NoPrivateRanges})
	} else if knowledge.ReachOf(grant.Host) != knowledge.Public {
		subject.Add(grant)
	}
}
