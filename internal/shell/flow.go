package shell

import (
	"mvdan.cc/sh/v3/syntax"
)

// statements evaluates a list, and returns the verdict of its last statement.
func (e *evaluator) statements(list []*syntax.Stmt) verdict {
	var last verdict
	for i, statement := range list {
		if e.state.ended {
			e.unreached("", list[i:])
			break
		}
		last = e.statement(statement)
	}
	return last
}

// unreached looks once at statements that control does not seem to reach.
func (e *evaluator) unreached(when string, list []*syntax.Stmt) {
	for len(list) > 0 && !e.reached[list[0]] {
		first := list[0]
		e.isolated(when, func() {
			if when == "" {
				e.unskipped = "the script does not end before it"
			}
			for ; len(list) > 0 && !e.state.ended; list = list[1:] {
				e.statement(list[0])
			}
		})
		e.reached[first] = true
	}
}

func (e *evaluator) statement(statement *syntax.Stmt) verdict {
	if !e.descend(e.here(statement)) {
		return verdict{}
	}
	e.reached[statement] = true
	var result verdict
	e.redirected(statement, func() { result = e.command(statement) })
	e.depth--
	if statement.Negated {
		return result.not()
	}
	return result
}

func (e *evaluator) command(statement *syntax.Stmt) verdict {
	switch command := statement.Cmd.(type) {
	case *syntax.CallExpr:
		return e.simple(command)
	case *syntax.DeclClause:
		e.declare(command)
	case *syntax.Block:
		return e.statements(command.Stmts)
	case *syntax.Subshell:
		e.subshell(func() { e.statements(command.Stmts) })
	case *syntax.BinaryCmd:
		if command.Op == syntax.Pipe || command.Op == syntax.PipeAll {
			return e.pipe(command)
		}
		return e.chain(flatten(statement))
	case *syntax.IfClause:
		e.ifClause(command)
	case *syntax.CaseClause:
		e.caseClause(command)
	case *syntax.ForClause:
		e.forClause(command)
	case *syntax.WhileClause:
		e.whileClause(command)
	case *syntax.FuncDecl:
		e.define(command)
	case *syntax.TestClause:
		return verdict{truth: e.test(command.X), isTest: true}
	case *syntax.TimeClause:
		if command.Stmt != nil {
			return e.statement(command.Stmt)
		}
	case *syntax.CoprocClause:
		e.statement(command.Stmt)
	case *syntax.ArithmCmd:
		holds := e.leaningOfSum(command.X)
		e.arithmetic(command)
		return verdict{truth: holds, isTest: true}
	case *syntax.LetClause:
		e.arithmetic(command)
		return verdict{isTest: true}
	}
	return verdict{}
}

// subshell keeps nothing of what it evaluates but the output.
func (e *evaluator) subshell(evaluate func()) {
	if ended := e.isolated("", evaluate); ended.find(outputName) >= 0 {
		e.state.set(outputName, ended.value(outputName))
	}
}

// A way is one side of a decision.
type way struct {
	statements []*syntax.Stmt
	evaluate   func()
}

// decide takes one of two ways, or both when the test cannot be decided.
func (e *evaluator) decide(at spot, holds truth, when string, yes, no way) {
	when, otherwise := e.worded(when, holds), e.worded(negate(when), holds.not())
	switch holds {
	case always:
		e.unreached(otherwise, no.statements)
		yes.evaluate()
	case never:
		e.unreached(when, yes.statements)
		no.evaluate()
	default:
		e.merge(at, []outcome{e.branch(when, yes.evaluate), e.branch(otherwise, no.evaluate)})
	}
}

func (e *evaluator) ifClause(clause *syntax.IfClause) {
	if len(clause.Cond) == 0 {
		e.statements(clause.Then)
		return
	}
	var otherwise []*syntax.Stmt
	if clause.Else != nil {
		otherwise = elseOf(clause)
	}
	// A test is taken to print nothing.
	printed := e.state.value(outputName)
	result := e.statements(clause.Cond)
	e.state.set(outputName, printed)
	test := clause.Cond[len(clause.Cond)-1]
	ifHolds, ifFails := e.pinsOf(test)
	e.decide(e.here(clause), result.truth, e.holds(test),
		way{clause.Then, func() { e.pinned(ifHolds, clause.Then) }},
		way{otherwise, func() { e.pinned(ifFails, otherwise) }})
}

// elseOf gives an elif a statement of its own, and the same one each time.
func elseOf(clause *syntax.IfClause) []*syntax.Stmt {
	if len(clause.Else.Cond) > 0 {
		elif := &syntax.Stmt{Position: clause.Else.Position, Cmd: clause.Else}
		clause.Else = &syntax.IfClause{Position: elif.Position, FiPos: clause.FiPos, Then: []*syntax.Stmt{elif}}
	}
	return clause.Else.Then
}

func (e *evaluator) caseClause(clause *syntax.CaseClause) {
	subject := e.scalar(clause.Word)
	var outcomes []outcome
	settled := false
	for _, item := range clause.Items {
		when, matches := e.matchesOneOf(clause.Word, item), never
		for _, pattern := range item.Patterns {
			matches = matches.or(e.matches(subject, pattern))
		}
		switch when = e.worded(when, matches); {
		case settled || matches == never:
			e.unreached(when, item.Stmts)
		case matches == always && len(outcomes) == 0:
			e.statements(item.Stmts)
			settled = item.Op == syntax.Break
		default:
			outcomes = append(outcomes, e.branch(when, func() { e.statements(item.Stmts) }))
			settled = matches == always
		}
	}
	if len(outcomes) > 0 && !settled {
		outcomes = append(outcomes, outcome{when: e.matchesNone(clause.Word), state: &state{outer: e.state}})
	}
	if len(outcomes) > 0 {
		e.merge(e.here(clause), outcomes)
	}
}
