package code

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// extend evaluates `x += more` and `x = append(x, more)` so that only what is added has the guard, and gives nil for any other assignment.
// As a choice between the old value and the new, a hundred optional flags would be a hundred copies.
func (e *evaluator) extend(node *syntax.Assign) value {
	target, isName := node.Target.(*syntax.Name)
	if !isName {
		return nil
	}
	added, isExtension := addedTo(target.ID, node.Value)
	found, _ := e.scope.find(target.ID)
	if !isExtension || found == nil || node.Declares && e.family != Python {
		return nil
	}
	arms := e.narrow(found.arms)
	if len(arms) != 1 || arms[0].value == nil {
		return nil
	}
	before := arms[0]
	call, isAppend := node.Value.(*syntax.Call)
	if isAppend && syntax.LastName(call.Callee) != "append" && !isList(before.value) {
		return nil
	}
	var items []arm
	for _, entry := range added {
		items = append(items, e.armsOf(entry)...)
	}
	switch {
	case isAppend || isList(before.value) || isList(items[0].value):
		if !isAppend {
			items = e.spread(items[0].Span, items[0].value)
		}
		grown := &list{Span: before.value.Place(), items: e.spread(before.value.Place(), before.value)}
		e.grow(grown, len(grown.items), items)
		before.value = grown
	case isText(before.value):
		more := oneOf(node.Span, e.narrowFor(before.guard, []arm{{value: TextAt(node.Span, "")}, {Span: node.Span, value: items[0].value, guard: e.guard}}))
		before.value = e.concat(before.value.Place(), before.value, more)
	default:
		before.value, before.guard = e.add(node.Span, before.value, items[0].value), e.guard
	}
	before.time = e.now()
	found.arms = append(found.arms, before)
	return before.value
}

// narrowFor is narrow under another guard.
func (e *evaluator) narrowFor(given *guard, arms []arm) []arm {
	outer := e.guard
	e.guard = given
	defer func() { e.guard = outer }()
	return e.narrow(arms)
}

func addedTo(name string, whole syntax.Node) ([]syntax.Entry, bool) {
	isSame := func(node syntax.Node) bool {
		variable, isName := node.(*syntax.Name)
		return isName && variable.ID == name
	}
	switch whole := whole.(type) {
	case *syntax.Binary:
		return []syntax.Entry{{Value: whole.Right}}, whole.Operator == syntax.Add && isSame(whole.Left)
	case *syntax.Call:
		callee := syntax.LastName(whole.Callee)
		if len(whole.Arguments) == 0 || !isSame(whole.Arguments[0].Value) {
			break
		}
		if callee == "append" {
			return whole.Arguments[1:], true
		}
		// A helper such as appendFlag(x, ...) adds what it would give for an empty list.
		alone := *whole
		alone.Arguments = slices.Concat([]syntax.Entry{{Value: &syntax.List{Span: whole.Span}}}, whole.Arguments[1:])
		return []syntax.Entry{{Value: &alone, IsSpread: true}}, has.AnyPrefix(strings.TrimLeft(callee, "_"), "append", "add", "Append", "Add")
	}
	return nil, false
}

func isText(v value) bool {
	plain, isData := v.(*Data)
	_, isJoined := v.(*joined)
	return isJoined || isData && plain.Kind == Text
}
