package shell

import (
	"slices"

	"mvdan.cc/sh/v3/syntax"
)

// A link is a statement of an && and || list, with the operator before it.
type link struct {
	operator  syntax.BinCmdOperator
	statement *syntax.Stmt
}

func flatten(statement *syntax.Stmt) []link {
	var links []link
	for {
		pair, ok := statement.Cmd.(*syntax.BinaryCmd)
		if !ok || pair.Op != syntax.AndStmt && pair.Op != syntax.OrStmt {
			links = append(links, link{statement: statement})
			slices.Reverse(links)
			return links
		}
		links, statement = append(links, link{operator: pair.Op, statement: pair.Y}), pair.X
	}
}

// chain reads "a && b || c" as an if. A command that is no test is taken to succeed, so what follows it with && is certain.
func (e *evaluator) chain(links []link) verdict {
	if len(links) == 0 || !e.descend(e.here(links[0].statement)) {
		return verdict{}
	}
	defer func() { e.depth-- }()
	printed := e.state.value(outputName)
	last := links[0].statement
	result := e.statement(last)
	for links = links[1:]; len(links) > 0; {
		if links[0].operator == syntax.AndStmt && !result.isTest {
			last, links = links[0].statement, links[1:]
			result = e.statements([]*syntax.Stmt{last})
			continue
		}
		onSuccess, rest := cutLinks(links, syntax.AndStmt)
		onFailure, rest := cutLinks(rest, syntax.OrStmt)
		second, third := verdict{truth: always}, verdict{truth: never}
		e.decide(e.here(last), result.truth, e.holds(last),
			wayThrough(onSuccess, func() { second = e.chain(onSuccess) }),
			wayThrough(onFailure, func() {
				e.state.set(outputName, printed)
				third = e.chain(onFailure)
			}))
		result.truth, links = result.truth.and(second.truth).or(third.truth), rest
	}
	return result
}

func cutLinks(links []link, operator syntax.BinCmdOperator) (run, rest []link) {
	end := 0
	for end < len(links) && links[end].operator == operator {
		end++
	}
	return links[:end], links[end:]
}

func wayThrough(links []link, evaluate func()) way {
	if len(links) == 0 {
		return way{evaluate: func() {}}
	}
	through := way{evaluate: evaluate}
	for _, each := range links {
		through.statements = append(through.statements, each.statement)
	}
	return through
}
