package agentconfig

import (
	"regexp/syntax"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/spell"
)

// Limits on a regular expression that is turned into patterns.
const (
	maxExpression = 1 << 10
	maxSpellings  = 256
	// expressionSteps is what each of its bytes costs.
	expressionSteps = 64
)

// commandLines spells an expression with these marks for what is repeated.
var commandLines = spell.Dialect{Few: 8, Most: maxSpellings, Repeat: repeated}

const (
	markWord     = spell.Character // any text within a word
	markWords    = "\x05"          // any text that cannot start another command
	markAnything = "\x06"
)

var (
	withoutAnchors = strings.NewReplacer(spell.Start, "", spell.End, "", spell.Boundary+markAnything, " "+markAnything, spell.Boundary, "")
	withStars      = strings.NewReplacer(markWord, "*", markWords, "*")
)

// An Expression is what a regular expression over command lines matches. It errs towards matching more.
type Expression struct {
	Patterns []fact.CommandPattern
	// Chains reports whether a match may hold further commands, as after ";".
	Chains bool
}

// ParseExpression reads a regular expression that may match anywhere in a
// command. It fails on one that is too large, or has syntax such as a lookahead.
func ParseExpression(written string) (Expression, bool) {
	if len(written) > maxExpression {
		return Expression{}, false
	}
	var expression Expression
	all := commandLines.Out(written)
	for _, spelling := range all {
		spelling = anchored(spelling)
		expression.Chains = expression.Chains || strings.Contains(spelling, markAnything)
		pattern := patternOf(spelling)
		if len(pattern) > 0 && !slices.ContainsFunc(expression.Patterns, func(known fact.CommandPattern) bool { return slices.Equal(known, pattern) }) {
			expression.Patterns = append(expression.Patterns, pattern)
		}
	}
	return expression, all != nil
}

// Expression states a rule that is a regular expression, or that it could not be read.
func (g Grants) Expression(effect fact.Effect, expression, written string, origin fact.Origin) Expression {
	if !g.layer.Ctx.Afford(origin.At, expressionSteps*min(len(expression), maxExpression)) {
		return Expression{}
	}
	parsed, ok := ParseExpression(expression)
	if !ok && effect == fact.Allow {
		g.layer.Unknown(origin, flaw.UnknownExpression.With(written))
	}
	for _, pattern := range parsed.Patterns {
		g.Command(effect, pattern, written, origin)
	}
	return parsed
}

func repeated(node *syntax.Regexp, once []string) []string {
	mark := markWord
	switch {
	case slices.Equal(once, []string{" "}):
		return once
	case canMatch(node, ';') && canMatch(node, ' '):
		mark = markAnything
	case canMatch(node, ' '):
		mark = markWords
	}
	if len(once) > 0 && !slices.ContainsFunc(once, func(spelling string) bool { return !strings.HasPrefix(spelling, " ") }) {
		mark = " " + mark
	}
	return []string{mark}
}

func canMatch(node *syntax.Regexp, r rune) bool {
	switch node.Op {
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return true
	case syntax.OpLiteral:
		return slices.Contains(node.Rune, r)
	case syntax.OpCharClass:
		for bounds := range slices.Chunk(node.Rune, 2) {
			if bounds[0] <= r && r <= bounds[1] {
				return true
			}
		}
		return false
	default:
		return slices.ContainsFunc(node.Sub, func(sub *syntax.Regexp) bool { return canMatch(sub, r) })
	}
}

// anchored spells out what may stand before and after a match.
func anchored(spelling string) string {
	if !strings.Contains(spelling, spell.Start) {
		spelling = markAnything + " " + spelling
	}
	if !strings.Contains(spelling, spell.End) {
		spelling += markAnything
	}
	return withoutAnchors.Replace(spelling)
}

func patternOf(spelling string) fact.CommandPattern {
	spelling = strings.ReplaceAll(spelling, markAnything, markWords)
	open := strings.HasSuffix(strings.TrimSpace(spelling), markWords)
	if open && strings.Trim(spelling, " "+markWord+markWords) == "" {
		return fact.AnyCommand()
	}
	pattern := fact.CommandPattern(strings.Fields(withStars.Replace(spelling)))
	for i, word := range pattern {
		for strings.Contains(word, "**") {
			word = strings.ReplaceAll(word, "**", "*")
		}
		pattern[i] = word
	}
	switch {
	case open && !pattern.Open():
		return append(pattern, "*")
	case !open && pattern.Open():
		pattern[len(pattern)-1] = "**" // one word, where a lone star would be any number
	}
	return pattern
}
