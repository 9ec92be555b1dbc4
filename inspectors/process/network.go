package process

import (
	"math/bits"
	"path"
	"slices"
	"strings"

	"github.com/prometheus/procfs"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// widestLocal is the shortest prefix of a route that is no way to the Internet.
const widestLocal = 8

// stateNetwork goes by routes. A firewall outside the namespace cannot be seen from /proc.
func (i *inspection) stateNetwork() {
	origin := i.origin("net/route")
	open, err := i.hasRouteOut()
	if err != nil {
		i.ctx.Sources.Unread(origin.At.Path, err, false)
		return
	}
	i.ctx.Sources.Examine(analyzers.NewFile(origin.At.Path, nil), "process")
	if !open {
		for _, name := range []fact.GuardName{fact.EgressDenied, fact.ExternalFilter, fact.PinnedDNS} {
			i.guard(name, true, origin)
		}
		return
	}
	i.guard(fact.EgressDenied, false, origin)
	i.ctx.Sources.Skip("packet filters", "/proc does not show them, so a route out counts as open")
	i.stateResolvers()
}

func (i *inspection) hasRouteOut() (bool, error) {
	proc, err := procfs.NewFS(i.dir)
	if err != nil {
		return false, err
	}
	routes, err := proc.NetRoute()
	if err != nil {
		return false, err
	}
	leadsOut := func(route procfs.NetRouteLine) bool {
		return route.Iface != "lo" && route.Iface != "*" && (route.Gateway != 0 || bits.OnesCount32(route.Mask) < widestLocal)
	}
	return slices.ContainsFunc(routes, leadsOut) || slices.ContainsFunc(strings.Split(i.optional("net/ipv6_route"), "\n"), leadsOutOverIPv6), nil
}

func leadsOutOverIPv6(line string) bool {
	const prefix, nextHop, device = 1, 4, 9
	fields := strings.Fields(line)
	// The prefix length is two hexadecimal digits.
	return len(fields) > device && fields[device] != "lo" && (fields[prefix] < "08" || strings.Trim(fields[nextHop], "0") != "")
}

// stateResolvers states a public resolver, which passes on a query for any name.
func (i *inspection) stateResolvers() {
	const name = "etc/resolv.conf"
	number := 0
	for line := range strings.Lines(i.inRoot(name)) {
		number++
		fields := strings.Fields(line)
		if len(fields) > 1 && fields[0] == "nameserver" && knowledge.ReachOf(fact.HostPattern(fields[1])) == knowledge.Public {
			at := fact.Position{Path: path.Join(i.root.Dir(), name), Line: number}
			i.guard(fact.PinnedDNS, false, fact.Origin{At: at, Excerpt: fields[0] + " " + fields[1]})
			return
		}
	}
}
