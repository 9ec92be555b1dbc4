package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// assign sets a variable. A command's output takes the variable's name, which reads better than "$(...)".
func (e *evaluator) assign(at spot, name string, v value) {
	if len(v) > 0 && v[len(v)-1] == emptyString {
		v = v[:len(v)-1]
	}
	if len(v) == 1 && v[0].text == unknownOutput {
		v = v.amend(func(n *node) { n.text = "${" + name + "}" })
	}
	e.state.set(e.referent(name), e.bounded(at, v))
}

// assignment evaluates NAME=value in any of its forms, and lists what the variable may get.
func (e *evaluator) assignment(written *syntax.Assign, exported bool) []Assignment {
	at, name := e.here(written), written.Name.Value
	v := e.scalar(written.Value)
	e.arithmetic(written.Index)
	switch {
	case written.Array != nil:
		v = e.atCaller(written.Array, e.array(written.Array))
	case written.Index != nil:
		if replacesValue(e.variable(at, name), v) {
			return nil
		}
		v = append(value{at.gap()}, v...)
	}
	if written.Append || written.Index != nil {
		v = slices.Concat(e.state.value(e.referent(name)), v)
	}
	e.assign(at, name, v)
	if e.HideSecrets && secret.IsCredentialName(name) && v.isExact() {
		if _, isSecret := secret.Assess(name, v.text()); isSecret {
			e.assign(at, name, value{at.unknown(unknownOutput)})
		}
	}
	if written.Index != nil || !v.hasText() {
		return nil
	}
	return e.assignments(at, name, v.joined(), exported)
}

// replacesValue reports whether NAME[i]=v changes the value of a flag. Other
// such assignments are read as appending, which here would add a stray operand.
func replacesValue(list, v value) bool {
	isFlag := func(field value) bool { return strings.HasPrefix(field.text(), "-") }
	fields := list.fields()
	return slices.ContainsFunc(fields, isFlag) && !isFlag(v) && !isFlag(fields[len(fields)-1])
}

func (e *evaluator) assignments(at spot, name string, v value, exported bool) []Assignment {
	// A variable that stays in the script is of interest only for text that is written into it.
	if !exported && (!v.isFlat() || !v.contains(func(n *node) bool { return n.certainty != unknown && n.text != "" })) {
		return nil
	}
	flats, _ := e.variants(at, v)
	all := make([]Assignment, len(flats))
	for i, flat := range flats {
		all[i] = Assignment{Name: name, Value: flat.wordAt(at), Exported: exported}
		all[i].Value.At = at.position()
	}
	return all
}

func (e *evaluator) array(array *syntax.ArrayExpr) value {
	var words []*syntax.Word
	for _, element := range array.Elems {
		if e.arithmetic(element.Index); element.Value != nil {
			words = append(words, element.Value)
		}
	}
	return e.list(words)
}

// declare evaluates export, local, declare and their kin.
func (e *evaluator) declare(clause *syntax.DeclClause) {
	variant, options := clause.Variant.Value, ""
	var assignments []Assignment
	for _, argument := range clause.Args {
		if argument.Name == nil {
			if text := e.scalar(argument.Value).text(); strings.HasPrefix(text, "-") {
				options = withLetters(options, text)
			}
			continue
		}
		if strings.ContainsAny(options, "fFp") {
			e.arithmetic(argument)
			continue
		}
		at, name := e.here(argument), argument.Name.Value
		exported := variant == "export" || strings.Contains(options, "x")
		if variant != "export" && variant != "readonly" && !strings.Contains(options, "g") {
			e.makeLocal(name)
		}
		if argument.Naked {
			e.arithmetic(argument.Index)
		}
		switch {
		case strings.Contains(options, "n") && variant != "export" && argument.Index == nil && argument.Array == nil:
			e.hasReferences = true
			e.makeLocal(referencePrefix + name)
			if target := e.scalar(argument.Value); syntax.ValidName(target.text()) {
				e.state.set(referencePrefix+name, value{at.literal(e.referent(target.text()))})
			}
		case !argument.Naked:
			assignments = append(assignments, e.assignment(argument, exported)...)
		case exported:
			assignments = append(assignments, e.assignments(at, name, e.variable(at, name), true)...)
		case variant == "local" || strings.ContainsAny(options, "aA"):
			e.state.set(name, nil)
		}
	}
	if at := e.here(clause); !slices.ContainsFunc(clause.Args, func(argument *syntax.Assign) bool { return argument.Name != nil }) {
		// Without names it prints the variables.
		e.execute(at, value{at.gap(), at.literal(variant)}, nil)
	}
	e.emitAssignments(assignments)
}

// withLetters adds to a set of letters.
func withLetters(set, more string) string {
	for i := range len(more) {
		if strings.IndexByte(set, more[i]) < 0 {
			set += more[i : i+1]
		}
	}
	return set
}

func (e *evaluator) emitAssignments(assignments []Assignment) {
	if len(assignments) > 0 {
		e.commands = append(e.commands, &Command{Assignments: assignments, Condition: e.condition})
	}
}
