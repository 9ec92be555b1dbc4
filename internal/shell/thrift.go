package shell

import (
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// Unless evaluation is exhaustive, costly repetition is left out, so that the budget lasts to the end of a long script.
const (
	// maxRepeatCost makes a function or a loop costly. Such a function is read
	// minRepeats times with the same arguments, and at maxFunctionCost no more at all.
	maxRepeatCost   = 20_000
	lastRepeatCost  = 1000
	minRepeats      = 4
	maxFunctionCost = 1_000_000
)

type omission uint8

const (
	// A repeatedCall differs from one that was read only by its variables.
	repeatedCall omission = iota
	newCall
	laterRounds
)

// skipsCall decides whether to leave a call unread, and reports it if so.
func (e *evaluator) skipsCall(at spot, called *function, repeats int) bool {
	if e.Exhaustive || called.cost <= e.repeatCost() || called.cost <= maxFunctionCost && repeats < minRepeats && !e.isLow() {
		return false
	}
	kind := newCall
	if repeats > 0 {
		kind = repeatedCall
	}
	e.omit(at, kind, flaw.FunctionsTooCostly.With(called.name))
	return true
}

// skipsRounds does the same for the rest of a loop that has cost so much.
func (e *evaluator) skipsRounds(at spot, cost int) bool {
	if e.Exhaustive || cost <= e.repeatCost() || !e.isLow() {
		return false
	}
	e.omit(at, laterRounds, flaw.LoopsTooLong)
	return true
}

// omit reports the first omission of each kind.
func (e *evaluator) omit(at spot, kind omission, reason fact.Remark) {
	if !e.skipped[kind] {
		e.skipped[kind] = true
		e.problems = append(e.problems, &fact.Problem{
			Origin: fact.StatedAt(at.position()), Kind: fact.Unknown, Reason: reason, Peripheral: kind == repeatedCall, Confining: kind != repeatedCall,
		})
	}
}

// isLow reports whether it is time to leave out costly repetition.
func (e *evaluator) isLow() bool { return e.Budget.Spent() > budget.Steps*2/3 }

// repeatCost is the work that makes a function or a loop costly. It falls once the budget is
// nearly spent, since reading the commands that were found takes from that too.
func (e *evaluator) repeatCost() int {
	if e.Budget.Spent() > budget.Steps*3/4 {
		return lastRepeatCost
	}
	return maxRepeatCost
}
