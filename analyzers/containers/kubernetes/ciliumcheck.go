package kubernetes

import (
	"net/netip"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// The entities that Cilium knows.
var (
	worldEntities    = []string{"all", "world", "world-ipv4", "world-ipv6"}
	internalEntities = []string{"host", "remote-node", "cluster", "cluster-mesh", "kube-apiserver"}
	otherEntities    = []string{"init", "ingress", "unmanaged", "health", "none"}
)

// peerKinds follow "to" or "from" in the keys that name a rule's peers.
var peerKinds = []string{"Endpoints", "Entities", "CIDR", "CIDRSet", "FQDNs", "Services", "Groups", "Nodes"}

const maxCiliumPorts = 40

// A fault is a value for which Cilium refuses a whole policy.
type fault struct {
	at     *doc.Node
	reason fact.Remark
}

func clash(at *doc.Node, one, other string) *fault {
	return &fault{at, flaw.CiliumKeysClash.With(one, other)}
}

// faultOf returns the first fault of a spec, or nil. It knows the common ones.
func faultOf(spec *doc.Node) *fault {
	if nodes := spec.Get("nodeSelector"); nodes.Present() && spec.Get("endpointSelector").Present() {
		return clash(nodes, "endpointSelector", "nodeSelector")
	}
	for _, section := range []string{"egress", "egressDeny", "ingress", "ingressDeny"} {
		for _, rule := range spec.Get(section).Items() {
			if found := ruleFault(rule); found != nil {
				return found
			}
		}
	}
	return nil
}

func ruleFault(rule *doc.Node) *fault {
	var first string
	for _, peers := range rule.Members() {
		kind := strings.TrimPrefix(strings.TrimPrefix(peers.Key, "to"), "from")
		if !slices.Contains(peerKinds, kind) || len(peers.Items()) == 0 {
			continue
		}
		if first != "" {
			return clash(peers, first, peers.Key)
		}
		first = peers.Key
		for _, peer := range peers.Items() {
			if !isValidPeer(kind, peer) {
				return &fault{peer, flaw.CiliumValueRefused.With(peers.Key)}
			}
		}
	}
	for _, entry := range rule.Get("toPorts").Items() {
		if len(rule.Get("icmps").Items()) > 0 {
			return clash(entry, "icmps", "toPorts")
		} else if found := portsFault(entry); found != nil {
			return found
		}
	}
	return nil
}

// isFilledIn recognises a value that another tool replaces before the manifest is applied.
func isFilledIn(value *doc.Node) bool {
	return container.IsUnknown(setting(value)) || has.AnyPrefix(value.Text(), "$", "<", "__")
}

func isValidPeer(kind string, peer *doc.Node) bool {
	switch cidr := peer.Get("cidr"); {
	case isFilledIn(peer), isFilledIn(cidr):
	case kind == "Entities":
		return slices.Contains(slices.Concat(worldEntities, internalEntities, otherEntities), peer.Text())
	case kind == "CIDR": // It takes a bare address too.
		return isRange(peer.Text()) || isRange(peer.Text()+"/0")
	case kind == "CIDRSet" && cidr.Present():
		whole, err := netip.ParsePrefix(cidr.Text())
		return err == nil && !slices.ContainsFunc(peer.Get("except").Items(), func(except *doc.Node) bool {
			part, _ := netip.ParsePrefix(except.Text())
			return !isFilledIn(except) && (part.Bits() < whole.Bits() || !whole.Contains(part.Addr()))
		})
	}
	return true
}

func isRange(text string) bool {
	_, err := netip.ParsePrefix(text)
	return err == nil
}

func portsFault(entry *doc.Node) *fault {
	ports, hasHTTP, hasDNS := entry.Get("ports").Items(), len(entry.Get("rules", "http").Items()) > 0, len(entry.Get("rules", "dns").Items()) > 0
	isNotTCP := func(port *doc.Node) bool {
		return port.Get("protocol").Text() != "TCP" && !isFilledIn(port.Get("protocol"))
	}
	switch {
	case len(ports) > maxCiliumPorts:
		return &fault{entry, flaw.CiliumValueRefused.With("ports")}
	case hasHTTP && hasDNS:
		return clash(entry, "http", "dns")
	case hasDNS && len(ports) == 0:
		return &fault{entry, flaw.CiliumKeyMissing.With("dns", "ports")}
	case hasHTTP && slices.ContainsFunc(ports, isNotTCP):
		return &fault{entry, flaw.CiliumKeyMissing.With("http", "protocol: TCP")}
	}
	return nil
}
