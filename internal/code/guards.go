package code

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

type truth int8

const (
	never     truth = -1
	undecided truth = 0
	always    truth = 1
)

func truthOf(holds bool) truth {
	if holds {
		return always
	}
	return never
}

// A fork is a question that the file leaves open. Every test of one value shares it.
type fork struct {
	// subject is set when it asks whether a value equals a constant, of which only one can hold.
	subject value
	equals  *Data
	// usual is the answer that defaults give.
	usual truth
	// isSwitch marks a question about a boolean that has a default.
	isSwitch bool
}

// An outcome is what a test gives: a constant, or the answer of a fork or its opposite.
type outcome struct {
	fork *fork
	// sense is the constant, or else the fork's answer for which the test holds.
	sense truth
}

func (o outcome) not() outcome { return outcome{o.fork, -o.sense} }

func (o outcome) usual() truth {
	if o.fork == nil {
		return o.sense
	}
	return o.sense * o.fork.usual
}

// A guard is the outcomes that hold at a point, innermost first. nil holds everywhere.
type guard struct {
	outcome
	outer *guard
	depth int
	// test is what was asked, and is empty for a branch that is not worth a word, such as the round of a loop.
	test  syntax.Span
	fails bool
	// cases is the test of a switch's arm, whose text leaves out what is compared.
	cases *syntax.Binary
	// fillsIn marks the branch that gives an empty variable its default.
	fillsIn bool
	// isRest marks what holds after an early return.
	isRest bool
}

func (g *guard) length() int {
	if g == nil {
		return 0
	}
	return g.depth
}

func (g *guard) hasTest() bool { return g != nil && (g.test.End > 0 || g.isRest || g.outer.hasTest()) }

// and adds one step, whatever that was inside of.
func (g *guard) and(step guard) *guard {
	if g.decides(step.outcome) == always {
		return g
	}
	step.outer, step.depth = g, g.length()+1
	return &step
}

// beyond returns the steps of a guard that another was not made from, outermost first.
func (g *guard) beyond(other *guard) (steps []*guard) {
	for g != other {
		if other.length() > g.length() {
			other = other.outer
		} else {
			steps, g = append(steps, g), g.outer
		}
	}
	slices.Reverse(steps)
	return steps
}

// comparisonsPerStep is how many steps of guards are compared for one of the budget.
const comparisonsPerStep = 8

// further is beyond, paid for together with comparing each step to the other guard.
func (s *script) further(g, other *guard) ([]*guard, bool) {
	if g == nil {
		return nil, true
	}
	steps := g.beyond(other)
	return steps, s.affordComparing(len(steps), other)
}

func (s *script) affordComparing(steps int, other *guard) bool {
	return s.afford((1 + steps) * (other.length() + steps) / comparisonsPerStep)
}

func (s *script) both(g, more *guard) *guard {
	steps, isAfforded := s.further(more, g)
	if isAfforded && more.length()-len(steps) == g.length() {
		return more
	}
	for i := 0; i < len(steps) && isAfforded; i++ {
		g = g.and(*steps[i])
	}
	return g
}

func (g *guard) opposite() guard {
	return guard{outcome: g.not(), test: g.test, cases: g.cases, fails: !g.fails}
}

func (g *guard) decides(asked outcome) truth {
	if asked.fork == nil {
		return asked.sense
	}
	for ; g != nil; g = g.outer {
		switch {
		case g.fork == nil:
		case g.fork == asked.fork:
			return g.sense * asked.sense
		case g.sense == always && g.fork.subject != nil && g.fork.subject == asked.fork.subject:
			return -asked.sense
		}
	}
	return undecided
}

// implies says whether another guard holds wherever this one does.
func (s *script) implies(g, other *guard) truth {
	if other == nil {
		return always
	}
	// It is asked at every read of a variable, so it goes over the steps without listing them.
	result, steps := always, 0
	for step, shared := other, g; step != shared; {
		if shared.length() > step.length() {
			shared = shared.outer
			continue
		}
		if result != never {
			result = min(result, g.decides(step.outcome))
		}
		step, steps = step.outer, steps+1
	}
	return min(result, truthOf(s.affordComparing(steps, g)))
}

func (s *script) testOf(g *guard) string {
	if g.cases == nil {
		return s.text(g.test)
	}
	// One case is enough to say, but the reader is told of more.
	last, more := g.cases, ""
	if other, isGroup := last.Right.(*syntax.Binary); isGroup && last.Operator == syntax.Or {
		last, more = other, " || …"
	}
	return s.text(last.Left.Place()) + " == " + s.text(last.Right.Place()) + more
}

// request words the switch that has to be thrown for a guard to hold, or returns nil.
func (s *script) request(g *guard) *Condition {
	for ; g != nil; g = g.outer {
		if g.test.End > 0 && g.fork.isSwitch && g.usual() == never {
			return &Condition{Test: s.testOf(g), Fails: g.fails, IsUnusual: true}
		}
	}
	return nil
}

// condition words the step of a guard that says most, of those that do not hold in given.
func (s *script) condition(g, given *guard) *Condition {
	var found *Condition
	steps, isAfforded := s.further(g, given)
	for _, g := range slices.Backward(steps) {
		if !isAfforded || g.test.End == 0 || given.decides(g.outcome) == always {
			continue
		}
		worded := &Condition{Test: s.testOf(g), Fails: g.fails, IsUnusual: g.usual() == never}
		if worded.IsUnusual {
			return worded
		}
		if !g.fillsIn && !worded.isRoutine() {
			found = found.within(worded)
		}
	}
	return found
}
