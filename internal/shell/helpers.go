package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// longestHelper is the size of a function that does little more than add a flag.
const longestHelper = 600

func (f *function) isShort() bool {
	return f.body.End().Offset()-f.body.Pos().Offset() <= longestHelper
}

// atCaller moves what a helper such as `bind() { ARGS+=(--bind "$1" "$1"); }` adds to the line that calls it, since that line decides.
func (e *evaluator) atCaller(array *syntax.ArrayExpr, added value) value {
	if e.call == nil || e.call.site.script == nil || e.loop != nil || len(array.Elems) < 2 || array.Elems[0].Value == nil || !strings.HasPrefix(array.Elems[0].Value.Lit(), "-") ||
		slices.ContainsFunc(array.Elems[1:], func(element *syntax.ArrayElem) bool { return !e.onlyPassesOn(element.Value) }) {
		return added
	}
	// What is not known at all is named once, in the helper.
	_, operands, _ := added.cutElement()
	if !operands.contains(func(n *node) bool { return n.certainty != unknown && strings.Trim(n.text, ":=row/") != "" }) {
		return added
	}
	site := &node{spot: e.call.site, listed: true}
	var moved value
	for i, n := range added {
		if n.kind == gapNode && i > 0 {
			moved = append(moved, site)
		}
		moved = append(moved, n)
	}
	return append(moved, site)
}

// onlyPassesOn reports whether a word is one string of a function's own variables, with no path or name of its own.
func (e *evaluator) onlyPassesOn(word *syntax.Word) bool {
	if word == nil || len(word.Parts) != 1 {
		return false
	}
	quoted, isQuoted := word.Parts[0].(*syntax.DblQuoted)
	return isQuoted && !slices.ContainsFunc(quoted.Parts, func(part syntax.WordPart) bool {
		switch part := part.(type) {
		case *syntax.Lit:
			return strings.Trim(part.Value, ":=row") != ""
		case *syntax.ParamExp:
			if part.Param == nil || part.Index != nil {
				return true
			}
			_, isPositional := natural(part.Param.Value)
			return !isPositional && e.call.shadowed.find(part.Param.Value) < 0
		}
		return true
	})
}
