package terraform

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/terraform/plan"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A fence is what a provider's firewall lets through to and from one machine.
type fence struct {
	// closedAt is what denies outbound traffic by default. It is unset where the provider's default lets all out.
	closedAt fact.Position
	// unread is a firewall that is defined elsewhere.
	unread  *plan.Value
	out, in []passage
}

// A passage is a rule that allows traffic.
type passage struct {
	ranges []*plan.Value
	// ports are "443" or "8000-8100". Anything else, or none, is all of them.
	ports    []string
	protocol string
}

func (f *fence) allow(isOutbound bool, protocol string, ports []string, ranges ...*plan.Value) {
	ranges = slices.DeleteFunc(ranges, (*plan.Value).IsEmpty)
	added := passage{ranges: ranges, ports: ports, protocol: strings.ToLower(protocol)}
	if isOutbound {
		f.out = append(f.out, added)
	} else {
		f.in = append(f.in, added)
	}
}

func (p passage) portRanges() (ranges []fact.PortRange) {
	for _, written := range p.ports {
		first, last, _ := strings.Cut(written, "-")
		from, _ := strconv.Atoi(first)
		to, _ := strconv.Atoi(cmp.Or(last, first))
		if from <= 0 || to < from || p.protocol == "-1" || p.protocol == "all" {
			return nil
		}
		ranges = append(ranges, fact.PortRange{From: from, To: to})
	}
	return ranges
}

func isEverywhere(address string) bool {
	return address == "*" || strings.EqualFold(address, "Internet") || knowledge.IsWholeInternet(fact.HostPattern(address))
}

func (m machine) readFence(f fence) { m.stack.readFence(m.Workload, f) }

func (s *stack) readFence(w container.Workload, f fence) {
	for _, rule := range slices.Concat(f.in, f.out) {
		for _, list := range rule.ranges {
			if !s.Afford(list.At, factSteps*(len(list.Items())+len(rule.ports))) {
				return
			}
		}
	}
	for _, rule := range f.in {
		i := slices.IndexFunc(rule.ranges, func(list *plan.Value) bool { return slices.ContainsFunc(list.Texts(), isEverywhere) })
		for _, ports := range rule.portRanges() {
			if port := strconv.Itoa(ports.From); i >= 0 && !strings.HasPrefix(rule.protocol, "icmp") {
				w.Listen("", port, rule.ranges[i].Origin().WithFix(remedy.Narrow.With(rule.ranges[i].Key)))
			}
		}
	}
	// A firewall inside the guest narrows what the provider's leaves open.
	if w.Subject.Holds(fact.EgressDenied) && (f.closedAt.Path == "" || slices.ContainsFunc(f.out, passage.isOpen)) {
		return
	}
	if f.unread != nil && !slices.ContainsFunc(f.out, passage.isOpen) {
		w.Subject.Add(&fact.Problem{Origin: f.unread.Origin(), Kind: fact.Unknown, Reason: flaw.UnreadFirewallRules.With(f.unread.Key)})
		return
	}
	if f.closedAt.Path == "" {
		return
	}
	if !slices.ContainsFunc(f.out, passage.isOpen) {
		w.Guard(fact.EgressDenied, true, fact.StatedAt(f.closedAt))
		w.Guard(fact.ExternalFilter, true, fact.StatedAt(f.closedAt))
	}
	for _, rule := range f.out {
		if !strings.HasPrefix(rule.protocol, "icmp") {
			rule.state(w)
		}
	}
}

func (p passage) isOnly(port int) bool {
	ports := p.portRanges()
	return len(ports) > 0 && !slices.ContainsFunc(ports, func(each fact.PortRange) bool { return each != fact.Port(port) })
}

const dnsPort, timePort = 53, 123

// isOpen reports whether the rule lets more than name and time queries go anywhere.
func (p passage) isOpen() bool {
	return !p.isOnly(dnsPort) && !p.isOnly(timePort) && !strings.HasPrefix(p.protocol, "icmp") &&
		slices.ContainsFunc(p.ranges, func(list *plan.Value) bool { return slices.ContainsFunc(list.Texts(), isEverywhere) })
}

func (p passage) state(w container.Workload) {
	isOpen, isDNS, ports := p.isOpen(), p.isOnly(dnsPort), p.portRanges()
	for _, list := range p.ranges {
		origin := list.Origin().WithFix(remedy.FenceWithProxy)
		for _, address := range list.Texts() {
			switch {
			case isOpen && isEverywhere(address):
				w.Guard(fact.EgressDenied, false, origin)
				return
			case isEverywhere(address) && isDNS:
				w.Guard(fact.PinnedDNS, false, origin)
				return
			case !isEverywhere(address) && !isDNS:
				w.Subject.Add(&fact.Destination{Origin: container.Decided(origin, address), Effect: fact.Allow, Host: fact.HostPattern(address), Ports: ports, HostOnly: true})
			}
		}
	}
}
