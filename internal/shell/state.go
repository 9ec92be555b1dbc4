package shell

import (
	"cmp"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Names that no variable can have.
const (
	argumentsName = "@"
	outputName    = ">"
	// referencePrefix marks the entry that says which variable a name reference stands for.
	referencePrefix = "&"
)

// A state holds the variables that changed since a branch was entered.
type state struct {
	outer    *state
	bindings []binding
	// index finds the bindings once there are more than maxUnindexed.
	index map[string]int
	// ended is set once control has left by exit, return or break.
	ended bool
	// asked is the opt-in condition without which control would have left by now.
	asked string
}

type binding struct {
	name  string
	value value
}

const maxUnindexed = 16

// find returns the place of a name among the state's own bindings, or -1.
func (s *state) find(name string) int {
	if s.index != nil {
		return s.index[name] - 1
	}
	for i := range s.bindings {
		if s.bindings[i].name == name {
			return i
		}
	}
	return -1
}

// unset is the value of a variable that is back to what the environment gives it.
var unset = value{{}}

func (s *state) get(name string) (value, bool) {
	for ; s != nil; s = s.outer {
		if i := s.find(name); i >= 0 {
			v := s.bindings[i].value
			if len(v) == 1 && v[0] == unset[0] {
				return nil, false
			}
			return v, true
		}
	}
	return nil, false
}

func (s *state) value(name string) value {
	v, _ := s.get(name)
	return v
}

func (s *state) set(name string, v value) {
	if i := s.find(name); i >= 0 {
		s.bindings[i].value = v
		return
	}
	if s.bindings = append(s.bindings, binding{name, v}); s.index == nil && len(s.bindings) > maxUnindexed {
		s.index = make(map[string]int, 2*maxUnindexed)
	}
	for i := len(s.index); s.index != nil && i < len(s.bindings); i++ {
		s.index[s.bindings[i].name] = i + 1
	}
}

// since gathers what changed after an outer state into one layer.
func (s *state) since(base *state) *state {
	changes := &state{outer: base}
	for ; s != nil && s != base; s = s.outer {
		for _, each := range s.bindings {
			if changes.find(each.name) < 0 {
				changes.set(each.name, each.value)
			}
		}
	}
	return changes
}

// An outcome is the state in which one way through a construct ends.
type outcome struct {
	when  string
	state *state
}

// merge continues the current state with any one of the outcomes that branched from it.
func (e *evaluator) merge(at spot, outcomes []outcome) {
	outcomes = slices.DeleteFunc(outcomes, func(each outcome) bool { return each.state.ended })
	if len(outcomes) == 0 {
		e.state.ended = true
		return
	}
	if len(outcomes) == 1 && fact.IsOptIn(outcomes[0].when) {
		e.state.asked = outcomes[0].when
	}
	e.forks++
	fork, arms := e.forks, make([]arm, len(outcomes))
	for i, changed := range outcomes {
		for _, variable := range changed.state.bindings {
			name, defined := variable.name, false
			if isBoundIn(outcomes[:i], name) {
				continue
			}
			if !e.spend(at, len(outcomes)) {
				return
			}
			for j, each := range outcomes {
				v, found := each.state.get(name)
				arms[j], defined = arm{when: each.when, value: v}, defined || found
			}
			keptByDefault(arms, func(j int) bool { return outcomes[j].state.find(name) < 0 })
			if defined {
				e.state.set(name, e.bounded(at, e.factor(at, fork, arms)))
			} else {
				e.state.set(name, unset)
			}
		}
	}
}

// isBoundIn searches from the end, so that all the searches for a name pass each outcome once.
func isBoundIn(outcomes []outcome, name string) bool {
	for _, each := range slices.Backward(outcomes) {
		if each.state.find(name) >= 0 {
			return true
		}
	}
	return false
}

// factor keeps what all arms share outside the choice, so that appending under a condition leaves the rest certain.
func (e *evaluator) factor(at spot, fork int, arms []arm) value {
	first := arms[0].value
	shared := func(limit int, nth func(v value, i int) *node) int {
		for i := range limit {
			if slices.ContainsFunc(arms, func(each arm) bool { return nth(each.value, i) != nth(first, i) }) {
				return i
			}
		}
		return limit
	}
	shortest, longest := len(first), len(first)
	for _, each := range arms {
		shortest, longest = min(shortest, len(each.value)), max(longest, len(each.value))
	}
	prefix := shared(shortest, func(v value, i int) *node { return v[i] })
	if prefix == longest {
		return first
	}
	suffix := shared(shortest-prefix, func(v value, i int) *node { return v[len(v)-1-i] })
	arms = slices.Clone(arms)
	for i, each := range arms {
		arms[i].value = each.value[prefix : len(each.value)-suffix]
	}
	return slices.Concat(first[:prefix], e.compact(at, newChoice(fork, arms)), first[len(first)-suffix:])
}

// branch evaluates one way through a construct, and leaves the current state as it was.
func (e *evaluator) branch(when string, evaluate func()) outcome {
	base, condition := e.state, e.condition
	e.state = &state{outer: base}
	if when != "" && when != anyRound {
		e.condition = fact.Nested(when, e.condition)
	}
	evaluate()
	taken := outcome{when: when, state: e.state}
	e.state, e.condition = base, condition
	return taken
}

// maybe evaluates something that happens only under a condition.
func (e *evaluator) maybe(at spot, when string, evaluate func()) {
	e.merge(at, []outcome{e.branch(when, evaluate), {state: &state{outer: e.state}}})
}

// isolated evaluates something whose variables and jumps do not reach the rest of the script.
func (e *evaluator) isolated(when string, evaluate func()) *state {
	call, loop, unskipped := e.call, e.loop, e.unskipped
	e.call, e.loop = nil, nil
	ended := e.branch(when, evaluate).state
	e.call, e.loop, e.unskipped = call, loop, unskipped
	return ended
}

// A target is a construct that a jump leaves: a function, a loop or one round of it.
type target struct {
	base   *state
	leaves []outcome
}

// enclose evaluates a construct, and goes on from its end or from any jump out of it.
func (e *evaluator) enclose(at spot, t *target, evaluate func()) {
	t.base, t.leaves = e.state, nil
	end := e.branch("", evaluate)
	if len(t.leaves) > 0 {
		end.when = cmp.Or(end.state.asked, telling(negate(t.leaves[len(t.leaves)-1].when)))
	}
	e.merge(at, append(t.leaves, end))
}

func (e *evaluator) jump(at spot, to *target) {
	left := e.state.since(to.base)
	if e.spend(at, len(left.bindings)) {
		to.leaves = append(to.leaves, outcome{when: e.condition, state: left})
	}
	e.state.ended = true
}
