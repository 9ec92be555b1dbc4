package squid

import (
	"regexp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/network/egress"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// hostShapes are the usual starts of an expression that ends in a name and "$", with the wildcards that they amount to.
var hostShapes = []struct {
	start     string
	wildcards []string
}{
	{`^[^.]+\.`, []string{"*."}},
	{`(^|\.)`, []string{"", "**."}},
	{`^.*\.`, []string{"**."}},
	{`\.`, []string{"**."}},
	{`^`, []string{""}},
}

// patternTargets reads an expression for a host: exactly if it has a usual shape, and else as something wider.
func patternTargets(expression string, _ bool) []target {
	var targets []target
	for _, shape := range hostShapes {
		quoted, hasStart := strings.CutPrefix(expression, shape.start)
		name := strings.TrimSuffix(strings.ReplaceAll(quoted, `\.`, "."), "$")
		if hasStart && isName(name) && quoted == regexp.QuoteMeta(name)+"$" {
			for _, wildcard := range shape.wildcards {
				targets = append(targets, target{host: fact.HostPattern(wildcard + name)})
			}
			return targets
		}
	}
	for _, glob := range egress.Globs(expression) {
		targets = append(targets, target{host: egress.HostsOf(glob), loose: glob != "*" || !matchesAnything(expression)})
	}
	return targets
}

func isName(text string) bool {
	return strings.Trim(text, "abcdefghijklmnopqrstuvwxyz0123456789-_.") == "" && !strings.Contains("."+text+".", "..")
}

// matchesAnything tells an expression for every host from one that is only too intricate to follow.
func matchesAnything(expression string) bool {
	core := strings.TrimSuffix(strings.TrimPrefix(expression, "^"), "$")
	return core == ".*" || core == ".+" || expression == "."
}

// pathGlobs returns the globs that take in what an expression for a path and its query matches, or nil for all paths.
func pathGlobs(expression string) []string {
	if glob, isExact := exactPath(expression); isExact {
		return []string{glob}
	}
	return egress.PathsOf(egress.Globs(expression)...)
}

// exactPath reads an expression that spells out a glob, and lets any query follow.
func exactPath(expression string) (glob string, isExact bool) {
	const anySegments, withinSegment = `(/[^?]*)?`, `[^/?]*`
	inner, hasStart := strings.CutPrefix(expression, "^")
	inner, hasEnd := strings.CutSuffix(inner, `(\?.*)?$`)
	var segments []string
	for i, stretch := range strings.Split(inner, anySegments) {
		literal := strings.ReplaceAll(strings.ReplaceAll(stretch, withinSegment, "*"), `\`, "")
		if strings.ReplaceAll(regexp.QuoteMeta(literal), `\*`, withinSegment) != stretch || literal != "" && literal[0] != '/' {
			return "", false
		}
		if i > 0 {
			segments = append(segments, "/**")
		}
		segments = append(segments, literal)
	}
	return strings.Join(segments, ""), hasStart && hasEnd && inner != ""
}

// urlTargets reads a pattern for "scheme://host/path", or for a tunnel's "host:port".
func urlTargets(value string, tunnel bool) []target {
	var targets []target
	for _, glob := range egress.Globs(value) {
		scheme, rest, hasScheme := strings.Cut(glob, "://")
		switch {
		case hasScheme && tunnel:
			continue
		case !hasScheme:
			rest = glob
		case strings.HasPrefix(scheme, "*"):
			rest = "*" // The match may lie in the path of any host's URL.
		}
		authority, resource, hasPath := strings.Cut(rest, "/")
		name, _, _ := strings.Cut(authority, ":")
		found := target{host: egress.HostsOf(name), loose: true}
		if hasPath && !tunnel {
			found.paths = egress.PathsOf("/" + resource)
		}
		if !hasScheme && !tunnel && strings.HasPrefix(glob, "*") {
			found.host, found.paths = fact.AnyHost, nil
		}
		if hasScheme || strings.HasPrefix(glob, "*") || tunnel {
			targets = append(targets, found)
		}
	}
	return targets
}
