package agentconfig

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Limits on a regular expression that is turned into patterns.
const (
	maxExpression = 1 << 10
	maxSpellings  = 256
	// expressionSteps is what each of its bytes costs.
	expressionSteps = 64
)

// A spelling is one text that an expression matches, with these marks for what is not literal.
const (
	markStart    = "\x01"
	markEnd      = "\x02"
	markBoundary = "\x03"
	markWord     = "\x04" // any text within a word
	markWords    = "\x05" // any text that cannot start another command
	markAnything = "\x06"
)

var (
	withoutAnchors = strings.NewReplacer(markStart, "", markEnd, "", markBoundary+markAnything, " "+markAnything, markBoundary, "")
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
	parsed, err := syntax.Parse(written, syntax.Perl)
	if err != nil {
		return Expression{}, false
	}
	var expression Expression
	all := spellings(parsed)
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

// ExpressionRule states a rule that is a regular expression, or that it could not be read.
func (l Layer) ExpressionRule(effect fact.Effect, expression, written string, origin fact.Origin) Expression {
	if l.IsFull(origin) || !l.Affords(origin.At, expressionSteps*min(len(expression), maxExpression)) {
		return Expression{}
	}
	parsed, ok := ParseExpression(expression)
	if !ok && effect == fact.Allow {
		l.Unknown(origin, "The regular expression `%s` was not worked out, so what it allows is unknown.", written)
	}
	for _, pattern := range parsed.Patterns {
		l.CommandRule(effect, pattern, written, origin)
	}
	return parsed
}

// spellings returns nil when there are too many.
func spellings(node *syntax.Regexp) []string {
	switch node.Op {
	case syntax.OpLiteral:
		if node.Flags&syntax.FoldCase != 0 {
			return []string{strings.ToLower(string(node.Rune))}
		}
		return []string{string(node.Rune)}
	case syntax.OpBeginText, syntax.OpBeginLine:
		return []string{markStart}
	case syntax.OpEndText, syntax.OpEndLine:
		return []string{markEnd}
	case syntax.OpWordBoundary:
		return []string{markBoundary}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return []string{markWord}
	case syntax.OpCharClass:
		return classSpellings(node.Rune)
	case syntax.OpCapture:
		return spellings(node.Sub[0])
	case syntax.OpQuest:
		return union([]*syntax.Regexp{{Op: syntax.OpEmptyMatch}, node.Sub[0]})
	case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
		return repeated(node)
	case syntax.OpAlternate:
		return union(node.Sub)
	case syntax.OpConcat:
		return product(node.Sub)
	default:
		return []string{""}
	}
}

// classSpellings lists a few characters one by one, since the parser turns "rm|rg" into "r[gm]".
func classSpellings(ranges []rune) []string {
	const few = 8
	var all []string
	for i := 0; i < len(ranges); i += 2 {
		for r := ranges[i]; r <= ranges[i+1]; r++ {
			if len(all) == few {
				return []string{markWord}
			}
			if unicode.IsSpace(r) {
				all = append(all, " ")
			} else {
				all = append(all, string(r))
			}
		}
	}
	return slices.Compact(all)
}

func repeated(node *syntax.Regexp) []string {
	once := spellings(node.Sub[0])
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

func union(nodes []*syntax.Regexp) []string {
	var all []string
	for _, node := range nodes {
		more := spellings(node)
		if all = append(all, more...); more == nil || len(all) > maxSpellings {
			return nil
		}
	}
	return all
}

func product(nodes []*syntax.Regexp) []string {
	// common is the text that follows every head so far.
	all, common := []string{""}, ""
	for _, node := range nodes {
		tails := spellings(node)
		if tails == nil || len(all)*len(tails) > maxSpellings {
			return nil
		}
		if len(tails) == 1 {
			common += tails[0]
			continue
		}
		var longer []string
		for _, head := range all {
			for _, tail := range tails {
				longer = append(longer, head+common+tail)
			}
		}
		all, common = longer, ""
	}
	for i := range all {
		all[i] += common
	}
	return all
}

// anchored spells out what may stand before and after a match.
func anchored(spelling string) string {
	if !strings.Contains(spelling, markStart) {
		spelling = markAnything + " " + spelling
	}
	if !strings.Contains(spelling, markEnd) {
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
