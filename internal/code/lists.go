package code

import (
	"cmp"
	"slices"
	"strconv"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// armsOf evaluates an item or an argument.
func (e *evaluator) armsOf(entry syntax.Entry) []arm {
	at, held := entry.Value.Place(), e.expression(entry.Value)
	if entry.IsSpread {
		return e.spread(at, held)
	}
	return []arm{{Span: at, value: held}}
}

// spread returns what a list holds now.
func (e *evaluator) spread(at syntax.Span, v value) []arm {
	switch whole := peel(v).(type) {
	case *list:
		if !e.afford(len(whole.items) * pieceCost) {
			return nil
		}
		items := slices.Clone(whole.items)
		for i := range items {
			items[i].time = 0
		}
		return items
	case *Data:
		if whole.Kind == Null {
			return nil
		}
	case *unknown:
		if plain, isData := whole.usual.(*Data); isData && plain.Kind == Null {
			return nil
		}
	case *choice:
		// Its lists may yet grow.
		v = e.each(whole, func(each value) value { return &list{Span: at, items: e.spread(at, each)} })
	}
	return []arm{{Span: at, value: v, isSpread: true}}
}

// listed takes a value that is no list as a list of itself.
func (e *evaluator) listed(v value) *list {
	if several, isList := v.(*list); isList {
		return several
	}
	return &list{Span: v.Place(), items: []arm{{Span: v.Place(), value: v}}}
}

// grow puts items into a list, under the guard that holds now.
func (e *evaluator) grow(into *list, index int, items []arm) {
	if !e.afford((len(into.items)-index)/bytesPerStep + len(items)*dataCost) {
		return
	}
	items = slices.Clone(items)
	for i := range items {
		items[i].guard, items[i].time = e.script.both(e.guard, items[i].guard), e.now()
	}
	into.items = slices.Insert(into.items, min(index, len(into.items)), items...)
}

// growable returns the list that a value is, or that an unknown becomes by being appended to.
func growable(v value) *list {
	switch whole := peel(v).(type) {
	case *list:
		return whole
	case *unknown:
		before := *whole
		whole.grown = &list{Span: whole.Span, items: []arm{{Span: whole.Span, value: &before, isSpread: true}}}
		return whole.grown
	}
	return nil
}

// iterate visits each item of a list or member of an object under its guard. name is for an item that is not known.
func (e *evaluator) iterate(over value, name string, visit func(key, item value)) {
	if !e.descend() {
		return
	}
	defer e.ascend()
	some := func(of value) {
		item := named(of.Place(), "", name, of)
		if stands, isUnknown := of.(*unknown); isUnknown {
			item.maker = stands.maker
		}
		e.perhaps(func() { visit(named(of.Place(), "", "key", of), item) })
	}
	e.each(over, func(over value) value {
		switch whole := peel(over).(type) {
		case *list:
			e.iterateItems(whole, name, visit)
			if over != value(whole) && len(whole.items) == 0 {
				some(over)
			}
		case *object:
			for _, each := range slices.Clone(whole.cells) {
				e.iterateMember(each, some, visit)
			}
		default:
			if !isBlank(whole) {
				some(whole)
			}
		}
		return over
	})
}

func (e *evaluator) iterateItems(whole *list, name string, visit func(key, item value)) {
	for i, item := range slices.Clone(whole.items) {
		e.within(item.guard, func() {
			if item.isSpread {
				e.iterate(item.value, name, visit)
			} else if e.afford(nodeCost) {
				visit(scalar(item.Span, Number, strconv.Itoa(i)), item.value)
			}
		})
	}
}

func (e *evaluator) iterateMember(member *cell, some func(value), visit func(key, item value)) {
	for _, each := range e.narrow(member.arms) {
		e.within(each.guard, func() {
			switch {
			case each.value == nil:
			case member.key == nil:
				some(each.value)
			default:
				visit(member.key, each.value)
			}
		})
	}
}

// collect makes a list of what each item of a value gives.
func (e *evaluator) collect(at syntax.Span, over value, give func(key, item value) []arm) value {
	made := &list{Span: at}
	e.iterate(over, nameOfValue(over), func(key, item value) { e.grow(made, len(made.items), give(key, item)) })
	return made
}

func itemsOf(values ...value) []arm {
	items := make([]arm, len(values))
	for i, each := range values {
		items[i] = arm{Span: each.Place(), value: each}
	}
	return items
}

// collectionMethod applies a method of lists or objects, and gives nil for any other.
func (e *evaluator) collectionMethod(receiver value, name string, given invocation) value {
	if result := e.listMethod(receiver, name, given); result != nil {
		return result
	}
	return e.objectMethod(receiver, name, given)
}

func (e *evaluator) listMethod(receiver value, name string, given invocation) value {
	at, added := given.Span, given.arguments.items
	switch name {
	case "extend":
		added = e.spread(at, given.firstOr(null(at)))
		fallthrough
	case "append", "push", "WriteString":
		if into := growable(receiver); into != nil {
			e.grow(into, len(into.items), added)
			return null(at)
		}
	case "unshift", "insert", "splice":
		if into, isList := peel(receiver).(*list); isList {
			skipped := map[string]int{"insert": 1, "splice": 2}[name]
			text, _ := e.constant(given.firstOr(null(at)))
			index, err := strconv.Atoi(text)
			if name == "unshift" {
				index = 0
			} else if err != nil || index < 0 {
				index = max(len(into.items)-1, 0)
			}
			e.grow(into, index, added[min(skipped, len(added)):])
			return opaque(at, receiver)
		}
	case "concat":
		whole := receiver
		for _, each := range added {
			whole = e.add(at, whole, each.value)
		}
		return whole
	case "slice":
		if len(added) < 2 {
			return e.from(at, receiver, given.at(0))
		}
	case "filter", "flat":
		if isList(receiver) {
			return e.deriveList(at, flattened, e.mapped(given, receiver, name))
		}
	case "forEach", "map", "flatMap":
		if _, isFunction := given.at(0).(*function); isFunction {
			return e.mapped(given, receiver, name)
		}
	}
	return nil
}

// mapped calls the function that a method is given for each item.
func (e *evaluator) mapped(given invocation, over value, method string) value {
	callback, isFunction := given.at(0).(*function)
	if !isFunction {
		return over
	}
	return e.collect(given.Span, over, func(key, item value) []arm {
		result := cmp.Or[value](e.follow(callback, invocationOf(given.Span, item, key)), opaque(given.Span, item))
		switch {
		case method == "filter" && e.test(result) == outcome{sense: never}:
			return nil
		case method == "filter":
			return itemsOf(item)
		case method == "flatMap":
			return e.spread(given.Span, result)
		}
		return itemsOf(result)
	})
}

// flattened opens inner lists, and drops what a false condition leaves behind.
func flattened(operands []*Data) []*Data {
	items := []*Data{}
	for _, item := range operands[0].List() {
		if item.Kind != Bool && !isBlank(item) {
			items = append(items, item.List()...)
		}
	}
	return items
}
