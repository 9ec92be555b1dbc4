package code

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// noteFragment remembers the items that a statement has just put at the end of a list, if one of them is a flag.
func (e *evaluator) noteFragment(name string, statement syntax.Span, held value) {
	whole, isList := peel(held).(*list)
	if !isList || isForeign(statement) || e.Exhaustive {
		return
	}
	start := len(whole.items)
	for start > 0 && !whole.items[start-1].isSpread && statement.Start <= whole.items[start-1].Start && whole.items[start-1].End <= statement.End && e.afford(1) {
		start--
	}
	isFlag := func(item arm) bool {
		plain, isData := item.value.(*Data)
		return isData && strings.HasPrefix(plain.Text(), "-")
	}
	if !slices.ContainsFunc(whole.items[start:], isFlag) {
		return
	}
	added := &list{Span: statement}
	e.grow(added, 0, whole.items[start:])
	e.program.Fragments = append(e.program.Fragments, &Call{
		Span: statement, Name: name, IsSet: e.isSetOfFlags(whole),
		script: e.script, time: e.now(), arguments: added, keywords: &object{},
	})
}

// isSetOfFlags recognises one that Python spells with braces.
func (e *evaluator) isSetOfFlags(v value) bool {
	whole, isList := v.(*list)
	return isList && e.family == Python && strings.HasPrefix(e.script.text(whole.Span), "{") &&
		slices.ContainsFunc(whole.items, func(item arm) bool { return isLongFlag(item.value) })
}
