package workflow

import (
	"encoding/json"
	"slices"
	"strconv"
	"strings"
)

// An outcome is what is known of an expression's value. Texts are lower case, as comparison ignores case.
type outcome struct {
	known  bool
	truthy bool
	text   string
	items  []string
	isList bool
}

func known(text string) outcome {
	return outcome{known: true, truthy: text != "", text: strings.ToLower(text)}
}

func boolean(truth bool) outcome {
	return outcome{known: true, truthy: truth, text: strconv.FormatBool(truth)}
}

// falsy is a value that is false, null or empty, when it is not known which.
var falsy = outcome{known: true}

func (o outcome) isFalse() bool { return o.known && !o.truthy }

// A situation gives the value of each reference, as far as it is known.
type situation func(reference string) outcome

func (s situation) evaluate(e *expression) outcome {
	switch {
	case e.kind == stringLiteral:
		return known(e.text)
	case e.kind == reference && (e.text == "true" || e.text == "false"):
		return boolean(e.text == "true")
	case e.kind == reference && (e.text == "null" || e.text == "0"):
		return falsy
	case e.kind == reference:
		return s(e.text)
	}
	switch len(e.operands) {
	case 1:
		return unary(e.text, s.evaluate(e.operands[0]))
	case 2:
		return binary(e.text, s.evaluate(e.operands[0]), s.evaluate(e.operands[1]))
	}
	return outcome{}
}

func unary(name string, operand outcome) outcome {
	switch {
	case !operand.known:
	case name == "!":
		return boolean(!operand.truthy)
	case name == "fromjson":
		var items []string
		if json.Unmarshal([]byte(operand.text), &items) == nil {
			return outcome{known: true, truthy: true, isList: true, items: items}
		}
	}
	return outcome{}
}

func binary(name string, left, right outcome) outcome {
	switch {
	case name == "&&" && left.isFalse(), name == "||" && left.truthy:
		return left
	case left.known && (name == "&&" || name == "||"):
		return right
	case name == "&&" && right.isFalse():
		return falsy
	case !left.known && right.text == stranger && (name == "contains" || name == "=="),
		!right.known && left.text == stranger && name == "==":
		// No list of names, wherever it is kept, holds a stranger's.
		return boolean(false)
	case !left.known || !right.known:
		return outcome{}
	}
	return compare(name, left, right)
}

func compare(name string, left, right outcome) outcome {
	equal := left.text == right.text || !left.truthy && !right.truthy
	switch name {
	case "==":
		return boolean(equal)
	case "!=":
		return boolean(!equal)
	case "startswith":
		return boolean(strings.HasPrefix(left.text, right.text))
	case "endswith":
		return boolean(strings.HasSuffix(left.text, right.text))
	case "contains":
		return boolean(slices.Contains(left.items, right.text) || !left.isList && strings.Contains(left.text, right.text))
	}
	return outcome{}
}
