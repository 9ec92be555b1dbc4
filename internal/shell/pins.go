package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A pin is the arm that a fork must have taken for control to be here.
type pin struct{ fork, arm int }

// maxPinnedArms bounds how often a test is tried.
const maxPinnedArms = 4

// pinsOf returns what each side of a test such as `[ "$ISOLATED" = 1 ]` shows of the branch that set its variable.
func (e *evaluator) pinsOf(test *syntax.Stmt) (ifHolds, ifFails []pin) {
	name := e.onlyVariable(test)
	held := e.state.value(name)
	if name == "" || len(held) != 1 || held[0].kind != choiceNode || len(held[0].arms) > maxPinnedArms {
		return nil, nil
	}
	for i, each := range held[0].arms {
		var holds truth
		e.isolated("", func() {
			e.state.set(name, each.value)
			holds = e.statement(test).truth
		})
		if holds != never {
			ifHolds = append(ifHolds, pin{held[0].fork, i})
		}
		if holds != always {
			ifFails = append(ifFails, pin{held[0].fork, i})
		}
	}
	return ifHolds, ifFails
}

// onlyVariable returns the one that a test reads, unless the test may run something.
func (e *evaluator) onlyVariable(test *syntax.Stmt) string {
	call, isCall := test.Cmd.(*syntax.CallExpr)
	if _, isTest := test.Cmd.(*syntax.TestClause); e.doubt > 0 || e.Exhaustive || !isTest && (!isCall || len(call.Args) == 0 || call.Args[0].Lit() != "[") {
		return ""
	}
	var names []string
	e.walk(e.here(test), test, func(part syntax.Node) bool {
		switch part := part.(type) {
		case *syntax.ParamExp:
			if part.Param != nil {
				names = append(names, part.Param.Value)
			}
		case *syntax.CmdSubst, *syntax.ProcSubst:
			names = append(names, "", "")
		}
		return len(names) < 2
	})
	if len(names) != 1 {
		return ""
	}
	return names[0]
}

// pinned evaluates statements with the arm that leads to them, if only one does.
func (e *evaluator) pinned(possible []pin, statements []*syntax.Stmt) {
	outer := e.pins
	if len(possible) == 1 {
		e.pins = append(slices.Clip(outer), possible[0])
	}
	e.statements(statements)
	e.pins = outer
}

// settled takes the pinned arms of a command's words. One that the user has to ask for stays a choice, to keep its condition.
func (e *evaluator) settled(words value) value {
	if len(e.pins) == 0 {
		return words
	}
	settled := make(value, 0, len(words))
	for _, n := range words {
		i := slices.IndexFunc(e.pins, func(each pin) bool { return n.kind == choiceNode && each.fork == n.fork })
		if i < 0 || fact.IsOptIn(n.arms[e.pins[i].arm].when) {
			settled = append(settled, n)
		} else {
			settled = append(settled, n.arms[e.pins[i].arm].value...)
		}
	}
	return settled
}
