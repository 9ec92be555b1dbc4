package shell

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/has"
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

// pathHelper matches the names of functions such as `abs_path` and `portable_realpath`.
var pathHelper = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^_*(get_|to_|portable_|safe_)?(abs|absolute|canonical|canonicali[sz]e|normali[sz]e|real|resolve)_?path(_safe|_portable)?$`)
})

// printsAsRealpath stands in for such a function where the path has a start of its own. Its fallbacks would give
// dozens of spellings of one place, each to be carried through the rest of the script. It is still read once, as uncalled.
func (e *evaluator) printsAsRealpath(at spot, name string, arguments value) bool {
	path, rest, isGiven := arguments.cutElement()
	if e.Exhaustive || !e.streams.captured || !isGiven || len(rest) > 0 || !pathHelper().MatchString(name) ||
		path.isFlat() && !has.AnyPrefix(path.text(), "/", "$") {
		return false
	}
	dir := e.workingDir(at)
	e.print(at, e.transform(at, path, func(flat value) value {
		if !flat.hasText() || flat.hasUnknown() && has.AnyPrefix(flat.text(), "/", "$") {
			return flat
		}
		return absolute(flat, dir)
	}))
	e.print(at, value{at.literal("\n")})
	return true
}
