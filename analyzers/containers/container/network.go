package container

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// HostGateway is the destination that stands for the engine's host, whatever name the workload gives it.
const HostGateway fact.HostPattern = "host.docker.internal"

// Network reads a network mode. A named network keeps the defaults: call Enclose for an internal one.
func (w Workload) Network(mode string, origin fact.Origin) {
	origin = Decided(origin, mode)
	switch {
	case strings.EqualFold(mode, "none"):
		w.Enclose(origin)
	case strings.HasPrefix(mode, "container:"):
		w.Unknown(flaw.NetworkFromElsewhere.With(mode), origin)
	case strings.Contains(mode, "allow_host_loopback=true"), strings.Contains(mode, "--map-gw"):
		w.reachHost(origin)
	default:
		w.Namespace(fact.PrivateNetwork, mode, origin)
	}
}

// Enclose states that the engine gives the workload no route out.
func (w Workload) Enclose(origin fact.Origin) {
	for _, guard := range []fact.GuardName{fact.EgressDenied, fact.ExternalFilter, fact.PinnedDNS} {
		w.Guard(guard, true, origin)
	}
}

// ExtraHost reads "name=address" or "name:address". Only the host's gateway opens anything.
func (w Workload) ExtraHost(entry string, origin fact.Origin) {
	if strings.HasSuffix(entry, ":host-gateway") || strings.HasSuffix(entry, "=host-gateway") {
		w.reachHost(Decided(origin, ""))
	}
}

func (w Workload) reachHost(origin fact.Origin) {
	w.Subject.Add(&fact.Destination{Origin: orFix(origin, w.Fixes.HostGateway), Effect: fact.Allow, Host: HostGateway, HostOnly: true})
}

// Publish reads "[[ADDRESS:]HOST_PORT:]PORT[/PROTOCOL]".
func (w Workload) Publish(spec string, origin fact.Origin) {
	spec, _, _ = strings.Cut(strings.TrimSpace(spec), "/")
	fields := splitFields(spec, ':')
	address := ""
	if ports := len(fields) - 2; ports > 0 {
		address, fields = strings.Join(fields[:ports], ":"), fields[ports:]
	}
	if first := slices.IndexFunc(fields, func(port string) bool { return port != "" }); first >= 0 {
		w.Listen(address, fields[first], origin)
	}
}

// Listen states a published port. An empty address is every interface.
func (w Workload) Listen(address, port string, origin fact.Origin) {
	origin = orFix(Decided(origin, address), w.Fixes.Port)
	w.Subject.Add(&fact.Listener{Origin: origin, Address: strings.Trim(address, "[]"), Port: port})
}
