package code

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A flow is how a statement ends.
type flow uint8

const (
	goesOn  flow = iota
	jumps        // to the next round
	breaks       // out of the loop
	returns      // with a value that may be used
	givesUp      // by throwing, exiting or returning nothing
)

// block evaluates statements in the current scope. It may leave a narrower guard, which holds for what follows.
func (e *evaluator) block(statements []syntax.Node) flow {
	isHoisted := func(statement syntax.Node) bool { return e.family != Python && isDeclaration(statement) }
	for _, statement := range statements {
		if isHoisted(statement) {
			e.statement(statement)
		}
	}
	ended := goesOn
	for _, statement := range statements {
		if isHoisted(statement) {
			continue
		}
		if next := e.statement(statement); ended == goesOn {
			ended = next
		}
		if ended != goesOn && !e.Exhaustive {
			break
		}
	}
	return ended
}

func isDeclaration(statement syntax.Node) bool {
	assignment, isAssignment := statement.(*syntax.Assign)
	if !isAssignment {
		return false
	}
	switch defined := assignment.Value.(type) {
	case *syntax.Function, *syntax.Import:
		return assignment.Declares
	case *syntax.Class:
		return len(defined.Body) == 0 && len(defined.Bases) == 0
	}
	return false
}

// nested evaluates a block, which has its own variables except in Python.
func (e *evaluator) nested(statements []syntax.Node) (ended flow) {
	if e.family == Python {
		return e.block(statements)
	}
	e.enter(func() { ended = e.block(statements) })
	return ended
}

func (e *evaluator) statement(node syntax.Node) flow {
	if !e.descend() {
		return givesUp
	}
	defer e.ascend()
	switch node := node.(type) {
	case *syntax.If:
		return e.branch(node)
	case *syntax.Loop:
		e.loop(node, func() flow { return e.nested(node.Body) })
	case *syntax.Try:
		return e.try(node)
	case *syntax.Return:
		return e.leave(node.Span, e.expression(node.Value))
	case *syntax.Throw:
		if raised, isUnknown := e.expression(node.Value).(*unknown); !isUnknown || raised.path != "SystemExit()" {
			e.frame.throws++
		}
		return givesUp
	case *syntax.Jump:
		if node.IsBreak {
			return breaks
		}
		return jumps
	case *syntax.Delete:
		e.assign(node.Target, node.Span, nil, false)
	default:
		if result, isUnknown := e.expression(node).(*unknown); isUnknown && result.maker != nil && result.maker.Exits() {
			return givesUp
		}
	}
	return goesOn
}

// Exits reports whether the call ends the process.
func (c *Call) Exits() bool {
	return has.Field("sys.exit exit quit os._exit SystemExit process.exit Deno.exit os.Exit panic log.Fatal log.Fatalf", c.Name)
}

func (e *evaluator) leave(at syntax.Span, result value) flow {
	if several, isList := result.(*list); isList && e.family == Go && len(several.items) > 1 && isBlank(several.items[0].value) {
		// It returns an error, after which its caller gives up too.
		return givesUp
	}
	e.frame.results = append(e.frame.results, arm{Span: at, value: result, guard: e.guard})
	if _, isUnknown := result.(*unknown); isUnknown || isBlank(result) {
		return givesUp
	}
	return returns
}

// manyChecks is the length of a guard past which it is not worth remembering that one more check has passed.
const manyChecks = 8

func (e *evaluator) branch(node *syntax.If) flow {
	then, otherwise := e.arms(node.Test, e.expression(node.Test))
	then.fillsIn = e.fillsIn(node)
	steps, bodies := []guard{then, otherwise}, [][]syntax.Node{node.Then, node.Else}
	var ends [2]flow
	var isTaken [2]bool
	var after [2]*guard
	for i, step := range steps {
		isTaken[i] = e.under(step, func() { ends[i], after[i] = e.nested(bodies[i]), e.guard })
	}
	for i := range steps {
		other := 1 - i
		if !isTaken[i] || ends[i] != goesOn || isTaken[other] && ends[other] == goesOn {
			continue
		}
		// Only this arm goes on, so what follows has its guard.
		rest := steps[i]
		if rest.isRest = true; ends[other] == givesUp {
			if rest.test = (syntax.Span{}); e.guard.length() >= manyChecks {
				rest.outcome = outcome{sense: always}
			}
		}
		e.guard = e.script.both(e.guard.and(rest), after[i])
		return goesOn
	}
	switch {
	case !isTaken[0]:
		return ends[1]
	case !isTaken[1]:
		return ends[0]
	}
	return min(ends[0], ends[1])
}

func (e *evaluator) loop(node *syntax.Loop, body func() flow) {
	round := func(key, item value) (ended flow) {
		outer, around := e.guard, e.scope
		if e.family != Python {
			e.scope = &scope{outer: around, frame: e.frame}
		}
		e.assign(node.Key, node.Span, key, true)
		e.assign(node.Item, node.Span, item, true)
		ended = body()
		e.guard, e.scope = outer, around
		return ended
	}
	if node.Over == nil {
		defer e.unsettle(node.Body)()
		e.expression(node.Test)
		e.perhaps(func() { round(nil, nil) })
		return
	}
	over, given := e.expression(node.Over), e.guard
	if _, isList := over.(*list); !isList {
		defer e.unsettle(node.Body)()
	}
	isOver := false
	e.iterate(over, syntax.LastName(node.Item), func(key, item value) {
		if _, isObject := peel(over).(*object); isObject && e.family == Python {
			item = key
		}
		if !isOver {
			isOver = round(key, item) > jumps && e.guard == given && !e.Exhaustive
		}
	})
}

// unsettle keeps the first round of a loop from deciding a test for all the later ones. After the loop, a boolean has its default again.
func (e *evaluator) unsettle(body []syntax.Node) (settle func()) {
	defaults := map[*unknown]*Data{}
	syntax.Walk(body, func(node syntax.Node) bool {
		assignment, isAssignment := node.(*syntax.Assign)
		if !isAssignment {
			return e.afford(1)
		}
		if target, isName := assignment.Target.(*syntax.Name); isName {
			if found, _ := e.scope.find(target.ID); found != nil {
				if plain, isData := oneOf(target.Span, e.narrow(found.arms)).(*Data); isData && plain.Kind != Text {
					stands := named(target.Span, "", target.ID)
					e.write(found, target.Span, stands)
					defaults[stands] = plain
				}
			}
		}
		return e.afford(1)
	})
	return func() {
		for stands, plain := range defaults {
			if isBool(plain) {
				stands.usual = plain
			}
		}
	}
}

func (e *evaluator) try(node *syntax.Try) flow {
	var ended flow
	first := len(e.program.Calls)
	e.perhaps(func() { ended = e.nested(node.Body) })
	covered := slices.Clip(e.program.Calls[first:])
	for _, handler := range node.Handlers {
		isGeneral := handler.Type == nil || has.Field("Exception BaseException", syntax.LastName(handler.Type))
		e.catch(Catch{Span: handler.Span, Covered: covered, IsGeneral: isGeneral}, func() {
			e.assign(handler.Name, handler.Span, named(handler.Span, "", "error"), true)
			ended = min(ended, e.nested(handler.Body))
		})
	}
	return max(ended, e.nested(node.Finally))
}

func (e *evaluator) catch(caught Catch, handle func()) {
	first, results, throws := len(e.program.Calls), len(e.frame.results), e.frame.throws
	e.under(guard{outcome: anyOutcome()}, handle)
	caught.Made, caught.Rethrows = slices.Clip(e.program.Calls[first:]), e.frame.throws > throws
	if len(e.frame.results) > results && e.frame.results[results].value != nil {
		caught.Result = e.script.resolver(nil, e.time).resolve(e.frame.results[results].value)
	}
	if !isForeign(caught.Span) {
		e.program.Catches = append(e.program.Catches, caught)
	}
}

// assign gives a value to a variable, a member or a pattern. nil removes a member.
func (e *evaluator) assign(target syntax.Node, at syntax.Span, held value, declares bool) {
	if target == nil || !e.descend() {
		return
	}
	defer e.ascend()
	switch target := target.(type) {
	case *syntax.Name:
		e.assignName(target, at, held, declares)
	case *syntax.Member:
		e.setMember(e.expression(target.Of), TextAt(target.Span, target.Name), at, held)
	case *syntax.Index:
		e.setMember(e.expression(target.Of), e.expression(target.Key), at, held)
	case *syntax.Assign:
		e.assign(target.Target, at, e.orDefault(at, held, e.expression(target.Value)), declares)
	case *syntax.List:
		for i, item := range target.Items {
			if held != nil {
				e.assign(item.Value, at, e.unpack(held, i, item, len(target.Items)), declares)
			}
		}
	case *syntax.Object:
		for _, entry := range target.Entries {
			member := held
			if held != nil && !entry.IsSpread {
				member = e.index(entry.Value.Place(), held, e.expression(entry.Key))
			}
			e.assign(entry.Value, at, member, declares)
		}
	}
}

func (e *evaluator) assignName(target *syntax.Name, at syntax.Span, held value, declares bool) {
	switch given := held.(type) {
	case nil:
		held = opaque(at)
	case *function:
		if given.name == "" {
			given.name = target.ID
		}
	case *unknown:
		// A variable's name says more than that of the function which gave its value.
		if isResult := given.maker != nil && given.maker.result == given; given.name == "value" || isResult && !namesProgram(given.name) {
			given.name = named(at, "", target.ID).name
		}
	}
	found, _ := e.scope.find(target.ID)
	if found == nil || declares {
		found = e.scope.declare(target.ID)
	}
	e.write(found, at, asProgram(target.ID, held))
}

// unpack gives one target of `a, b = value` its part.
func (e *evaluator) unpack(held value, index int, target syntax.Entry, count int) value {
	return e.each(held, func(whole value) value {
		at := held.Place()
		if target.Value != nil {
			at = target.Value.Place()
		}
		several, isList := peel(whole).(*list)
		switch {
		case isList && target.IsSpread:
			return e.slice(at, several, index)
		case e.family == Go && (!isList || len(several.items) != count):
			// The rest are an error, or whether it was found.
			if index == 0 {
				return whole
			}
			return opaque(at)
		}
		return e.item(at, whole, index)
	})
}
