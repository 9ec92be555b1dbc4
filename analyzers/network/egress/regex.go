package egress

import (
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/spell"
)

const maxExpression = 4 << 10

var (
	addresses = spell.Dialect{Few: 4, Most: 64, TooMany: []string{"*"}, Repeat: repeated}
	asGlob    = strings.NewReplacer(spell.Character, "?", spell.Boundary, "*")
)

// Globs returns globs that together take in everything that a regular
// expression finds. Their "*" matches any text, and their "?" one character.
func Globs(expression string) []string {
	var globs []string
	if len(expression) <= maxExpression {
		globs = addresses.Out(expression)
	}
	if len(globs) == 0 {
		return []string{"*"}
	}
	for i, glob := range globs {
		glob = "*" + asGlob.Replace(glob) + "*"
		glob = glob[strings.LastIndex(glob, spell.Start)+1:]
		glob, _, _ = strings.Cut(glob, spell.End)
		for strings.Contains(glob, "**") {
			glob = strings.ReplaceAll(glob, "**", "*")
		}
		globs[i] = glob
	}
	return slices.Compact(globs)
}

// repeated keeps the dot that ends a repeated label, as in `([a-z]+\.)*`.
func repeated(repetition *syntax.Regexp, once []string) []string {
	switch {
	case len(once) != 1 || !strings.HasSuffix(once[0], ".") || repetition.Op == syntax.OpRepeat:
		return []string{"*"}
	case repetition.Op == syntax.OpStar:
		return []string{"*.", ""}
	}
	return []string{"*."}
}

// HostsOf returns the patterns that take in what a glob from Globs matches.
// A single unknown character is taken for a dot that was not escaped.
func HostsOf(glob string) fact.HostPattern { return DeepGlob(strings.ReplaceAll(glob, "?", ".")) }

// PathsOf returns the path globs that take in what globs from Globs match, or nil for all paths.
func PathsOf(globs ...string) []string {
	var paths []string
	for _, glob := range globs {
		prefix, _, isOpen := strings.Cut(glob, "*")
		switch below := Below(prefix); {
		case !isOpen:
			paths = append(paths, glob)
		case below == nil:
			return nil
		default:
			paths = append(paths, below...)
		}
	}
	return paths
}
