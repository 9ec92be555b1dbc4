package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// An invocation is the arguments of a call.
type invocation struct {
	syntax.Span
	arguments *list
	keywords  *object
	isTagged  bool
	// isOpen marks a call from outside, which may have more arguments.
	isOpen bool
}

func invocationOf(at syntax.Span, arguments ...value) invocation {
	return invocation{Span: at, arguments: &list{Span: at, items: itemsOf(arguments...)}, keywords: &object{Span: at}}
}

// at returns an argument, or nil.
func (i invocation) at(index int) value {
	if index < len(i.arguments.items) {
		return i.arguments.items[index].value
	}
	return nil
}

func (i invocation) firstOr(fallback value) value { return cmp.Or(i.at(0), fallback) }

// first is for a function that needs an argument.
func (i invocation) first() value { return i.firstOr(null(i.Span)) }

func (i invocation) keyword(e *evaluator, name string) value {
	if i.keywords.byKey[name] == nil {
		return nil
	}
	return e.field(i.Span, i.keywords, name)
}

// rest drops the first argument.
func (i invocation) rest() invocation {
	i.arguments = &list{Span: i.Span, items: i.arguments.items[min(1, len(i.arguments.items)):]}
	return i
}

func (e *evaluator) call(node *syntax.Call) value {
	method, isMethod := node.Callee.(*syntax.Member)
	if e.family == Go && len(node.Arguments) == 1 && e.script.text(node.Callee.Place()) == "[]byte" {
		return e.expression(node.Arguments[0].Value)
	}
	if !isMethod {
		callee := e.expression(node.Callee)
		return e.apply(callee, nil, e.invocation(node))
	}
	first := len(e.program.Calls)
	receiver := e.expression(method.Of)
	covered := slices.Clip(e.program.Calls[first:])
	given := e.invocation(node)
	if handler, isFunction := given.at(0).(*function); isFunction && method.Name == "catch" {
		e.catch(Catch{Span: handler.Span, Covered: covered, IsGeneral: true}, func() { e.callBack(handler, opaque(handler.Span)) })
		return receiver
	}
	result := e.each(receiver, func(receiver value) value { return e.method(receiver, method.Name, given) })
	if has.Field("append extend push", method.Name) {
		e.noteFragment(syntax.LastName(method.Of), node.Span, receiver)
	}
	if stands, isUnknown := result.(*unknown); isUnknown && stands.usual != nil && e.family == Go && has.AnySuffix(method.Name, "Var", "VarP") {
		e.assign(node.Arguments[0].Value, node.Span, result, false)
	}
	return result
}

func (e *evaluator) invocation(node *syntax.Call) invocation {
	given := invocationOf(node.Span)
	for _, entry := range node.Arguments {
		template, isString := entry.Value.(*syntax.String)
		switch {
		case node.IsTagged && isString:
			given.isTagged, given.arguments.items = true, itemsOf(e.template(template))
		case entry.Key != nil:
			e.put(given.keywords, e.expression(entry.Key), spanOf(entry), e.expression(entry.Value))
		case entry.IsSpread && e.family == Python && strings.HasSuffix(strings.TrimRight(e.script.text(syntax.Span{Start: node.Start, End: entry.Value.Place().Start}), " \n\t("), "**"):
			e.merge(given.keywords, entry.Value.Place(), e.expression(entry.Value))
		default:
			given.arguments.items = append(given.arguments.items, e.armsOf(entry)...)
		}
	}
	return given
}

// template lists a tagged template's text, at the even places, and what is pasted into it.
func (e *evaluator) template(node *syntax.String) value {
	var values, run []value
	for _, part := range node.Parts {
		if _, isText := part.(*syntax.Text); isText {
			run = append(run, e.expression(part))
		} else {
			values, run = append(values, e.concat(node.Span, run...), e.expression(part)), nil
		}
	}
	return &list{Span: node.Span, items: itemsOf(append(values, e.concat(node.Span, run...))...)}
}

func (e *evaluator) method(receiver value, name string, given invocation) value {
	at := given.Span
	stands, isUnknown := receiver.(*unknown)
	if isUnknown {
		if known := library()[stands.path+"."+name]; known != nil {
			return known(e, given)
		}
		if stands.path == "super" || stands.path == "super()" {
			return e.inherited(name, given)
		}
	}
	if found := e.search(receiver, name, given); found != nil {
		return found
	}
	if defined, isFunction := receiver.(*function); isFunction && name == "bind" {
		return defined
	}
	if callback, isFunction := given.at(0).(*function); isFunction && name == "then" {
		return e.callBack(callback, receiver)
	}
	if !e.hasMember(peel(receiver), name) && (!isUnknown || stands.module == nil) {
		if result := cmp.Or(e.textMethod(receiver, name, given), e.collectionMethod(receiver, name, given)); result != nil {
			return result
		}
	}
	if inner := peel(receiver); inner != receiver {
		if _, isChoice := inner.(*choice); isChoice {
			return e.each(inner, func(each value) value { return e.method(each, name, given) })
		}
		receiver = inner
	}
	e.noteOption(name, given)
	if usual := e.goFlag(name, given); usual != nil {
		return usual
	}
	return e.apply(e.member(at, receiver, name), receiver, given)
}

func (e *evaluator) search(receiver value, method string, given invocation) value {
	if method == "includes" {
		return e.among(given.Span, receiver, given.at(0))
	}
	if method == "Contains" && nameOfValue(receiver) == "slices" {
		return e.among(given.Span, given.at(0), given.at(1))
	}
	return nil
}

func (e *evaluator) hasMember(of value, name string) bool {
	switch of := of.(type) {
	case *object:
		return of.class != nil || of.byKey[name] != nil
	case *class:
		return true
	}
	return false
}

// inherited calls a method of the base of the class whose method is running.
func (e *evaluator) inherited(name string, given invocation) value {
	running := e.frame.function
	if running != nil && running.owner != nil && running.owner.class != nil {
		if method, isFunction := e.field(given.Span, &object{class: running.owner.class}, name).(*function); isFunction {
			method.self = running.self
			return e.apply(method, nil, given)
		}
	}
	return e.record(named(given.Span, "super."+name, name), nil, given)
}

func (e *evaluator) apply(callee, receiver value, given invocation) value {
	return e.each(callee, func(callee value) value {
		if inner := peel(callee); inner != callee {
			return e.apply(inner, receiver, given)
		}
		switch callee := callee.(type) {
		case *function:
			return e.applyOwn(callee, given)
		case *class:
			if e.family == Go {
				return given.first()
			}
			return e.construct(callee, given)
		case *unknown:
			if known := library()[callee.path]; known != nil {
				return known(e, given)
			}
			if callee.path == "super" && e.family == JavaScript {
				return e.inherited("constructor", given)
			}
			return e.record(callee, receiver, given)
		}
		return opaque(given.Span)
	})
}

// applyOwn follows a function of the target. One of another file is noted too, since it may not be followed to its end.
func (e *evaluator) applyOwn(callee *function, given invocation) value {
	before := len(e.foreignCalls)
	result := e.follow(callee, given)
	if result == nil || isForeign(callee.Span) {
		noted := e.record(named(given.Span, callee.name, callee.name), nil, given)
		if call := noted.(*unknown).maker; call != nil && !isForeign(given.Span) {
			call.Inner, e.foreignCalls = e.withOwnText(e.foreignCalls[before:]), e.foreignCalls[:before]
		}
		result = cmp.Or(result, noted)
	}
	return asProgram(callee.name, result)
}

// withOwnText leaves out the calls that the reading of their own file shows just as well.
func (e *evaluator) withOwnText(calls []*Call) []*Call {
	ownText := e.script.search(func(plain *Data) bool {
		return plain.Kind == Text && slices.ContainsFunc(plain.Pieces, func(piece Piece) bool { return piece.IsWritten() && !isForeign(piece.Span) })
	})
	return slices.DeleteFunc(slices.Clone(calls), func(call *Call) bool { return !ownText.isGiven(call) })
}

// asProgram takes the search for a program for that program, where the name of what holds it says which.
func asProgram(name string, found value) value {
	_, isChoice := found.(*choice)
	stands, isUnknown := found.(*unknown)
	if (isChoice || isUnknown && isBlank(stands.usual)) && !isList(found) && namesProgram(name) && has.Any(strings.ToLower(name), "path", "bin", "exe", "cli", "find") {
		return named(found.Place(), "", name, found)
	}
	return found
}

// record notes a call to what lies outside the file, and follows the functions that it is handed.
func (e *evaluator) record(callee *unknown, receiver value, given invocation) value {
	const callCost = 32
	if !e.afford(callCost) {
		return opaque(given.Span)
	}
	made := &Call{
		Span: given.Span, Name: callee.path, Parent: callee.maker, IsTagged: given.isTagged, IsComputed: strings.HasSuffix(callee.path, computedPath),
		script: e.script, frame: e.frame, guard: e.guard, time: e.now(), receiver: receiver, arguments: given.arguments, keywords: given.keywords,
	}
	made.result = named(given.Span, callee.path+"()", callee.name, callee, given.arguments, given.keywords)
	made.result.maker = made
	if isForeign(given.Span) {
		e.foreignCalls = append(e.foreignCalls, made)
	} else {
		e.program.Calls = append(e.program.Calls, made)
	}
	for _, argument := range given.arguments.items {
		switch handed := argument.value.(type) {
		case *function:
			answer := named(handed.Span, "", "", made.result)
			answer.maker, handed.registrars = made, []*Call{made}
			made.result.inputs = append(made.result.inputs, e.callBack(handed, answer))
		case *object:
			if has.AnySuffix(callee.path, "Unmarshal", ".Decode") {
				e.merge(handed, given.Span, made.result)
			}
		}
	}
	return made.result
}

// callBack follows a function that something else will call with a value.
func (e *evaluator) callBack(called *function, first value) (result value) {
	given := invocationOf(called.Span, first)
	given.isOpen = true
	e.perhaps(func() { result = e.follow(called, given) })
	return cmp.Or[value](result, opaque(called.Span, first))
}
