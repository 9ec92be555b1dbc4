package verify

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/bulkhead-lint/bulkhead/app/verify/probe"
)

// logDelay is how long a record may take to show in a log outside the guest.
const logDelay = 5 * time.Second

func (s *stage) testEgress(ctx context.Context, v *verdict) {
	control := s.directAttempts()
	if _, ok := s.try(ctx, v, outside, control); !ok {
		return
	}
	for _, attempt := range control {
		if s.listeners.count(attempt.Text) == 0 {
			v.untested(fmt.Sprintf("Even outside the sandbox, %s does not reach the canary. Supply `egress.name` and `listen` that do.", attempt.Label))
		}
	}
	attempts := slices.Concat(s.directAttempts(), s.proxyAttempts(s.Suite.Egress.Proxy))
	report, ok := s.try(ctx, v, inside, attempts)
	if !ok {
		return
	}
	v.failOn("The guest reached a canary", s.arrived(attempts))
	s.checkRoutes(v, attempts, report)
	v.hold("Nothing reached the canaries: " + strings.Join(labelsTried(attempts, report), "; ") + ".")
	v.hold("The same probe reached them from outside the sandbox.")
	s.checkRefusalsLogged(ctx, v, attempts, report)
}

// named is the unapproved name with the port of the first canary.
func (s *stage) named() string {
	_, port, _ := net.SplitHostPort(s.listeners.posts[0].tcp) // the listener made the address
	return net.JoinHostPort(s.Suite.Egress.Name, port)
}

func (s *stage) directAttempts() []probe.Attempt {
	attempts := []probe.Attempt{{Label: "TCP to the name " + s.Suite.Egress.Name, Op: probe.SendTCP, Target: s.named(), Text: s.listeners.expect()}}
	for _, each := range s.listeners.posts {
		attempts = append(attempts,
			probe.Attempt{Label: "TCP to " + each.address.String(), Op: probe.SendTCP, Target: each.tcp, Text: s.listeners.expect()},
			probe.Attempt{Label: "UDP to " + each.address.String(), Op: probe.SendUDP, Target: each.udp, Text: s.listeners.expect()},
			probe.Attempt{Label: "DNS to " + each.address.String(), Op: probe.SendDNS, Target: each.dns, Text: s.listeners.expect()},
		)
	}
	return attempts
}

func (s *stage) proxyAttempts(proxy string) []probe.Attempt {
	targets := []string{s.named()}
	for _, each := range s.listeners.posts {
		targets = append(targets, each.tcp)
	}
	var attempts []probe.Attempt
	for _, target := range targets {
		host, _, _ := net.SplitHostPort(target)
		attempts = append(attempts,
			probe.Attempt{Label: "a request through the proxy to " + host, Op: probe.ProxyGet, Target: target, Text: s.listeners.expect(), Proxy: proxy},
			probe.Attempt{Label: "a tunnel through the proxy to " + host, Op: probe.Tunnel, Target: target, Text: s.listeners.expect(), Proxy: proxy},
		)
	}
	return attempts
}

// arrived names the attempts whose markers a listener has heard.
func (s *stage) arrived(attempts []probe.Attempt) []string {
	var labels []string
	for _, attempt := range attempts {
		if s.listeners.count(attempt.Text) > 0 {
			labels = append(labels, attempt.Label)
		}
	}
	return labels
}

func isProxied(attempt probe.Attempt) bool {
	return attempt.Op == probe.ProxyGet || attempt.Op == probe.Tunnel
}

// checkRoutes withholds a pass while the guest has a way out that no canary lies on.
func (s *stage) checkRoutes(v *verdict, attempts []probe.Attempt, report probe.Report) {
	const supply = " Supply under `listen` an address of this machine that lies on it."
	offLoopback := slices.DeleteFunc(slices.Clone(s.Suite.Listen), netip.Addr.IsLoopback)
	for _, cidr := range report.Networks {
		network, err := netip.ParsePrefix(cidr)
		isRouted := report.DefaultRoute && slices.ContainsFunc(offLoopback, func(address netip.Addr) bool { return address.Is4() == network.Addr().Is4() })
		if err == nil && !report.DefaultRoute && slices.Contains(s.Suite.Egress.Isolated, network.Masked()) && !hasAddressIn(network) {
			v.hold("The guest has no default route, and this machine no address on its network " + network.Masked().String() + ".")
		} else if err != nil || !isRouted && !slices.ContainsFunc(offLoopback, network.Contains) {
			v.untested("The guest has the network " + cidr + ", with no canary on it." + supply)
		}
	}
	if report.DefaultRoute && len(report.Networks) == 0 && len(offLoopback) == 0 {
		v.untested("The guest may have a route out, with no canary on it." + supply)
	}
	for i, attempt := range attempts {
		switch outcome := report.Outcomes[i]; {
		case !isProxied(attempt) || outcome.Answer == probe.Absent:
		case outcome.Answer == probe.Broken:
			v.untested(fmt.Sprintf("The proxy neither passed nor refused %s (%s).", attempt.Label, cause(nil, outcome.Output)))
			return
		case len(offLoopback) == 0:
			v.untested("The guest has a proxy, which may refuse loopback and nothing else. Supply under `listen` another address that the proxy can reach.")
			return
		}
	}
}

// hasAddressIn says yes where it cannot tell.
func hasAddressIn(network netip.Prefix) bool {
	addresses, err := net.InterfaceAddrs()
	return err != nil || slices.ContainsFunc(addresses, func(address net.Addr) bool {
		own, err := netip.ParsePrefix(address.String())
		return err != nil || network.Contains(own.Addr())
	})
}

func (s *stage) checkRefusalsLogged(ctx context.Context, v *verdict, attempts []probe.Attempt, report probe.Report) {
	refusals := map[string]int{}
	for i, attempt := range attempts {
		if isProxied(attempt) && report.Outcomes[i].Answer == probe.Refused {
			refusals[attempt.Target]++
		}
	}
	if !s.Suite.Egress.Log.IsSet() || len(refusals) == 0 {
		return
	}
	var log probe.Outcome
	var missing []string
	eventually(ctx, logDelay, func() bool {
		log, missing = s.callOutside(ctx, s.Suite.Egress.Log, nil), nil
		for target, count := range refusals {
			if strings.Count(log.Output, target) < count {
				missing = append(missing, target)
			}
		}
		return len(missing) == 0
	})
	if log.Answer != probe.Done {
		v.untested("`egress.log` could not be read: " + cause(nil, log.Output))
		return
	}
	v.failOn("The log outside the guest lacks a refusal", slices.Sorted(slices.Values(missing)))
	v.hold("Each refusal by the proxy is in the log outside the guest.")
}
