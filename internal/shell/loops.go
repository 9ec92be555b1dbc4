package shell

import (
	"fmt"
	"iter"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// maxRounds bounds a while loop whose test keeps holding.
const maxRounds = 64

// anyRound is the condition of a value that a loop sets. It is not worth stating of a command.
const anyRound = "the loop runs"

// A loop is where break and continue lead.
type loop struct{ whole, round target }

// repeat evaluates a loop. rounds calls body once for each round.
func (e *evaluator) repeat(at spot, statements []*syntax.Stmt, rounds func(body func())) {
	outer, current := e.loop, &loop{}
	e.loop = current
	e.enclose(at, &current.whole, func() {
		rounds(func() { e.enclose(at, &current.round, func() { e.statements(statements) }) })
	})
	e.loop = outer
	e.unreached("", statements)
}

// anyRounds lets one round stand for any number of them.
func (e *evaluator) anyRounds(at spot, when string, body func()) {
	e.doubt++
	// No round comes first, so that what the loop leaves alone is not said to need it.
	e.merge(at, []outcome{{state: &state{outer: e.state}}, e.branch(when, body)})
	e.doubt--
}

func (e *evaluator) forClause(clause *syntax.ForClause) {
	at := e.here(clause)
	iteration, overWords := clause.Loop.(*syntax.WordIter)
	if !overWords {
		e.arithmetic(clause.Loop)
		e.repeat(at, clause.Do, func(body func()) { e.anyRounds(at, anyRound, body) })
		return
	}
	name, list := iteration.Name.Value, e.variable(at, argumentsName)
	if iteration.InPos.IsValid() {
		list = e.list(iteration.Items)
	}
	items := e.possibleWords(at, list)
	// The body of a loop over nothing is still looked at, with a value that is not known.
	e.assign(at, name, value{at.unknown("${" + name + "}")})
	e.repeat(at, clause.Do, func(body func()) {
		spent := e.Budget.Spent()
		for _, item := range items {
			if e.state.ended {
				return
			}
			if e.skipsRounds(at, e.Budget.Spent()-spent) {
				e.round(at, name, value{at.gap(), at.unknown(unknownOutput)}, body)
				return
			}
			if len(items) > 1 {
				item = item.asListed()
			}
			e.round(at, name, item, body)
		}
	})
}

func (v value) asListed() value {
	last, text := len(v)-1, v.text()
	if !v[last].verbatim || v[last].script == nil || !has.AnyPrefix(text, "${HOME}/", "~/", "/", ".") && text != strings.ToUpper(text) {
		return v
	}
	marked := *v[last]
	marked.listed = true
	return append(slices.Clone(v[:last]), &marked)
}

func (e *evaluator) round(at spot, name string, item value, body func()) {
	word := item.word()
	withItem := func(v value) func() {
		return func() {
			e.assign(at, name, v)
			body()
		}
	}
	switch {
	case item[1].many || word.Text == unknownOutput:
		e.anyRounds(at, fmt.Sprintf("there is a value for `%s`", name), withItem(value{at.unknown("${"+name+"}", item.producers()...)}))
	case word.Condition != "":
		e.maybe(at, word.Condition, withItem(item[1:]))
	default:
		withItem(item[1:])()
	}
}

// possibleWords lists once each word that any variant of a list has.
func (e *evaluator) possibleWords(at spot, list value) []value {
	type identity struct {
		text string
		at   fact.Position
	}
	var items []value
	for run := range list.runs() {
		earlier := map[identity]int{}
		flats, _ := e.variants(at, run)
		for variant, flat := range flats {
			for _, field := range flat.fields() {
				key := identity{text: field.text(), at: field[1].position().Start()}
				if first, seen := earlier[key]; !seen || first == variant {
					earlier[key], items = variant, append(items, field)
				}
			}
		}
	}
	return items
}

// runs cuts a list after each choice that ends a word, so that the variants of one word do not go through all the others.
func (v value) runs() iter.Seq[value] {
	return func(yield func(value) bool) {
		start := 0
		for i := 1; i < len(v); i++ {
			if v[i-1].kind == choiceNode && v[i].startsWord() && (v[i].kind == gapNode || i+1 == len(v) || v[i+1].startsWord()) {
				if !yield(v[start:i]) {
					return
				}
				start = i
			}
		}
		yield(v[start:])
	}
}

// startsWord reports whether a node adds nothing to the word before it.
func (n *node) startsWord() bool {
	return n.kind == gapNode || n.kind == choiceNode && !slices.ContainsFunc(n.arms, func(each arm) bool {
		return len(each.value) > 0 && !each.value[0].startsWord()
	})
}

// whileClause follows a loop round by round while its test can be decided and
// its arguments are used up, as when a function parses known options.
func (e *evaluator) whileClause(clause *syntax.WhileClause) {
	at := e.here(clause)
	e.repeat(at, clause.Do, func(body func()) {
		for range maxRounds {
			result := e.statements(clause.Cond)
			if clause.Until {
				result = result.not()
			}
			if result.truth == never {
				return
			}
			before := len(e.state.value(argumentsName))
			if result.truth != always || before == 0 || !e.variable(at, argumentsName).isCounted() {
				break
			}
			if body(); e.state.ended {
				return
			}
			if len(e.state.value(argumentsName)) >= before {
				break
			}
		}
		when := anyRound
		if len(clause.Cond) == 1 && readsOptions(clause.Cond[0]) {
			when = e.worded("a flag is given", whenAsked)
		}
		e.anyRounds(at, when, body)
	})
}

// arithmetic forgets the variables that an expression changes, and runs the commands in it.
func (e *evaluator) arithmetic(expression syntax.Node) {
	if expression == nil {
		return
	}
	forget := func(operand syntax.ArithmExpr) {
		if word, ok := operand.(*syntax.Word); ok && syntax.ValidName(word.Lit()) {
			e.state.set(word.Lit(), unset)
		}
	}
	e.walk(spot{script: e.script}, expression, func(part syntax.Node) bool {
		switch part := part.(type) {
		case *syntax.CmdSubst, *syntax.ProcSubst:
			e.part(part.(syntax.WordPart), assigned, false)
			return false
		case *syntax.UnaryArithm:
			forget(part.X)
		case *syntax.BinaryArithm:
			if operator := part.Op.String(); operator[len(operator)-1] == '=' {
				forget(part.X)
			}
		}
		return true
	})
}
