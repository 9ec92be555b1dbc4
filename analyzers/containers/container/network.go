package container

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// HostGateway is the destination that stands for the engine's host, whatever name the workload gives it.
const HostGateway fact.HostPattern = "host.docker.internal"

// NoIPv6 is the sysctl that takes IPv6 from a container.
const NoIPv6 = "net.ipv6.conf.all.disable_ipv6"

// Network reads a network mode. A named network keeps the defaults: call Enclose for an internal one.
func (w Workload) Network(mode string, origin fact.Origin) {
	origin = Decided(origin, mode)
	switch {
	case mode == "none":
		w.Enclose(origin)
	case strings.HasPrefix(mode, "container:"), strings.HasPrefix(mode, "ns:") && !strings.HasPrefix(mode, hostNamespaces):
		w.Unknown(flaw.NetworkFromElsewhere.With(mode), origin)
	case strings.Contains(mode, "allow_host_loopback=true"), pastaReachesHost(mode):
		w.reachHost(origin)
	default:
		w.Namespace(fact.PrivateNetwork, mode, origin)
	}
}

// pastaReachesHost finds an option that leads to the host's loopback services.
func pastaReachesHost(mode string) bool {
	list, isPasta := strings.CutPrefix(mode, "pasta:")
	options := append(strings.Split(strings.ReplaceAll(list, "=", ","), ","), "none")
	for i, option := range options {
		if option == "--map-gw" || slices.Contains([]string{"-T", "-U", "--tcp-ns", "--udp-ns", "--map-host-loopback"}, option) && options[i+1] != "none" {
			return isPasta
		}
	}
	return false
}

var enclosure = []fact.GuardName{fact.EgressDenied, fact.ExternalFilter, fact.PinnedDNS}

// Enclose states that the engine gives the workload no route out.
func (w Workload) Enclose(origin fact.Origin) {
	for _, guard := range enclosure {
		w.Guard(guard, true, origin)
	}
}

// Reopen takes back what Enclose stated.
func (w Workload) Reopen(origin fact.Origin) {
	w.Subject.Facts = slices.DeleteFunc(w.Subject.Facts, func(each fact.Fact) bool {
		guard, isGuard := each.(*fact.Safeguard)
		return isGuard && slices.Contains(enclosure, guard.Name)
	})
	w.Subject.Add(&fact.Safeguard{Origin: origin, Name: fact.EgressDenied})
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

// Publish reads "[[ADDRESS:]HOST_PORT:]PORT[/PROTOCOL]", or Docker's "published=HOST_PORT,target=PORT".
func (w Workload) Publish(spec string, origin fact.Origin) {
	if target := ValueOfPair(spec, "target"); target != "" {
		spec = ValueOfPair(spec, "published") + ":" + target
	}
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
