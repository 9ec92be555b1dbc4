package agentconfig

import (
	"net"
	"net/http"
	"net/netip"
	"strconv"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// HostSyntax is how a product writes the entries of a host list. In all of
// them "*.name" covers any depth, and "**.name" the name itself too.
type HostSyntax struct {
	// WildcardCoversApex makes "*.name" cover the name itself.
	WildcardCoversApex bool
	// URLs are accepted, and only their host counts.
	URLs bool
	// Ranges are accepted in CIDR notation.
	Ranges bool
	// Methods are those of the one tool that the list governs. Nil is a filter that sees only hosts.
	Methods []string
}

// Hosts states a destination for each entry of a list.
func (g Grants) Hosts(list *doc.Node, effect fact.Effect, syntax HostSyntax) {
	for _, item := range list.OneOrMany() {
		if item.Is(doc.String) {
			g.Host(item.Text(), item.Origin(), effect, syntax)
		}
	}
}

// Host states the destinations of one entry, or that it can match nothing.
func (g Grants) Host(written string, origin fact.Origin, effect fact.Effect, syntax HostSyntax) {
	hosts, ports := syntax.Parse(written)
	if len(hosts) == 0 {
		fix := remedy.WriteBareHost
		g.layer.Ineffective(origin.WithFix(fix), flaw.MalformedHost.With(written)).Moot = effect == fact.Allow
	}
	for _, host := range hosts {
		g.layer.Subject.Add(&fact.Destination{
			Origin: origin, Effect: effect, Host: host, Ports: ports, Methods: syntax.Methods, HostOnly: syntax.Methods == nil,
		})
	}
}

// Parse returns the patterns that an entry stands for, and none if it is malformed.
func (s HostSyntax) Parse(written string) ([]fact.HostPattern, []fact.PortRange) {
	written = strings.ToLower(strings.TrimSpace(written))
	if prefix, err := netip.ParsePrefix(written); err == nil && s.Ranges {
		return []fact.HostPattern{fact.HostPattern(prefix.String())}, nil
	}
	if s.URLs {
		if _, rest, hasScheme := strings.Cut(written, "://"); hasScheme {
			written = rest
		}
		written, _, _ = strings.Cut(written, "/")
	}
	host, ports := cutPort(written)
	if address, err := netip.ParseAddr(strings.Trim(host, "[]")); err == nil {
		return []fact.HostPattern{fact.HostPattern(address.String())}, ports
	}
	host = strings.TrimSuffix(host, ".")
	if host == "" || strings.ContainsFunc(host, isForeignToHosts) {
		return nil, nil
	}
	stars, name, _ := strings.Cut(host, ".")
	switch {
	case strings.Trim(host, "*.") == "":
		return []fact.HostPattern{fact.AnyHost}, ports
	case stars == "**", stars == "*" && s.WildcardCoversApex:
		return []fact.HostPattern{fact.HostPattern("**." + name), fact.HostPattern(name)}, ports
	case stars == "*":
		host = "**." + name
	}
	return []fact.HostPattern{fact.HostPattern(host)}, ports
}

func cutPort(written string) (string, []fact.PortRange) {
	host, port, err := net.SplitHostPort(written)
	if err != nil {
		return written, nil
	}
	if port == "*" {
		return host, nil
	}
	number, err := strconv.ParseUint(port, 10, 16)
	if err != nil {
		return written, nil
	}
	return host, []fact.PortRange{fact.Port(int(number))}
}

func isForeignToHosts(r rune) bool {
	return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("*.-_", r)
}

// Fetches is the syntax of a list of URLs or hosts that a web-fetch tool may read.
func Fetches() HostSyntax { return HostSyntax{URLs: true, Methods: []string{http.MethodGet}} }
