package squid

import (
	"net/netip"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A target is a host that a list names, with the paths that a URL pattern limits it to.
type target struct {
	host fact.HostPattern
	// addresses is valid if the host is an address or a range.
	addresses netip.Prefix
	paths     []string
	at        fact.Position
	// byLookup marks a name that an address matches through reverse DNS.
	byLookup bool
	// loose marks a pattern that is wider than what the list matches.
	loose bool
}

func addressesOf(host fact.HostPattern) netip.Prefix {
	if host == "" || host[0] > '9' && !strings.Contains(string(host), ":") {
		return netip.Prefix{}
	}
	addresses, _ := knowledge.AddressRange(host)
	return addresses
}

func isLoose(each target) bool { return each.loose }

// contains reports whether everything that is named by one target is named by another.
func (t target) contains(other target) bool {
	switch {
	case t.addresses.IsValid():
		return t.addresses.Bits() <= other.addresses.Bits() && t.addresses.Overlaps(other.addresses)
	case strings.HasPrefix(string(t.host), "*.") && strings.HasPrefix(string(other.host), "**."):
		return false
	}
	return t.host == other.host || t.host.Matches(string(other.host))
}

// and returns what both targets take in. A name may resolve to any address, so it is loosely in every range.
func (t target) and(other target) (both target, meets bool) {
	switch {
	case t.contains(other):
		both = other
	case other.contains(t):
		both = t
	case t.addresses.IsValid() == other.addresses.IsValid():
		return both, false
	case t.addresses.IsValid():
		both = other
		both.loose = true
	default:
		both = t
		both.loose = true
	}
	both.loose = both.loose || t.loose || other.loose
	return both, true
}
