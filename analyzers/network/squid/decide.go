package squid

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// A lane follows one kind of request down the rules, of which the first that matches decides.
// Tunnels and plain requests go apart, because a tunnel shows no method or path.
type lane struct {
	tunnel bool
	// left holds the requests that no rule has refused yet.
	left requests
	// refused are the hosts that a rule has refused outright.
	refused map[fact.HostPattern]bool
	// ended is the rule that decided everything that was left.
	ended *rule
}

func (c *config) decide(isFragment bool) {
	tunnels := &lane{tunnel: true, left: c.splicedRequests(), refused: map[fact.HostPattern]bool{}}
	plain := &lane{refused: map[fact.HostPattern]bool{}}
	lines := c.access
	if last := len(lines) - 1; last >= 0 && lines[last].action == "deny" && !isFragment {
		// When nothing matches, Squid does the opposite of the last rule.
		lines = append(slices.Clip(lines), rule{action: "allow", at: lines[last].at})
	}
	for _, line := range lines {
		if ended := tunnels.ended; ended != nil && plain.ended != nil && ended.action == "allow" && line.action == "deny" {
			origin := fact.StatedAt(line.at).WithFix(remedy.MoveAboveAllowAll)
			origin.Via = []fact.Related{{Position: ended.at, Label: "this rule decides first"}}
			egress.Ineffective(c.subject, origin, flaw.UnreachedDeny)
		}
		stated := map[fact.HostPattern]*fact.Destination{}
		if byTunnel, byRequest := c.apply(tunnels, line, stated), c.apply(plain, line, stated); line.action == "deny" {
			c.deny(line, byTunnel, byRequest)
		}
	}
	c.checkWildcards()
}

// apply takes a lane past a rule, and returns what the rule selects there.
func (c *config) apply(l *lane, line rule, stated map[fact.HostPattern]*fact.Destination) reading {
	if l.ended != nil {
		return reading{match: nothing}
	}
	read := c.readRule(line, l.tunnel)
	isExact := !read.partial && !read.isEmpty()
	if isExact && read.isAll() && len(read.exceptions) == 0 {
		l.ended = &line
	}
	switch {
	case read.isEmpty():
	case line.action == "allow":
		c.grant(l, line, read, stated)
	case isExact && read.isAll() && len(read.exceptions) > 0:
		l.left, _ = c.intersect(l.left, union(read.exceptions), line.at)
	case read.isPlain() && read.ports == nil:
		for _, refused := range read.targets {
			l.refused[refused.host] = true
		}
	}
	return read
}

// union returns a set that holds all of several.
func union(sets []requests) requests {
	if len(sets) == 1 {
		return sets[0]
	}
	var all requests
	for _, each := range sets {
		if each.targets == nil {
			return requests{}
		}
		all.targets = append(all.targets, each.targets...)
	}
	return all
}

// refuses reports whether an earlier rule took a host, or a domain above it.
func (l *lane) refuses(host fact.HostPattern) bool {
	for _, parent, _ := strings.Cut(string(host), "."); parent != ""; _, parent, _ = strings.Cut(parent, ".") {
		if l.refused[fact.HostPattern("**."+parent)] {
			return true
		}
	}
	return l.refused[host] || l.refused[fact.AnyHost]
}

// splicedRequests returns the tunnels that ssl_bump lets through unread. A
// bumped one is judged again as plain requests, and a terminated one goes nowhere.
func (c *config) splicedRequests() requests {
	spliced := []requests{nothing.requests}
	for _, line := range c.bumps {
		read := c.readRule(line, true)
		switch line.action {
		case "splice", "none":
			spliced = append(spliced, requests{targets: read.targets})
		case "bump", "terminate", "server-first", "client-first":
			if read.isAll() && !read.partial && len(read.exceptions) == 0 {
				return union(spliced)
			}
		}
	}
	return requests{}
}

// checkWildcards reports each "*" in a domain. It is a real loss only where the list refuses something.
func (c *config) checkWildcards() {
	refuses := map[string]bool{}
	var names []string
	for _, line := range c.access {
		for _, term := range line.terms {
			name, isNegated := strings.CutPrefix(strings.ToLower(term.text), "!")
			refuses[name] = refuses[name] || isNegated == (line.action == "allow")
			names = append(names, name)
		}
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		if named := c.lists[name]; named != nil && named.kind == "dstdomain" {
			for _, value := range named.values {
				if strings.Contains(value.text, "*") {
					c.report(&fact.Problem{
						Origin: fact.StatedAt(value.at).WithFix(remedy.StartDomainWithDot), Kind: fact.Ineffective, Moot: !refuses[name],
						Reason: flaw.SquidWildcard.With(value.text),
					})
				}
			}
		}
	}
}
