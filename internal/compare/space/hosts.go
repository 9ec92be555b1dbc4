package space

import (
	"net/netip"
	"slices"
)

// Hosts is a Set of host names and addresses.
type Hosts struct {
	Names Globs
	// Addresses are taken in unless they lie in Except.
	Addresses, Except []netip.Prefix
}

// Has reports whether the set takes in a name or an address.
func (h Hosts) Has(value string) bool {
	if value != "" && (value[0] <= ':' || slices.Contains([]byte(value), ':')) {
		if address, err := netip.ParseAddr(value); err == nil {
			return h.holds(address)
		}
	}
	return h.Names.Has(value)
}

func (h Hosts) holds(address netip.Addr) bool {
	contains := func(prefix netip.Prefix) bool { return prefix.Contains(address) }
	return slices.ContainsFunc(h.Addresses, contains) && !slices.ContainsFunc(h.Except, contains)
}

func (h Hosts) samples(favourable, adverse []Set, budget *Budget, yield func(string) bool) bool {
	stopped := false
	complete := h.Names.samples(namesOf(favourable), namesOf(adverse), budget, func(name string) bool {
		stopped = !yield(name)
		return !stopped
	})
	if stopped || len(h.Addresses) == 0 {
		return complete
	}
	var edges []netip.Addr
	for _, set := range slices.Concat([]Set{h}, favourable, adverse) {
		hosts, _ := set.(Hosts)
		for _, prefix := range slices.Concat(hosts.Addresses, hosts.Except) {
			edges = append(edges, prefix.Addr(), lastAddress(prefix).Next())
		}
	}
	slices.SortFunc(edges, netip.Addr.Compare)
	for _, edge := range slices.Compact(edges) {
		if h.holds(edge) && !yield(edge.String()) {
			break
		}
	}
	return complete
}

func namesOf(sets []Set) []Set {
	names := make([]Set, 0, len(sets))
	for _, set := range sets {
		if hosts, ok := set.(Hosts); ok {
			names = append(names, hosts.Names)
		}
	}
	return names
}

func lastAddress(prefix netip.Prefix) netip.Addr {
	octets := prefix.Addr().AsSlice()
	for bit := prefix.Bits(); bit < len(octets)*8; bit++ {
		octets[bit/8] |= 0x80 >> (bit % 8)
	}
	last, _ := netip.AddrFromSlice(octets)
	return last
}
