package firewall

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

type verdict int

const (
	// carryOn is that of a rule which only counts or logs.
	carryOn verdict = iota
	accept
	drop
	jump
	goTo
	leave
)

// A family is a set of versions of IP.
type family uint8

const (
	ipv4 family = 1 << iota
	ipv6
)

// A transport is a set of protocols.
type transport uint8

const (
	tcp transport = 1 << iota
	udp
)

// A rule is judged by the connections that the guest opens to other machines. Where its
// match is not known exactly, it is widened if it accepts, and earns nothing if it drops.
type rule struct {
	fact.Origin
	verdict verdict
	// chain is where a jump leads.
	chain string
	destination
	ports []fact.PortRange
	// except is the one destination that it leaves out.
	except destination
	// The packets of these never match.
	notFamilies   family
	notTransports transport
	owners        []owner
	// misses marks a rule that matches no such connection: it is for loopback, replies or ICMP.
	misses bool
	// uncertain marks one that has a further match, which some packets may fail.
	uncertain bool
	// byDefault marks what becomes of a packet that no rule decides.
	byDefault bool
	// load is the run of nft that added it.
	load *load
}

type destination struct {
	hosts []shell.Word
	set   string
}

func (d destination) isNamed() bool { return len(d.hosts) > 0 || d.set != "" }

func ruleAt(word shell.Word) rule {
	return rule{Origin: fact.Origin{At: word.At, Condition: word.Condition}}
}

// isGeneral reports whether it matches every packet of its transports.
func (r rule) isGeneral() bool { return !r.uncertain && !r.isNamed() && len(r.ports) == 0 }

// decidesAll reports whether no packet gets past it.
func (r rule) decidesAll() bool { return r.isGeneral() && r.notTransports == 0 && r.Condition == "" }

// within limits a rule to the packets that another sends to it.
func (r rule) within(entry rule) rule {
	r.uncertain = r.uncertain || entry.uncertain || r.isNamed() && entry.isNamed() || len(r.ports) > 0 && len(entry.ports) > 0
	if !r.isNamed() {
		r.destination = entry.destination
	}
	if len(r.ports) == 0 {
		r.ports = entry.ports
	}
	r.notTransports |= entry.notTransports
	r.Condition = cmp.Or(r.Condition, entry.Condition)
	return r
}

func (r *rule) weaken(condition string) {
	if r.verdict != accept && r.Condition == "" {
		r.Condition = condition
	}
}

// A field is a part of a packet that both syntaxes match on.
type field int

const (
	unknownField field = iota
	addressField
	portField
	protocolField
	interfaceField
	stateField
	userField
	groupField
	// localField is the type of the address.
	localField
)

// match adds a test of a field against some values, of which one must fit.
func (r *rule) match(of field, values []shell.Word, negated bool) {
	isOnly := func(wanted ...string) bool {
		return len(values) > 0 && !slices.ContainsFunc(values, func(value shell.Word) bool { return !slices.Contains(wanted, strings.ToLower(value.Text)) })
	}
	switch {
	case of == addressField:
		r.matchAddresses(values, negated)
	case of == portField && !negated && len(r.ports) == 0:
		for _, value := range values {
			r.ports = append(r.ports, portRange(value.Text))
			r.uncertain = r.uncertain || value.State == fact.Unresolved
		}
	case of == protocolField:
		r.matchProtocols(values, negated)
	case of == interfaceField && isOnly("lo"), of == localField && isOnly("local"), of == stateField && isOnly("established", "related", "invalid", "reply"):
		r.misses = r.misses || !negated
	case of == stateField && slices.ContainsFunc(values, func(value shell.Word) bool { return strings.EqualFold(value.Text, "new") }):
		r.misses = r.misses || negated
	case (of == userField || of == groupField) && len(values) == 1:
		r.owners = append(r.owners, owner{name: accountIn(values[0]), isGroup: of == groupField, negated: negated})
	default:
		r.uncertain = true
	}
}

func (r *rule) matchAddresses(values []shell.Word, negated bool) {
	var named destination
	for _, value := range values {
		if set, isSet := strings.CutPrefix(value.Text, "@"); isSet {
			named.set = set
		} else if slices.Contains([]string{"0.0.0.0/0", "0/0", "::/0", ""}, value.Text) {
			r.misses = r.misses || negated
			return
		} else {
			named.hosts = append(named.hosts, value)
		}
	}
	switch {
	case negated && !r.except.isNamed() && named.isNamed():
		r.except = named
	case !negated && !r.isNamed() && named.isNamed():
		r.destination = named
	default:
		r.uncertain = true
	}
}

var transports = map[string]transport{
	"tcp": tcp, "6": tcp, "udp": udp, "17": udp, "all": tcp | udp, "0": tcp | udp,
	"icmp": 0, "1": 0, "icmpv6": 0, "ipv6-icmp": 0, "58": 0, "igmp": 0,
}

func (r *rule) matchProtocols(values []shell.Word, negated bool) {
	var named transport
	for _, value := range values {
		each, isKnown := transports[strings.ToLower(value.Text)]
		if !isKnown {
			r.uncertain = true
			return
		}
		named |= each
	}
	if !negated {
		named ^= tcp | udp
	}
	r.notTransports |= named
}

var serviceNames = map[string]int{"ssh": 22, "domain": dnsPort, "http": 80, "https": 443, "ntp": 123}

// portRange reads "80", "https" and "1000:2000". A port that is not known may be any.
func portRange(text string) fact.PortRange {
	number := func(text string, otherwise int) int {
		if port, err := strconv.Atoi(text); err == nil {
			return port
		}
		return cmp.Or(serviceNames[text], otherwise)
	}
	from, to, isRange := strings.Cut(strings.Replace(text, "-", ":", 1), ":")
	if !isRange {
		to = from
	}
	return fact.PortRange{From: number(from, 1), To: number(to, 65535)}
}
