package knowledge

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Reach is the part of the network in which a host lies.
type Reach string

// The reaches.
const (
	Public   Reach = "public"
	Metadata Reach = "metadata" // link-local, where clouds hand out credentials
	Private  Reach = "private"
	Gateway  Reach = "gateway" // a container's name for its host
	Loopback Reach = "loopback"
	Service  Reach = "service" // a name that only a local network resolves
)

var (
	metadataNames = words("metadata.google.internal metadata.goog metadata instance-data")
	gatewayNames  = words("host.docker.internal gateway.docker.internal host.containers.internal host.openshell.internal host.lima.internal host-gateway")
	internalZones = words("internal local localdomain lan corp svc home.arpa")
)

var specialRanges = []struct {
	prefixes []netip.Prefix
	reach    Reach
}{
	{prefixes("169.254.0.0/16 fe80::/10 fd00:ec2::254/128 100.100.100.200/32"), Metadata},
	{prefixes("127.0.0.0/8 ::1/128 0.0.0.0/32 ::/128"), Loopback},
	{prefixes("10.0.0.0/8 172.16.0.0/12 192.168.0.0/16 100.64.0.0/10 fc00::/7"), Private},
}

func prefixes(list string) []netip.Prefix {
	var parsed []netip.Prefix
	for text := range strings.FieldsSeq(list) {
		parsed = append(parsed, netip.MustParsePrefix(text))
	}
	return parsed
}

// AddressRange reads an address or a CIDR.
func AddressRange(host fact.HostPattern) (netip.Prefix, bool) {
	text := strings.Trim(string(host), "[]")
	if address, err := netip.ParseAddr(text); err == nil {
		address = address.Unmap().WithZone("")
		return netip.PrefixFrom(address, address.BitLen()), true
	}
	prefix, err := netip.ParsePrefix(text)
	return prefix.Masked(), err == nil
}

// IsWholeInternet reports whether a range is every address, or half of them.
func IsWholeInternet(host fact.HostPattern) bool {
	prefix, ok := AddressRange(host)
	return ok && prefix.Bits() <= 1
}

// ReachOf says where a host lies.
func ReachOf(host fact.HostPattern) Reach {
	if prefix, ok := AddressRange(host); ok {
		return reachOfRange(prefix)
	}
	switch name := string(host); {
	case slices.Contains(metadataNames, name):
		return Metadata
	case slices.Contains(gatewayNames, name):
		return Gateway
	case under(host, words("localhost")):
		return Loopback
	case under(host, internalZones), name != "" && !strings.ContainsAny(name, ".*"):
		return Service
	}
	return Public
}

func reachOfRange(prefix netip.Prefix) Reach {
	for _, special := range specialRanges {
		for _, known := range special.prefixes {
			if known.Contains(prefix.Addr()) && known.Bits() <= prefix.Bits() || !known.IsSingleIP() && prefix.Bits() > 1 && known.Overlaps(prefix) {
				return special.reach
			}
		}
	}
	return Public
}
