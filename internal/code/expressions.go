package code

import (
	"cmp"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// expression gives nil for no node.
func (e *evaluator) expression(node syntax.Node) value {
	if node == nil {
		return nil
	}
	if !e.descend() {
		return opaque(node.Place())
	}
	defer e.ascend()
	switch node := node.(type) {
	case *syntax.String:
		return e.concat(node.Span, e.expressions(node.Parts)...)
	case *syntax.Text:
		return TextAt(node.Span, node.Value)
	case *syntax.Number:
		return scalar(node.Span, Number, node.Value)
	case *syntax.Bool:
		return boolean(node.Span, node.Value)
	case *syntax.Null:
		return null(node.Span)
	case *syntax.Name:
		return e.ambient(node.Span, e.scope.read(e, node.ID, node.Span))
	case *syntax.Member:
		return e.ambient(node.Span, e.member(node.Span, e.expression(node.Of), node.Name))
	case *syntax.Index:
		return e.index(node.Span, e.expression(node.Of), e.expression(node.Key))
	case *syntax.Call:
		return e.call(node)
	case *syntax.Binary:
		return e.binary(node)
	case *syntax.Not:
		operand := e.expression(node.Of)
		return answer(node.Span, e.test(operand).not(), operand)
	case *syntax.Conditional:
		return e.either(node.Span, node.Test, e.expression(node.Test), func() value { return e.expression(node.Then) }, func() value { return e.expression(node.Else) })
	case *syntax.Assign:
		if extended := e.extend(node); extended != nil {
			e.noteFragment(syntax.LastName(node.Target), node.Span, extended)
			return extended
		}
		held := e.expression(node.Value)
		e.assign(node.Target, node.Span, held, node.Declares)
		e.noteFragment(syntax.LastName(node.Target), node.Span, held)
		return held
	}
	return e.composite(node)
}

func (e *evaluator) composite(node syntax.Node) value {
	switch node := node.(type) {
	case *syntax.List:
		made := &list{Span: node.Span}
		for _, item := range node.Items {
			if item.Value != nil {
				made.items = append(made.items, e.armsOf(item)...)
			}
		}
		return made
	case *syntax.Object:
		return e.object(node)
	case *syntax.Comprehension:
		return e.comprehension(node)
	case *syntax.Slice:
		whole, from := e.expression(node.Of), e.expression(node.From)
		if to := e.expression(node.To); to == nil {
			return e.from(node.Span, whole, from)
		}
		return opaque(node.Span, whole)
	case *syntax.Function:
		return e.define(node)
	case *syntax.Class:
		return e.defineClass(node)
	case *syntax.Import:
		return e.load(node)
	case *syntax.Other:
		return opaque(node.Span, e.expressions(node.Within)...)
	}
	return opaque(node.Place())
}

func (e *evaluator) expressions(nodes []syntax.Node) []value {
	values := make([]value, 0, len(nodes))
	for _, node := range nodes {
		if node != nil {
			values = append(values, e.expression(node))
		}
	}
	return values
}

// concat makes a string of parts. It stays a plain one as long as they are.
func (e *evaluator) concat(at syntax.Span, operands ...value) value {
	whole, isPlain := &joined{Span: at}, true
	for _, operand := range operands {
		if inner, isJoined := operand.(*joined); isJoined {
			whole.parts, isPlain = append(whole.parts, inner.parts...), false
			continue
		}
		_, isData := operand.(*Data)
		whole.parts, isPlain = append(whole.parts, operand), isPlain && isData
	}
	if !e.afford(len(whole.parts)) {
		return opaque(at)
	}
	if isPlain {
		return e.script.resolver(nil, 0).resolve(whole)
	}
	return whole
}

// derive applies an operation on resolved values: at once where the operands have one form, and else once a form is picked.
func (e *evaluator) derive(at syntax.Span, apply func(operands []*Data) *Data, operands ...value) value {
	for i, operand := range operands {
		if operand == nil {
			operands[i] = null(at)
		}
	}
	pending := &derived{Span: at, operands: operands, time: e.now(), apply: apply}
	if slices.ContainsFunc(operands, func(operand value) bool { _, isData := operand.(*Data); return !isData }) {
		return pending
	}
	return lift(e.script.resolver(nil, e.time).resolve(pending))
}

// either is one of two values, as a test says.
func (e *evaluator) either(at syntax.Span, test syntax.Node, tested value, ifTrue, ifFalse func() value) value {
	then, otherwise := e.arms(test, tested)
	var arms []arm
	e.under(otherwise, func() { arms = append(arms, arm{Span: at, value: ifFalse(), guard: e.guard}) })
	e.under(then, func() { arms = append(arms, arm{Span: at, value: ifTrue(), guard: e.guard}) })
	return oneOf(at, arms)
}

func (e *evaluator) binary(node *syntax.Binary) value {
	left := e.expression(node.Left)
	right := func() value { return e.expression(node.Right) }
	switch node.Operator {
	case syntax.And:
		return e.either(node.Span, node.Left, left, right, func() value { return null(node.Span) })
	case syntax.Or, syntax.Coalesce:
		return e.or(node, left)
	case syntax.Equal:
		other := right()
		return answer(node.Span, e.equal(left, other), left, other)
	case syntax.In:
		whole := right()
		return cmp.Or[value](e.among(node.Span, whole, left), opaque(node.Span, left, whole))
	case syntax.Modulo:
		return e.format(node.Span, left, e.listed(right()), nil)
	case syntax.Divide:
		return e.joinPath(node.Span, left, right())
	case syntax.Union:
		merged := &object{Span: node.Span}
		e.merge(merged, node.Span, left)
		e.merge(merged, node.Span, right())
		return merged
	}
	return e.add(node.Span, left, right())
}

func (e *evaluator) or(node *syntax.Binary, left value) value {
	if plain, isData := left.(*Data); isData && node.Operator == syntax.Coalesce && plain.Kind != Null {
		return left
	}
	stands, isUnknown := left.(*unknown)
	if isUnknown && stands.test == nil {
		var fallback value
		e.perhaps(func() { fallback = e.expression(node.Right) })
		if other, isUnknown := fallback.(*unknown); !isUnknown || other.test == nil || node.Operator == syntax.Coalesce {
			return e.orDefault(node.Span, left, fallback)
		}
		return e.either(node.Span, node.Left, left, func() value { return left }, func() value { return fallback })
	}
	return e.either(node.Span, node.Left, left, func() value { return left }, func() value { return e.expression(node.Right) })
}

// orDefault is a value, or another where that one is left out.
func (e *evaluator) orDefault(at syntax.Span, given, fallback value) value {
	if fallback == nil {
		return given
	}
	return e.each(given, func(each value) value {
		stands, isUnknown := each.(*unknown)
		switch {
		case isBlank(each):
			return fallback
		case !isUnknown || !isBlank(stands.usual):
			return each
		}
		made := usually(at, stands.name, fallback)
		made.inputs = []value{stands}
		return made
	})
}

func (e *evaluator) add(at syntax.Span, left, right value) value {
	if !isList(left) && !isList(right) {
		if plain, isData := left.(*Data); isData && plain.Kind == Number {
			return opaque(at, right)
		}
		return e.concat(at, left, right)
	}
	return &list{Span: at, items: slices.Concat(e.spread(left.Place(), left), e.spread(right.Place(), right))}
}

func isList(v value) bool {
	switch v := peel(v).(type) {
	case *list:
		return true
	case *choice:
		return slices.ContainsFunc(v.arms, func(each arm) bool { _, is := peel(each.value).(*list); return is })
	}
	return false
}

func (e *evaluator) object(node *syntax.Object) value {
	made := &object{Span: node.Span}
	if defined, isClass := e.expression(node.Type).(*class); isClass {
		made.class, defined.typical = defined, made
	}
	// What a literal holds is there wherever the literal is.
	given := e.guard
	for _, entry := range node.Entries {
		held := e.expression(entry.Value)
		switch {
		case entry.IsSpread:
			e.merge(made, entry.Value.Place(), held)
		case entry.Key != nil:
			e.put(made, e.expression(entry.Key), spanOf(entry), held)
		}
	}
	for _, each := range made.cells {
		for i := range each.arms {
			if each.arms[i].guard == given {
				each.arms[i].guard = nil
			}
		}
	}
	return made
}

func spanOf(entry syntax.Entry) syntax.Span {
	at := entry.Value.Place()
	if entry.Key != nil {
		at.Start = min(at.Start, entry.Key.Place().Start)
	}
	return at
}

func (e *evaluator) comprehension(node *syntax.Comprehension) value {
	items, members := &list{Span: node.Span}, &object{Span: node.Span}
	var clause func(index int)
	clause = func(index int) {
		if index == len(node.Clauses) {
			if node.Item.Key != nil {
				e.put(members, e.expression(node.Item.Key), spanOf(node.Item), e.expression(node.Item.Value))
			} else {
				e.grow(items, len(items.items), e.armsOf(node.Item))
			}
			return
		}
		switch next := node.Clauses[index].(type) {
		case *syntax.Loop:
			e.loop(next, func() flow {
				clause(index + 1)
				return goesOn
			})
		case *syntax.If:
			then, _ := e.arms(next.Test, e.expression(next.Test))
			e.under(then, func() { clause(index + 1) })
		}
	}
	e.enter(func() { clause(0) })
	if node.Item.Key != nil {
		return members
	}
	return items
}

// ambient gives the values that every file of a language has.
func (e *evaluator) ambient(at syntax.Span, v value) value {
	stands, isUnknown := v.(*unknown)
	if !isUnknown {
		return v
	}
	file := func() *Data { return TextAt(at, string(fact.HostPath(e.script.fileAt(at).source.Path, "."))) }
	switch stands.path {
	case "__file__", "__filename", "import.meta.url", "import.meta.filename", "import.meta.path":
		return file()
	case "__dirname", "import.meta.dirname", "import.meta.dir":
		return parent(file())
	case "sys.executable":
		return TextAt(at, "python")
	case "process.execPath":
		return TextAt(at, "node")
	case "os.sep", "path.sep":
		return TextAt(at, "/")
	}
	return v
}
