package squid

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// requests is a set of them. A nil part is unlimited, and an empty one matches nothing.
type requests struct {
	targets []target
	ports   []fact.PortRange
	methods []string
	paths   []string
}

func isNone[T any](part []T) bool { return part != nil && len(part) == 0 }

func (r requests) isEmpty() bool { return isNone(r.targets) || isNone(r.ports) || isNone(r.methods) }

func (r requests) isAll() bool {
	return r.targets == nil && r.ports == nil && r.methods == nil && r.paths == nil
}

// intersect returns the requests that are in both sets, or more than those where isExact is false.
func (c *config) intersect(r, other requests, at fact.Position) (both requests, isExact bool) {
	const pairsPerStep = 10
	pairs := []int{len(r.targets) * len(other.targets), len(r.ports) * len(other.ports), len(r.methods) * len(other.methods)}
	if !c.afford(min(slices.Max(pairs), maxPairs)/pairsPerStep, at) {
		return nothing.requests, false
	}
	r.targets = meet(r.targets, other.targets, target.and)
	r.ports = meet(r.ports, other.ports, sharedPorts)
	r.methods = meet(r.methods, other.methods, func(a, b string) (string, bool) { return a, a == b })
	if r.paths == nil {
		r.paths = other.paths
	}
	return r, slices.Max(pairs) <= maxPairs
}

func sharedPorts(a, b fact.PortRange) (fact.PortRange, bool) {
	both := fact.PortRange{From: max(a.From, b.From), To: min(a.To, b.To)}
	return both, both.From <= both.To
}

const maxPairs = 10_000

// meet intersects two lists. Of two that are too long for that it returns the first, which holds the answer.
func meet[T any](first, second []T, both func(a, b T) (T, bool)) []T {
	if first == nil {
		return second
	}
	if second == nil || len(first)*len(second) > maxPairs {
		return first
	}
	common := []T{}
	for _, a := range first {
		for _, b := range second {
			if shared, found := both(a, b); found {
				common = append(common, shared)
			}
		}
	}
	return common
}

// A match is what one term of a rule selects.
type match struct {
	requests
	// partial marks a term that also depends on something else, such as the client or the time.
	partial bool
	// local marks a term that only the proxy's own machine meets.
	local bool
}

var nothing = match{requests: requests{targets: []target{}}}

// matchOf reads a term, without its "!", for tunnels or for plain requests.
func (c *config) matchOf(term word, tunnel bool) match {
	name := strings.TrimPrefix(term.text, "!")
	named := c.lists[strings.ToLower(name)]
	if named == nil {
		if tunnel {
			c.unknown(term.at, flaw.UndefinedSquidList.With(name))
		}
		return match{requests: nothing.requests, partial: true}
	}
	if known, isKnown := named.matches[tunnel]; isKnown && c.afford(len(known.targets)+1, term.at) {
		return known
	}
	if !c.afford(named.cost(), term.at) {
		return nothing
	}
	matched := c.matchOfList(named, term.at, tunnel)
	if named.isExpressions() {
		named.matches[tunnel] = matched
	}
	return matched
}

func (c *config) matchOfList(named *list, at fact.Position, tunnel bool) match {
	switch named.kind {
	case "manager":
		return nothing
	case "src":
		return match{partial: !slices.ContainsFunc(named.texts(), isEverywhere), local: named.isLoopback()}
	case "port":
		return match{requests: requests{ports: named.ports()}}
	case "method":
		return methodMatch(egress.Methods(named.texts()...), tunnel)
	case "urlpath_regex":
		return pathMatch(named, tunnel)
	case "any-of":
		return c.anyOf(named, at, tunnel)
	}
	targets := named.targets(at, tunnel)
	return match{requests: requests{targets: targets}, partial: targets == nil || slices.ContainsFunc(targets, isLoose)}
}

func methodMatch(methods []string, tunnel bool) match {
	switch {
	case !tunnel:
		return match{requests: requests{methods: slices.DeleteFunc(append([]string{}, methods...), func(method string) bool { return method == "CONNECT" })}}
	case slices.Contains(methods, "CONNECT"):
		return match{}
	}
	return nothing
}

func pathMatch(named *list, tunnel bool) match {
	if tunnel {
		return nothing
	}
	var paths []string
	for _, expression := range named.texts() {
		globs := pathGlobs(expression)
		if globs == nil {
			return match{partial: true}
		}
		paths = append(paths, globs...)
	}
	return match{requests: requests{paths: paths}, partial: true}
}

// anyOf reads a union of lists of hosts. Any other union could match anything.
func (c *config) anyOf(union *list, at fact.Position, tunnel bool) match {
	targets := []target{}
	for _, name := range union.texts() {
		member := c.lists[strings.ToLower(name)]
		if member == nil || hostReaders[member.kind] == nil || !c.afford(member.cost(), at) {
			return match{partial: true}
		}
		targets = append(targets, member.targets(at, tunnel)...)
	}
	return match{requests: requests{targets: targets}, partial: true}
}

// A reading is what a whole rule selects: its requests, less those of each exception.
type reading struct {
	match
	exceptions []requests
}

// isPlain reports whether a rule selects exactly its hosts on its ports.
func (r reading) isPlain() bool {
	return !r.partial && !r.isEmpty() && len(r.exceptions) == 0 && r.methods == nil
}

func (c *config) readRule(line rule, tunnel bool) reading {
	var read reading
	for _, term := range line.terms {
		matched := c.matchOf(term, tunnel)
		switch {
		case !strings.HasPrefix(term.text, "!"):
			both, isExact := c.intersect(read.requests, matched.requests, term.at)
			read.requests, read.local = both, read.local || matched.local
			read.partial = read.partial || matched.partial || !isExact
		case matched.partial && matched.targets == nil:
			read.partial = true
		case matched.isAll():
			read.requests = nothing.requests
		case !matched.isEmpty():
			read.exceptions = append(read.exceptions, matched.requests)
		}
	}
	read.partial = read.partial || slices.ContainsFunc(read.targets, isLoose)
	return read
}
