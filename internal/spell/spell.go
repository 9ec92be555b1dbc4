// Package spell lists the texts that a regular expression matches, with marks for what is not literal.
package spell

import (
	"regexp/syntax"
	"slices"
	"strings"
	"unicode"
)

// The marks that every dialect has.
const (
	Start     = "\x01"
	End       = "\x02"
	Boundary  = "\x03"
	Character = "\x04"
)

// A Dialect says how finely an expression is spelt out.
type Dialect struct {
	// Few is the size of the largest class whose characters are listed, since the parser turns "rm|rg" into "r[gm]".
	Few int
	// Most is the limit on spellings, and TooMany what stands for a part that has more. If that is nil, the whole has none.
	Most    int
	TooMany []string
	// Repeat spells a repetition, given the spellings of one round.
	Repeat func(repetition *syntax.Regexp, once []string) []string
}

// Out returns the spellings of an expression, or nil if it has too many, or syntax such as a lookahead.
func (d Dialect) Out(expression string) []string {
	parsed, err := syntax.Parse(expression, syntax.Perl)
	if err != nil {
		return nil
	}
	return d.spell(parsed)
}

func (d Dialect) spell(node *syntax.Regexp) []string {
	switch node.Op {
	case syntax.OpLiteral:
		if node.Flags&syntax.FoldCase != 0 {
			return []string{strings.ToLower(string(node.Rune))}
		}
		return []string{string(node.Rune)}
	case syntax.OpBeginText, syntax.OpBeginLine:
		return []string{Start}
	case syntax.OpEndText, syntax.OpEndLine:
		return []string{End}
	case syntax.OpWordBoundary:
		return []string{Boundary}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return []string{Character}
	case syntax.OpCharClass:
		return d.members(node.Rune)
	case syntax.OpCapture:
		return d.spell(node.Sub[0])
	case syntax.OpQuest:
		return d.union([]*syntax.Regexp{{Op: syntax.OpEmptyMatch}, node.Sub[0]})
	case syntax.OpStar, syntax.OpPlus, syntax.OpRepeat:
		return d.Repeat(node, d.spell(node.Sub[0]))
	case syntax.OpAlternate:
		return d.union(node.Sub)
	case syntax.OpConcat:
		return d.product(node.Sub)
	default:
		return []string{""}
	}
}

func (d Dialect) members(ranges []rune) []string {
	var all []string
	for bounds := range slices.Chunk(ranges, 2) {
		for member := bounds[0]; member <= bounds[1]; member++ {
			if len(all) == d.Few {
				return []string{Character}
			}
			if unicode.IsSpace(member) {
				all = append(all, " ")
			} else {
				all = append(all, string(member))
			}
		}
	}
	return slices.Compact(all)
}

func (d Dialect) union(nodes []*syntax.Regexp) []string {
	var all []string
	for _, node := range nodes {
		more := d.spell(node)
		if all = append(all, more...); more == nil || len(all) > d.Most {
			return slices.Clone(d.TooMany)
		}
	}
	return all
}

func (d Dialect) product(nodes []*syntax.Regexp) []string {
	// common is the text that follows every head so far.
	all, common := []string{""}, ""
	for _, node := range nodes {
		tails := d.spell(node)
		if tails == nil || len(all)*len(tails) > d.Most {
			return slices.Clone(d.TooMany)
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
