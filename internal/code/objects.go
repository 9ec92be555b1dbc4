package code

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

func (e *evaluator) objectMethod(receiver value, name string, given invocation) value {
	at := given.Span
	_, isObject := peel(receiver).(*object)
	stands, isUnknown := receiver.(*unknown)
	// An unknown is taken for a dict only where it cannot well be a client of some service.
	isTable := isObject || isUnknown && (IsEnvironment(stands.path) || stands.maker == nil && e.globals[stands.path] != stands)
	switch key := given.at(0); {
	case name == "get" && key != nil && (isTable || isUnknown && (e.family == Python && isPlainKey(key) || isSetting(key, given.at(1)))):
		return e.orDefault(at, e.index(at, receiver, key), cmp.Or(given.at(1), given.keyword(e, "default")))
	case name == "setdefault" && key != nil:
		held := e.orDefault(at, e.index(at, receiver, key), given.at(1))
		e.setMember(receiver, key, at, held)
		return held
	case !isTable && !isList(receiver) && name != "update" && name != "items":
		return nil
	case name == "set" && key != nil:
		e.setMember(receiver, key, at, given.at(1))
		return receiver
	case name == "pop" && isObject && key != nil:
		before := e.index(at, receiver, key)
		e.setMember(receiver, key, at, nil)
		return before
	case name == "update" && (isObject || isUnknown && e.family == Python):
		e.update(receiver, at, given)
		return null(at)
	case name == "copy":
		return e.copyOf(at, receiver)
	case name == "items" || name == "entries" || name == "keys" || name == "values":
		return e.view(at, receiver, name)
	}
	return nil
}

func isPlainKey(key value) bool {
	plain, isData := key.(*Data)
	return isData && plain.IsKnown() && plain.Text() == named(plain.Span, "", plain.Text()).name
}

// isSetting tells the lookup of a key with a default from a request for an address.
func isSetting(key, fallback value) bool {
	name, isNamed := key.(*Data)
	_, isPlain := fallback.(*Data)
	return isNamed && name.IsKnown() && !strings.ContainsAny(name.Text(), "/:") && (isPlain || isList(fallback))
}

func (e *evaluator) update(receiver value, at syntax.Span, given invocation) {
	into, isObject := peel(receiver).(*object)
	if stands, isUnknown := receiver.(*unknown); !isObject && isUnknown {
		stands.assigned = cmp.Or(stands.assigned, &object{Span: at})
		into = stands.assigned
	}
	if into == nil {
		return
	}
	for _, each := range given.arguments.items {
		e.merge(into, each.Span, each.value)
	}
	e.copyCells(into, given.keywords)
}

func (e *evaluator) copyOf(at syntax.Span, of value) value {
	if isList(of) {
		return &list{Span: at, items: e.spread(at, of)}
	}
	copied := &object{Span: at}
	e.merge(copied, at, of)
	return copied
}

// view lists the keys of an object, its values, or both.
func (e *evaluator) view(at syntax.Span, of value, part string) value {
	return e.collect(at, of, func(key, item value) []arm {
		switch part {
		case "keys":
			return itemsOf(key)
		case "values":
			return itemsOf(item)
		}
		return itemsOf(&list{Span: at, items: itemsOf(key, item)})
	})
}
