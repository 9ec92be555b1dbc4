package squid

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A list is a named acl. It matches when any of its values does.
type list struct {
	kind   string
	values []word
	// lines are the alternatives of an `all-of` list.
	lines [][]word
	// noLookup is the "-n" flag.
	noLookup bool
	// matches keeps what a list of expressions selects, for tunnels and for plain requests.
	matches map[bool]match
}

func builtInLists() map[string]*list {
	of := func(kind string, values ...string) *list {
		made := &list{kind: kind}
		for _, value := range values {
			made.values = append(made.values, word{text: value})
		}
		return made
	}
	return map[string]*list{
		"all":          of("src", "all"),
		"localhost":    of("src", "127.0.0.1/32", "::1"),
		"to_localhost": of("dst", "127.0.0.0/8", "::1/128"),
		"to_linklocal": of("dst", "169.254.0.0/16", "fe80::/10"),
		"connect":      of("method", "CONNECT"),
		"manager":      of("manager"),
	}
}

func (c *config) define(name, kind string, values []word) {
	name = strings.ToLower(name)
	if c.lists[name] == nil {
		c.lists[name] = &list{kind: kind, matches: map[bool]match{}}
	}
	defined := c.lists[name]
	if kind == "all-of" && len(values) > 0 {
		for _, each := range c.spellOut(rule{terms: values, at: values[0].at}) {
			defined.lines = append(defined.lines, each.terms)
		}
		return
	}
	for _, value := range values {
		switch {
		case strings.HasPrefix(value.text, "-"), value.text == "+i":
			defined.noLookup = defined.noLookup || value.text == "-n"
		case strings.ContainsAny(value.text[:1], `"'`):
			for _, file := range c.open(value) {
				for words := range c.directives(file.Source) {
					defined.values = append(defined.values, words...)
				}
			}
		case container.IsUnknown(value.text) || strings.Contains(value.text, "{{"):
			c.unknown(value.at, flaw.ComputedSquidValue.With(name))
		default:
			defined.values = append(defined.values, value)
		}
	}
}

func (l *list) texts() []string {
	texts := make([]string, len(l.values))
	for i, value := range l.values {
		texts[i] = value.text
	}
	return texts
}

// cost is the steps that it takes to read the list.
func (l *list) cost() int {
	const bytesPerStep = 2
	steps := 1 + len(l.values)
	if l.isExpressions() {
		for _, value := range l.values {
			steps += len(value.text) / bytesPerStep
		}
	}
	return steps
}

func (l *list) isExpressions() bool { return strings.HasSuffix(l.kind, "_regex") }

func isEverywhere(address string) bool {
	return address == "all" || address == "ipv4" || address == "0.0.0.0/0.0.0.0" || strings.HasSuffix(address, "/0")
}

func (l *list) isLoopback() bool {
	return len(l.values) > 0 && !slices.ContainsFunc(l.texts(), func(address string) bool {
		return knowledge.ReachOf(fact.HostPattern(address)) != knowledge.Loopback || isEverywhere(address)
	})
}

func (l *list) ports() []fact.PortRange {
	ports := []fact.PortRange{}
	for _, value := range l.values {
		first, last, _ := strings.Cut(value.text, "-")
		from, _ := strconv.Atoi(first)
		to, _ := strconv.Atoi(last)
		ports = append(ports, fact.PortRange{From: from, To: cmp.Or(to, from)})
	}
	return ports
}

// targets returns the hosts of a list of destinations, and nil for a list of anything else.
func (l *list) targets(used fact.Position, tunnel bool) []target {
	read := hostReaders[l.kind]
	if read == nil {
		return nil
	}
	targets := []target{}
	for _, value := range l.values {
		for _, found := range read(value.text, tunnel) {
			found.at, found.addresses = cmp.Or(value.at, used), addressesOf(found.host)
			found.byLookup = strings.HasPrefix(l.kind, "dstdom") && !l.noLookup
			targets = append(targets, found)
		}
	}
	return targets
}

var hostReaders = map[string]func(value string, tunnel bool) []target{
	"dstdomain": domainTargets, "ssl::server_name": domainTargets,
	"dstdom_regex": patternTargets, "ssl::server_name_regex": patternTargets,
	"dst": addressTargets, "url_regex": urlTargets,
}

func domainTargets(value string, _ bool) []target {
	if strings.Contains(value, "*") {
		return nil // It is a literal character, which no name has.
	}
	if name, isDomain := strings.CutPrefix(value, "."); isDomain {
		both := egress.Domain(name)
		return []target{{host: both[0]}, {host: both[1]}}
	}
	return []target{{host: egress.Name(value)}}
}

func addressTargets(value string, _ bool) []target {
	if isEverywhere(value) {
		return []target{{host: fact.AnyHost}}
	}
	return []target{{host: egress.Name(value)}}
}
