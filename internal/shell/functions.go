package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

type function struct {
	name   string
	body   *syntax.Stmt
	script *Script
	called bool
	// active counts the calls in progress. Recursion is followed maxRecursion deep.
	active int
	// cost is the work that all its calls took, and printed what the last one printed.
	cost    int
	printed value
	// printedFor spells the arguments of that call. With others, it may print something else.
	printedFor string
	// seen counts the earlier calls by their arguments.
	seen map[string]int
}

func (f *function) start() spot { return spot{script: f.script, offset: int(f.body.Pos().Offset())} }

const maxRecursion = 2

// A frame is a call of a function or of a sourced file.
type frame struct {
	target
	// shadowed holds what local variables hide.
	shadowed state
	// isFile marks a sourced file, whose declarations outlive it.
	isFile bool
	// site is the call of a short function that is given arguments.
	site spot
	// statuses are those with which it may end in a run with no flags and no switches, and heedsUser says that there are other runs.
	statuses  []truth
	heedsUser bool
}

// noteStatus records one way in which the running function ends.
func (e *evaluator) noteStatus(status truth) {
	isAsked := fact.IsOptIn(e.condition)
	for s := e.state; s != nil && s != e.call.base; s = s.outer {
		isAsked = isAsked || s.asked != ""
	}
	e.call.heedsUser = e.call.heedsUser || isAsked || status == whenAsked || status == unlessAsked
	if !isAsked {
		e.call.statuses = append(e.call.statuses, status.byDefault())
	}
}

// status decides a function that succeeds, or that fails, only when the user asks.
func (f *frame) status() truth {
	if !f.heedsUser || len(f.statuses) == 0 || slices.Min(f.statuses) != slices.Max(f.statuses) {
		return undecided
	}
	return f.statuses[0]
}

func (e *evaluator) define(declaration *syntax.FuncDecl) {
	if declaration.Name == nil {
		e.statement(declaration.Body)
		return
	}
	name := declaration.Name.Value
	if known := e.functions[name]; known == nil || known.body != declaration.Body {
		e.functions[name] = &function{name: name, body: declaration.Body, script: e.script, seen: map[string]int{}}
		e.declared = append(e.declared, e.functions[name])
	}
}

func (e *evaluator) makeLocal(name string) {
	if e.call == nil || e.call.isFile {
		return
	}
	if e.call.shadowed.find(name) < 0 {
		v, found := e.call.base.get(name)
		if !found {
			v = unset
		}
		e.call.shadowed.set(name, v)
	}
}

// enter evaluates statements of a script as a call, which `return` leaves.
func (e *evaluator) enter(at spot, script *Script, evaluate func()) {
	outerScript, outerCall, outerLoop := e.script, e.call, e.loop
	call := &frame{}
	e.script, e.call, e.loop = script, call, nil
	e.enclose(at, &call.target, func() {
		evaluate()
		// Locals are dropped before the ways out are merged, which spares merging them.
		for _, hidden := range call.shadowed.bindings {
			if !e.handle(at, len(call.leaves)*nodeWeight) {
				return
			}
			e.state.set(hidden.name, hidden.value)
			for _, left := range call.leaves {
				left.state.set(hidden.name, hidden.value)
			}
		}
	})
	e.script, e.call, e.loop = outerScript, outerCall, outerLoop
}

func (e *evaluator) invoke(at spot, called *function, arguments value) (status truth) {
	if called.active >= maxRecursion {
		e.print(at, value{at.unknown(unknownOutput)})
		return undecided
	}
	key := arguments.spelling()
	if e.skipsCall(at, called, called.seen[key]) {
		if called.printedFor == key || called.printed == nil {
			e.print(at, called.printed)
		} else {
			e.print(at, value{at.unknown(unknownOutput)})
		}
		return undecided
	}
	called.called = true
	called.seen[key]++
	spent, printed := e.Budget.Spent(), len(e.state.value(outputName))
	called.active++
	e.enter(at, called.script, func() {
		e.makeLocal(argumentsName)
		e.state.set(argumentsName, arguments)
		if called.isShort() && len(arguments) > 0 && at != called.start() {
			e.call.site = at
		}
		if last := e.statement(called.body); !e.state.ended {
			e.noteStatus(last.truth)
		}
		status = e.call.status()
	})
	called.active--
	called.cost += e.Budget.Spent() - spent
	if output := e.state.value(outputName); len(output) > printed {
		called.printed, called.printedFor = output[printed:], key
	}
	return status
}

// callUncalled evaluates the functions that nothing was seen to call. Those
// that no other mentions go first, so that the rest get their real arguments.
func (e *evaluator) callUncalled() {
	mentioned := map[string]bool{}
	for _, each := range slices.DeleteFunc(slices.Clone(e.declared), func(f *function) bool { return f.called }) {
		e.walk(each.start(), each.body, func(part syntax.Node) bool {
			if call, ok := part.(*syntax.CallExpr); ok && len(call.Args) > 0 && call.Args[0].Lit() != each.name {
				mentioned[call.Args[0].Lit()] = true
			}
			return true
		})
	}
	for _, evenMentioned := range []bool{false, true} {
		// A function may declare more of them.
		for next := 0; next < len(e.declared); {
			each := e.declared[next]
			if next++; !each.called && (evenMentioned || !mentioned[each.name]) {
				e.isolated("`"+each.name+"` is called", func() { e.invoke(each.start(), each, anyArguments()) })
			}
		}
	}
}
