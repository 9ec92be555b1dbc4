package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// referent follows a name reference.
func (e *evaluator) referent(name string) string {
	if !e.hasReferences {
		return name
	}
	if target := e.state.value(referencePrefix + name).text(); target != "" {
		return target
	}
	return name
}

// variable returns what a name holds. One that the script never set stays "${NAME}".
func (e *evaluator) variable(at spot, name string) value {
	if index, isNumber := natural(name); isNumber && index > 0 {
		return e.element(at, e.variable(at, argumentsName), index-1, name)
	}
	switch {
	case name == "*":
		name = argumentsName
	case name == "#":
		return e.count(at, e.variable(at, argumentsName))
	case name == "BASH_SOURCE" && e.script.File != "":
		return value{ambient(e.script.location())}
	}
	if v, found := e.state.get(e.referent(name)); found {
		// Even to count or index a value is to go through it.
		e.handle(at, v.weight()/4)
		return v
	}
	return value{{text: "${" + name + "}", certainty: unknown}}
}

// natural reads a number without a sign. It spares making an error for each name that is none.
func natural(text string) (int, bool) {
	if text == "" || text[0] < '0' || text[0] > '9' {
		return 0, false
	}
	number, err := strconv.Atoi(text)
	return number, err == nil
}

// isCounted reports whether a list always has the same number of words.
func (v value) isCounted() bool {
	return v.isFlat() && !v.contains(func(n *node) bool { return n.many || n.split && n.certainty == unknown || n.when != "" })
}

func (e *evaluator) count(at spot, list value) value {
	switch {
	case !e.handle(at, list.weight()):
	case list.isCounted():
		return value{at.literal(strconv.Itoa(len(list.fields())))}
	case slices.Equal(list.byDefault(), []string{""}):
		return value{{spot: at, text: "0", certainty: assumed, preset: true}}
	}
	return value{at.unknown("${#}")}
}

func subscript(expansion *syntax.ParamExp) string {
	if word, ok := expansion.Index.(*syntax.Word); ok {
		return word.Lit()
	}
	return ""
}

// isListExpansion reports whether a part is "$@" or "${name[@]}", which give no word when they are empty.
func isListExpansion(part syntax.WordPart) bool {
	expansion, ok := part.(*syntax.ParamExp)
	return ok && expansion.Param != nil && !expansion.Length && (expansion.Param.Value == "@" || subscript(expansion) == "@")
}

func (e *evaluator) parameter(expansion *syntax.ParamExp, context quoting) value {
	at := e.here(expansion)
	if expansion.Param == nil {
		e.arithmetic(expansion)
		return value{at.unknown(unknownOutput)}
	}
	name := expansion.Param.Value
	v := e.selected(at, expansion)
	switch {
	case expansion.Length && subscript(expansion) == "@":
		return e.count(at, v)
	case expansion.Excl && expansion.Index == nil && v.isFlat() && syntax.ValidName(v.text()):
		name = v.text()
		v = e.variable(at, name)
	case expansion.Length || expansion.Excl:
		e.arithmetic(expansion)
		return value{at.unknown("${" + name + "}")}
	}
	switch {
	case expansion.Slice != nil:
		return e.sliced(at, expansion, v)
	case expansion.Repl != nil:
		return e.replaced(at, name, expansion.Repl, v)
	case expansion.Exp != nil:
		return e.operated(at, name, expansion.Exp, v, context)
	}
	return v
}

// selected applies a subscript.
func (e *evaluator) selected(at spot, expansion *syntax.ParamExp) value {
	name, index := expansion.Param.Value, subscript(expansion)
	e.arithmetic(expansion.Index)
	v := e.variable(at, name)
	number, isNumber := natural(index)
	isArray := v.contains(func(n *node) bool { return n.kind == gapNode })
	switch {
	case name == "*" || index == "*":
		return v.joined()
	case name == "@" || index == "@" || !isArray:
		return v
	case expansion.Index == nil || isNumber:
		return e.element(at, v, number, name)
	}
	if v.weight() > maxPlainChoice/2 && v.contains(func(n *node) bool { return strings.HasPrefix(n.text, "-") }) {
		// Any word of a long list of flags is no better known than an unknown.
		return value{at.unknown("${" + name + "}")}
	}
	var elements []value
	for _, item := range e.possibleWords(at, v) {
		elements = append(elements, item[1:].amend(func(n *node) { n.when = fact.Nested("that entry of `"+name+"` is chosen", n.when) }))
	}
	return e.oneOf(elements)
}

func (e *evaluator) sliced(at spot, expansion *syntax.ParamExp, v value) value {
	e.arithmetic(expansion.Slice.Offset)
	e.arithmetic(expansion.Slice.Length)
	if word, ok := expansion.Slice.Offset.(*syntax.Word); ok && isListExpansion(expansion) && expansion.Slice.Length == nil {
		if offset, isNumber := natural(word.Lit()); isNumber {
			if expansion.Param.Value == "@" {
				offset--
			}
			return e.drop(at, v, offset)
		}
	}
	return value{at.unknown("${"+expansion.Param.Value+"}", v.producers()...)}
}

func (e *evaluator) operated(at spot, name string, operation *syntax.Expansion, v value, context quoting) value {
	var operand value
	if operation.Word != nil {
		operand = e.parts(operation.Word.Parts, min(max(context, assigned), doubleQuoted))
	}
	switch operation.Op {
	case syntax.DefaultUnset, syntax.DefaultUnsetOrNull:
		return e.orDefault(name, v, operand)
	case syntax.AssignUnset, syntax.AssignUnsetOrNull:
		v = e.orDefault(name, v, operand)
		e.assign(at, name, v)
	case syntax.AlternateUnset, syntax.AlternateUnsetOrNull:
		if !v.hasText() {
			return nil
		}
		if v.isExact() || slices.Equal(v, operand) {
			return operand
		}
		e.forks++
		return value{newChoice(e.forks, []arm{{when: e.worded("`"+name+"` is set", e.isFilled(v)), value: operand}, {}})}
	case syntax.RemSmallPrefix, syntax.RemLargePrefix, syntax.RemSmallSuffix, syntax.RemLargeSuffix:
		return e.edited(at, name, v, operand, func(text, glob string) string { return e.trim(text, glob, operation.Op) })
	case syntax.LowerAll:
		return e.edited(at, name, v, nil, func(text, _ string) string { return strings.ToLower(text) })
	case syntax.UpperAll:
		return e.edited(at, name, v, nil, func(text, _ string) string { return strings.ToUpper(text) })
	}
	return v
}

// orDefault takes a default for what the caller may override, since the
// default is what the script chose. A credential is taken to be supplied.
func (e *evaluator) orDefault(name string, v, fallback value) value {
	fromOutside := len(v) == 1 && v[0].certainty == unknown && len(v[0].producers) == 0
	switch {
	case !v.hasText():
		return fallback
	case !fallback.hasText() || fromOutside && secret.IsCredentialName(name):
		return v
	case fromOutside:
		isVariable := syntax.ValidName(strings.Trim(v[0].text, "${}"))
		return fallback.amend(func(n *node) {
			n.certainty, n.preset = max(n.certainty, assumed), isVariable && (n.certainty == exact || n.preset)
		})
	case slices.ContainsFunc(v, func(n *node) bool { return n.text != "" }):
		return v
	}
	e.forks++
	return value{newChoice(e.forks, []arm{{value: v}, {when: "`" + name + "` is empty", value: fallback}})}
}
