package egress

import (
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const (
	maxExpression = 4 << 10
	maxGlobs      = 64
	// The marks stand for anchors while an expression is expanded.
	startMark = "\x02"
	endMark   = "\x03"
)

// Globs returns globs that together take in everything that a regular
// expression finds. Their "*" matches any text, and their "?" one character.
func Globs(expression string) []string {
	if len(expression) > maxExpression {
		return []string{"*"}
	}
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return []string{"*"}
	}
	globs := expand(parsed)
	for i, glob := range globs {
		glob = "*" + glob + "*"
		glob = glob[strings.LastIndex(glob, startMark)+1:]
		glob, _, _ = strings.Cut(glob, endMark)
		for strings.Contains(glob, "**") {
			glob = strings.ReplaceAll(glob, "**", "*")
		}
		globs[i] = glob
	}
	return slices.Compact(globs)
}

func expand(expression *syntax.Regexp) []string {
	var globs []string
	switch expression.Op {
	case syntax.OpLiteral:
		return []string{string(expression.Rune)}
	case syntax.OpEmptyMatch:
		return []string{""}
	case syntax.OpBeginText, syntax.OpBeginLine:
		return []string{startMark}
	case syntax.OpEndText, syntax.OpEndLine:
		return []string{endMark}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return []string{"?"}
	case syntax.OpCharClass:
		return members(expression.Rune)
	case syntax.OpCapture:
		return expand(expression.Sub[0])
	case syntax.OpQuest:
		globs = append(expand(expression.Sub[0]), "")
	case syntax.OpStar, syntax.OpPlus:
		globs = repeated(expression)
	case syntax.OpAlternate:
		for _, choice := range expression.Sub {
			globs = append(globs, expand(choice)...)
		}
	case syntax.OpConcat:
		globs = sequence(expression.Sub)
	default:
	}
	if len(globs) == 0 || len(globs) > maxGlobs {
		return []string{"*"}
	}
	return globs
}

// repeated keeps the dot that ends a repeated label, as in `([a-z]+\.)*`.
func repeated(expression *syntax.Regexp) []string {
	once := expand(expression.Sub[0])
	switch {
	case len(once) != 1 || !strings.HasSuffix(once[0], "."):
		return nil
	case expression.Op == syntax.OpStar:
		return []string{"*.", ""}
	}
	return []string{"*."}
}

// members spells out a class of a few characters, which is how the parser keeps "a|b".
func members(ranges []rune) []string {
	const few = 4
	var characters []string
	for pair := range slices.Chunk(ranges, 2) {
		for c := pair[0]; c <= pair[1]; c++ {
			if characters = append(characters, string(c)); len(characters) > few {
				return []string{"?"}
			}
		}
	}
	return characters
}

func sequence(parts []*syntax.Regexp) []string {
	globs := []string{""}
	for _, part := range parts {
		var longer []string
		for _, tail := range expand(part) {
			for _, head := range globs {
				longer = append(longer, head+tail)
			}
		}
		if globs = longer; len(globs) > maxGlobs {
			return nil
		}
	}
	return globs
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
