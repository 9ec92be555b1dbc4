package code

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A question is about a value: whether it is true, or whether it equals a constant.
type question struct {
	subject value
	kind    Kind
	text    string
}

// ask returns the fork of a question, which usual describes when it is new.
func (e *evaluator) ask(subject value, equals *Data, usual func() truth) outcome {
	asked := question{subject: subject, kind: Unknown}
	if equals != nil {
		asked.kind, asked.text = equals.Kind, equals.Text()
	}
	if e.forks[asked] == nil {
		made := &fork{}
		if e.forks[asked] = made; equals != nil {
			made.subject, made.equals = subject, equals
		}
		made.usual = usual()
	}
	return outcome{e.forks[asked], always}
}

func anyOutcome() outcome { return outcome{&fork{}, always} }

// test says when a value is true.
func (e *evaluator) test(v value) outcome {
	if !e.descend() {
		return anyOutcome()
	}
	defer e.ascend()
	switch v := v.(type) {
	case *Data:
		if v.IsKnown() {
			return outcome{sense: truthOf(!isBlank(v) && (v.Kind == Text || v.Text() != "false" && v.Text() != "0"))}
		}
	case *joined:
		if slices.ContainsFunc(v.parts, func(part value) bool { plain, is := part.(*Data); return is && plain.IsKnown() && !isBlank(plain) }) {
			return outcome{sense: always}
		}
	case *function, *class:
		return outcome{sense: always}
	case *list:
		if slices.ContainsFunc(v.items, func(item arm) bool { return item.guard == nil && !item.isSpread }) {
			return outcome{sense: always}
		}
		// It may yet grow.
		return anyOutcome()
	case *object:
		if e.family != Python || v.class != nil {
			return outcome{sense: always}
		}
		return anyOutcome()
	case *choice:
		return e.ofArms(v, nil, e.test)
	case *unknown:
		if v.test != nil {
			return *v.test
		}
		if v.usual != nil {
			asked := e.ask(v, nil, func() truth { return e.test(v.usual).usual() })
			asked.fork.isSwitch = isBool(peel(v))
			return asked
		}
	}
	return e.ask(v, nil, func() truth { return undecided })
}

// ofArms decides what every arm of a choice agrees on.
func (e *evaluator) ofArms(v *choice, equals *Data, test func(value) outcome) outcome {
	if known := e.forks[question{subject: v, kind: Unknown}]; known != nil && equals == nil {
		return outcome{known, always}
	}
	outcomes := make([]outcome, len(v.arms))
	for i, each := range v.arms {
		outcomes[i] = test(each.value)
	}
	if !slices.ContainsFunc(outcomes, func(each outcome) bool { return each != outcomes[0] }) {
		return outcomes[0]
	}
	return e.ask(v, equals, func() truth {
		// An arm that defaults do not rule out may be the one taken.
		var usual []truth
		for i, each := range slices.Backward(v.arms) {
			if taken := usualOf(each.guard); taken != never || i == 0 {
				if usual = append(usual, outcomes[i].usual()); taken == always {
					break
				}
			}
		}
		if slices.Min(usual) != slices.Max(usual) {
			return undecided
		}
		return usual[0]
	})
}

func usualOf(g *guard) truth {
	result := always
	for ; g != nil; g = g.outer {
		result = min(result, g.usual())
	}
	return result
}

// equal says when two values are the same.
func (e *evaluator) equal(a, b value) outcome {
	constant, isData := b.(*Data)
	if !isData || !constant.IsKnown() {
		if constant, isData = a.(*Data); !isData || !constant.IsKnown() {
			return anyOutcome()
		}
		a = b
	}
	if !e.descend() {
		return anyOutcome()
	}
	defer e.ascend()
	// A helper that expands a tilde does not show that anyone passes one alone.
	if _, isUnknown := a.(*unknown); isUnknown && constant.Text() == "~" && peel(a) == a && !e.Exhaustive {
		return outcome{sense: never}
	}
	if constant.Kind == Bool {
		if constant.Text() == "true" {
			return e.test(a)
		}
		// In `x !== false` a value that is left out counts as true.
		if stands, isUnknown := a.(*unknown); !isUnknown || stands.test != nil || !isBlank(stands.usual) {
			return e.test(a).not()
		}
		return e.ask(a, constant, func() truth { return never })
	}
	switch a := a.(type) {
	case *Data:
		if a.IsKnown() {
			return outcome{sense: truthOf(a.Text() == constant.Text())}
		}
	case *list, *object, *function, *class:
		return outcome{sense: never}
	case *choice:
		return e.ofArms(a, constant, func(each value) outcome { return e.equal(each, constant) })
	case *unknown:
		if a.usual == nil && isLongFlag(constant) {
			return e.ask(a, constant, func() truth { return never })
		}
		if a.usual == nil {
			break
		}
		if !namesAgent(constant.Text()) {
			return e.ask(a, constant, func() truth { return e.equal(a.usual, constant).usual() })
		}
	}
	return e.ask(a, constant, func() truth { return undecided })
}

// isLongFlag recognises what an unknown is only when someone passes it.
func isLongFlag(v value) bool {
	plain, isData := v.(*Data)
	return isData && plain.IsKnown() && len(plain.Text()) > len("--") && strings.HasPrefix(plain.Text(), "--")
}

// among is the answer to a search that defaults decide: for a flag in the arguments, or for a setting in a list of words. It is nil for any other.
func (e *evaluator) among(at syntax.Span, whole, sought value) value {
	usual := never
	switch whole := whole.(type) {
	case *unknown:
		if peel(whole) != value(whole) || !isLongFlag(sought) || !has.AnySuffix(strings.ToLower(whole.name), "args", "argv") {
			return nil
		}
	case *list:
		if _, isConstant := sought.(*Data); isConstant || sought == nil || len(whole.items) == 0 || slices.ContainsFunc(whole.items, e.isIrregular) {
			return nil
		}
		for _, item := range whole.items {
			usual = max(usual, e.equal(sought, item.value).usual())
		}
	default:
		return nil
	}
	return answer(at, outcome{&fork{usual: usual}, always}, whole, sought)
}

// answer is the value of a test.
func answer(at syntax.Span, result outcome, inputs ...value) value {
	if result.fork == nil {
		return boolean(at, result.sense == always)
	}
	made := opaque(at, inputs...)
	made.test = &result
	return made
}

// arms returns the steps into the two arms of a branch on a value.
func (e *evaluator) arms(test syntax.Node, v value) (then, otherwise guard) {
	then = guard{outcome: e.test(v), test: test.Place(), cases: casesOf(test)}
	if e.Exhaustive && e.guard.decides(then.outcome) != undecided {
		then.outcome = anyOutcome()
	}
	if isEntryTest(e.script.text(then.test)) {
		then.test = syntax.Span{}
	}
	return then, then.opposite()
}

// casesOf returns a test whose subject is written before it, as that of a switch is.
func casesOf(test syntax.Node) *syntax.Binary {
	whole, _ := test.(*syntax.Binary)
	last := whole
	if whole != nil && whole.Operator == syntax.Or {
		last, _ = whole.Right.(*syntax.Binary)
	}
	if last == nil || last.Operator != syntax.Equal || last.Left.Place().End > whole.Start {
		return nil
	}
	return whole
}

// fillsIn recognises `if home == "" { home = ... }`.
func (e *evaluator) fillsIn(branch *syntax.If) bool {
	test := e.script.text(branch.Test.Place())
	if len(test) > longestPath || len(branch.Else) > 0 {
		return false
	}
	name := strings.TrimPrefix(strings.TrimPrefix(test, "!"), "not ")
	name = strings.TrimSuffix(strings.TrimSuffix(name, ` == ""`), " is None")
	return name != test && slices.ContainsFunc(branch.Then, func(statement syntax.Node) bool {
		assignment, isAssignment := statement.(*syntax.Assign)
		if !isAssignment {
			return false
		}
		// To set a boolean after its test is to note that something was done.
		_, isBoolean := assignment.Value.(*syntax.Bool)
		first, _, _ := strings.Cut(e.script.text(assignment.Target.Place()), ",")
		return first == name && !isBoolean
	})
}

// under evaluates something within one more step, unless that cannot hold, and reports whether it did.
func (e *evaluator) under(step guard, evaluate func()) bool {
	outer := e.guard
	if !e.afford(1+outer.length()/comparisonsPerStep) || outer.decides(step.outcome) == never {
		return false
	}
	e.guard = outer.and(step)
	evaluate()
	e.guard = outer
	return true
}

// within is under for a whole guard.
func (e *evaluator) within(more *guard, evaluate func()) {
	if outer := e.guard; e.script.implies(outer, more) != never {
		e.guard = e.script.both(outer, more)
		evaluate()
		e.guard = outer
	}
}

// perhaps evaluates something that may or may not happen, for no reason that is worth a word.
func (e *evaluator) perhaps(evaluate func()) { e.under(guard{outcome: anyOutcome()}, evaluate) }

// narrow returns the arms that may be taken here.
func (e *evaluator) narrow(arms []arm) []arm {
	var left []arm
	for i, each := range slices.Backward(arms) {
		taken := e.script.implies(e.guard, each.guard)
		if !e.afford(1) {
			break
		}
		if taken != never || i == 0 {
			left = append(left, each)
		}
		if taken == always {
			break
		}
	}
	slices.Reverse(left)
	return left
}

// oneOf makes a value of arms. An absent one counts as null.
func oneOf(at syntax.Span, arms []arm) value {
	for i := range arms {
		if arms[i].value == nil {
			arms[i].value = null(at)
		}
	}
	switch len(arms) {
	case 0:
		return opaque(at)
	case 1:
		return arms[0].value
	}
	return &choice{Span: at, arms: arms}
}

// each applies an operation to every arm of a choice, or else to the value itself.
func (e *evaluator) each(v value, apply func(value) value) value {
	among, isChoice := v.(*choice)
	if !isChoice {
		return apply(v)
	}
	if !e.descend() {
		return opaque(v.Place())
	}
	defer e.ascend()
	arms := e.narrow(among.arms)
	for i := range arms {
		taken := arms[i].guard
		if i == 0 {
			taken = e.otherwise(arms[1:])
		}
		operand := arms[i].value
		arms[i].value = nil
		e.within(taken, func() { arms[i].value = e.each(operand, apply) })
	}
	return oneOf(among.Span, arms)
}

// otherwise is a guard under which none of some arms is taken, as far as one can say so.
func (e *evaluator) otherwise(arms []arm) (none *guard) {
	for _, each := range arms {
		steps, isAfforded := e.script.further(each.guard, e.guard)
		if !isAfforded || !e.afford(none.length()/comparisonsPerStep) {
			break
		}
		open := slices.DeleteFunc(steps, func(step *guard) bool { return e.guard.decides(step.outcome) != undecided })
		if len(open) == 1 && none.decides(open[0].outcome) == undecided {
			none = none.and(open[0].opposite())
		}
	}
	return none
}
