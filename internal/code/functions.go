package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// constructors are the methods that set an instance up.
const constructors = "__init__ constructor __post_init__"

// A frame is one call of one of the file's functions.
type frame struct {
	function *function
	caller   *frame
	results  []arm
	throws   int
}

func (e *evaluator) define(node *syntax.Function) value {
	made := &function{Span: node.Span, node: node, scope: e.scope}
	if _, isKnown := e.followed[node]; !isKnown && !isForeign(node.Span) {
		e.followed[node], e.declared = 0, append(e.declared, made)
	}
	for _, decorator := range e.expressions(node.Decorators) {
		if stands, isUnknown := decorator.(*unknown); isUnknown && stands.maker != nil && stands.maker.result == stands {
			made.registrars = append(made.registrars, stands.maker)
		}
	}
	return made
}

func (e *evaluator) defineClass(node *syntax.Class) value {
	made := &class{object: object{Span: node.Span}}
	for _, base := range e.expressions(node.Bases) {
		if defined, isClass := base.(*class); isClass && made.class == nil {
			made.class = defined
		}
	}
	around := e.scope
	e.enter(func() {
		for _, statement := range node.Body {
			assignment, isAssignment := statement.(*syntax.Assign)
			if !isAssignment || syntax.LastName(assignment.Target) == "" {
				e.statement(statement)
				continue
			}
			name, held := syntax.LastName(assignment.Target), e.expression(assignment.Value)
			if method, isFunction := held.(*function); isFunction {
				if method.scope = around; method.isDecorated("setter") {
					continue
				}
			}
			e.write(e.scope.declare(name), assignment.Span, held)
			e.defineMember(made, TextAt(assignment.Target.Place(), name), assignment.Span, held)
		}
	})
	return made
}

func (f *function) isDecorated(suffix string) bool {
	return slices.ContainsFunc(f.node.Decorators, func(each syntax.Node) bool { return strings.HasSuffix(syntax.LastName(each), suffix) })
}

func (e *evaluator) defineMember(of *class, key value, at syntax.Span, held value) {
	if method, isFunction := held.(*function); isFunction {
		method.owner = of
	}
	e.put(&of.object, key, at, held)
}

// construct makes an instance. Without a constructor of its own, its keywords are its fields.
func (e *evaluator) construct(of *class, given invocation) *object {
	made := &object{Span: given.Span, class: of}
	if given.isOpen {
		of.typical = made
	}
	e.initialise(of, made, given)
	return made
}

func (e *evaluator) initialise(of *class, made *object, given invocation) {
	isSetUp := false
	for name := range strings.FieldsSeq(constructors) {
		if method, isFunction := e.field(given.Span, &object{class: of}, name).(*function); isFunction {
			method.self, isSetUp = made, isSetUp || name != "__post_init__"
			e.follow(method, given)
		} else if name == "constructor" && !isSetUp {
			e.copyCells(made, given.keywords)
		}
	}
}

// callFromOutside follows a function as another file would call it.
func (e *evaluator) callFromOutside(called *function) (result value) {
	given := invocationOf(called.Span)
	given.isOpen = true
	bound := *called
	if owner := called.owner; owner != nil {
		if owner.typical == nil {
			e.construct(owner, given)
		}
		if bound.self = owner.typical; e.followed[called.node] > 0 {
			return nil
		}
	}
	e.perhaps(func() { result = e.follow(&bound, given) })
	return result
}

// Once an ample part of the budget is gone, a function that is not short is followed only a few times, and later only once.
const ample, fewTimes, shortFunction = budget.Steps / 16, 3, 300

// follow evaluates a call of one of the file's functions, and gives nil if it does not.
func (e *evaluator) follow(called *function, given invocation) value {
	times, spent := e.followed[called.node], e.Budget.Spent()
	isThrifty := (times >= fewTimes && spent > ample || times > 0 && spent > ample*fewTimes) && called.End-called.Start > shortFunction && !e.Exhaustive
	if e.running[called.node] || isThrifty && (spent > budget.Steps/2 || !e.isGivenFlag(given)) || !e.descend() {
		return nil
	}
	defer e.ascend()
	outerScope, outerFrame, outerGuard := e.scope, e.frame, e.guard
	e.frame = &frame{function: called, caller: outerFrame}
	e.scope = &scope{outer: called.scope, frame: e.frame}
	e.followed[called.node]++
	e.running[called.node] = true

	e.bind(called, given)
	if e.block(called.node.Body) == goesOn {
		e.leave(called.Span, nil)
	}
	results := e.frame.results
	outerFrame.throws += e.frame.throws
	e.scope, e.frame, e.guard, e.running[called.node] = outerScope, outerFrame, outerGuard, false
	// The first return that is reached decides.
	slices.Reverse(results)
	return oneOf(given.Span, e.narrow(results))
}

// isGivenFlag reports whether a call is worth following even late, since only the function's body shows whether it starts anything.
func (e *evaluator) isGivenFlag(given invocation) bool {
	return !isForeign(given.Span) && slices.ContainsFunc(given.arguments.items, func(argument arm) bool {
		plain, isPlain := argument.value.(*Data)
		return isPlain && strings.HasPrefix(plain.Text(), "--")
	})
}

func (e *evaluator) bind(called *function, given invocation) {
	parameters := called.node.Parameters
	if self := called.self; self != nil {
		name := cmp.Or(called.node.Receiver, "this")
		if e.family == Python && len(parameters) > 0 && has.Field("self cls", syntax.LastName(parameters[0].Target)) {
			name, parameters = syntax.LastName(parameters[0].Target), parameters[1:]
		}
		e.write(e.scope.declare(name), called.Span, self)
	}
	for i, parameter := range parameters {
		if parameter.Target != nil {
			e.assign(parameter.Target, parameter.Target.Place(), e.argumentFor(called, parameter, i, given), true)
		}
	}
}

func (e *evaluator) argumentFor(called *function, parameter syntax.Parameter, index int, given invocation) value {
	at, name, items := parameter.Target.Place(), syntax.LastName(parameter.Target), given.arguments.items
	switch {
	case given.isOpen && index >= len(items):
	case parameter.IsKeywords:
		rest := e.copyOf(at, given.keywords)
		for _, other := range called.node.Parameters {
			if key := syntax.LastName(other.Target); given.keywords.byKey[key] != nil {
				e.setMember(rest, TextAt(at, key), at, nil)
			}
		}
		return rest
	case parameter.IsRest:
		return e.slice(at, given.arguments, min(index, len(items)))
	case given.keywords.byKey[name] != nil:
		return e.field(at, given.keywords, name)
	case index < len(items) || slices.ContainsFunc(items, e.isIrregular):
		held := e.item(at, given.arguments, index)
		if e.family == JavaScript {
			return e.orDefault(at, held, e.expression(parameter.Default))
		}
		return held
	case !given.keywords.isOpenAfter(0):
		return cmp.Or[value](e.expression(parameter.Default), null(at))
	}
	return e.parameter(parameter)
}

// parameter stands for what an unknown caller passes.
func (e *evaluator) parameter(declared syntax.Parameter) value {
	made := named(declared.Target.Place(), syntax.LastName(declared.Target), syntax.LastName(declared.Target))
	made.usual = e.expression(declared.Default)
	if made.usual == nil {
		made.usual = e.optionDefaults[optionKey(made.name)]
	}
	switch kind := e.expression(declared.Type).(type) {
	case *unknown:
		made.path = kind.path + "()"
	case *class:
		if isBlank(made.usual) && len(kind.cells) > 0 {
			// Its fields usually have their defaults.
			return &object{Span: made.Span, class: kind}
		}
	}
	return made
}

// namesProgram reports whether a function's name says which program it finds.
func namesProgram(name string) bool {
	_, found := knowledge.ProgramHeldBy(name)
	return found
}
