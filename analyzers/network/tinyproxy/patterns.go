package tinyproxy

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// patternCost is what each byte of a pattern takes from the budget.
const patternCost = 50

// allow states the hosts of one line of the filter. They have every port, since ConnectPort does not bind plain HTTP.
func (c config) allow(ctx *analyzers.Context, subject *fact.Subject, list *doc.Source, line string, start int) {
	pattern, _, _ := strings.Cut(strings.Fields(line)[0], "#")
	origin := list.Origin(start, start+len(pattern))
	if !ctx.Afford(origin.At, patternCost*len(pattern)) {
		return
	}
	for _, host := range c.hostsOf(pattern) {
		grant := &fact.Destination{Origin: origin, Effect: fact.Allow, Host: host, HostOnly: true}
		if host == fact.AnyHost {
			grant.Fix = remedy.AnchorPattern
		}
		subject.Add(grant)
	}
}

// hostsOf returns what a pattern lets out. One that is not anchored lets out any host, and is meant for the name that it spells.
func (c config) hostsOf(pattern string) (hosts []fact.HostPattern) {
	var globs []string
	switch {
	case c.isGlob:
		globs = []string{pattern}
	case c.isExtended:
		globs = egress.Globs(pattern)
	default:
		globs = egress.Globs(extended(pattern))
	}
	for _, glob := range globs {
		if c.seesURL {
			glob = hostOfURL(glob)
		}
		// No name has such a character, so the pattern matches none.
		if glob == "" || strings.ContainsAny(glob, "()|+{}/:"+noName) {
			continue
		}
		host := egress.HostsOf(glob)
		meant := egress.HostsOf(strings.Trim(glob, "*.?"))
		if hosts = append(hosts, host); strings.Contains(string(host), "*") && !strings.HasSuffix(string(host), string(meant)) && strings.Contains(string(meant), ".") {
			hosts = append(hosts, meant)
		}
	}
	slices.Sort(hosts)
	return slices.Compact(hosts)
}

// hostOfURL reads a glob for "http://host/path", or for a tunnel's "host:port".
func hostOfURL(glob string) string {
	if strings.HasPrefix(glob, "*") {
		// The match may lie in the path of any host's URL.
		return "*"
	}
	if _, rest, hasScheme := strings.Cut(glob, "://"); hasScheme {
		glob = rest
	} else if !strings.ContainsAny(glob, ":*") {
		return ""
	}
	return glob[:strings.IndexAny(glob+"/", ":/")]
}

// noName stands for a character that would be an operator in an extended expression, and that no host has.
const noName = "~"

// extended rewrites a basic regular expression, in which a backslash gives these characters their meaning.
func extended(basic string) string {
	const operators = "()|+?{}"
	var out strings.Builder
	for i := 0; i < len(basic); i++ {
		switch c := basic[i]; {
		case c == '\\' && i+1 < len(basic):
			if i++; strings.IndexByte(operators, basic[i]) < 0 {
				out.WriteByte(c)
			}
			out.WriteByte(basic[i])
		case c == '*' && (i == 0 || basic[:i] == "^"), strings.IndexByte(operators, c) >= 0:
			out.WriteString(noName)
		default:
			out.WriteByte(c)
		}
	}
	return out.String()
}
