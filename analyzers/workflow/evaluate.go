package workflow

import (
	"encoding/json"
	"regexp"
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
	// isList may be set although the items are unknown.
	isList bool
	// isFenced marks a stranger's name between separators, which matches only a whole name.
	isFenced bool
	mayBeBot bool
}

func list(items []string) outcome {
	return outcome{known: true, truthy: true, isList: true, items: items}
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

// withEach returns the situation once for each value of a reference. Of too many, it may have any.
func (s situation) withEach(name string, values []string) []situation {
	if len(values) > maxActivities {
		return []situation{s}
	}
	var all []situation
	for _, value := range values {
		all = append(all, func(reference string) outcome {
			if reference == name {
				return known(value)
			}
			return s(reference)
		})
	}
	return all
}

func (s situation) evaluate(e *expression) outcome {
	switch {
	case e.kind == stringLiteral:
		return known(e.text)
	case e.kind == reference && (e.text == "true" || e.text == "false"):
		return boolean(e.text == "true")
	case e.kind == reference && (e.text == "null" || e.text == "0"):
		return falsy
	case e.kind == reference:
		value := s(e.text)
		value.isList = value.isList || strings.Contains(e.text, ".*")
		return value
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
	var items []string
	switch {
	case name == "!" && operand.known:
		return boolean(!operand.truthy)
	case name == "fromjson" && json.Unmarshal([]byte(operand.text), &items) == nil:
		return list(items)
	}
	return outcome{isList: name == "fromjson"}
}

func binary(name string, left, right outcome) outcome {
	switch {
	case name == "&&" && left.isFalse(), name == "||" && left.truthy:
		return left
	case left.known && (name == "&&" || name == "||"):
		return right
	case name == "&&" && right.isFalse():
		return falsy
	case left.text == stranger || right.text == stranger:
		return aboutStranger(name, left, right)
	case !left.known || !right.known:
		return outcome{}
	}
	return compare(name, left, right)
}

// aboutStranger decides only what holds whichever name a stranger registers.
func aboutStranger(name string, left, right outcome) outcome {
	isBot := left.mayBeBot && right.text == dependabot || right.mayBeBot && (left.text == dependabot || slices.Contains(left.items, dependabot))
	switch {
	case isBot || left.text == right.text:
	case name == "==", name == "!=":
		return boolean(name == "!=")
	case name == "format" && left.known:
		before, after, _ := strings.Cut(left.text, "{0}")
		if before != "" && after != "" && !isNameByte(before[len(before)-1]) && !isNameByte(after[0]) {
			return outcome{known: true, truthy: true, text: stranger, isFenced: true}
		}
	// No list of names, wherever it is kept, holds a stranger's.
	case name == "contains" && right.text == stranger && (left.isList || right.isFenced),
		// A fork's full name starts with its whole owner.
		name == "startswith" && left.text == stranger && strings.Contains(right.text, "/"):
		return boolean(false)
	}
	return outcome{}
}

const dependabot = "dependabot[bot]"

func compare(name string, left, right outcome) outcome {
	equal := left.text == right.text || !left.truthy && !right.truthy
	switch name {
	case "==":
		return boolean(equal)
	case "!=":
		return boolean(!equal)
	case "=~", "!~":
		if pattern, err := regexp.Compile("(?i)" + strings.Trim(right.text, "/")); err == nil {
			return boolean(pattern.MatchString(left.text) == (name == "=~"))
		}
	case "startswith":
		return boolean(strings.HasPrefix(left.text, right.text))
	case "endswith":
		return boolean(strings.HasSuffix(left.text, right.text))
	case "contains":
		return boolean(slices.Contains(left.items, right.text) || !left.isList && strings.Contains(left.text, right.text))
	}
	return outcome{}
}
