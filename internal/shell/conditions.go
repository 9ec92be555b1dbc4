package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

type truth uint8

const (
	undecided truth = iota
	always
	never
)

// A verdict is what is known of a command's exit status.
type verdict struct {
	truth truth
	// isTest marks a command that is run for its status.
	isTest bool
}

func (v verdict) not() verdict { return verdict{truth: v.truth.not(), isTest: true} }

func truthOf(holds bool) truth {
	if holds {
		return always
	}
	return never
}

func (t truth) not() truth {
	if t == undecided {
		return t
	}
	return truthOf(t == never)
}

func (t truth) and(other truth) truth {
	switch {
	case t == never || other == never:
		return never
	case t == always && other == always:
		return always
	}
	return undecided
}

func (t truth) or(other truth) truth { return t.not().and(other.not()).not() }

// known returns the text of a value that a test may be decided on.
func (e *evaluator) known(v value) (string, bool) {
	if e.doubt > 0 || !v.isExact() {
		return "", false
	}
	return v.text(), true
}

// test decides a [[ ]] expression.
func (e *evaluator) test(expression syntax.TestExpr) truth {
	if !e.descend(spot{script: e.script}) {
		return undecided
	}
	defer func() { e.depth-- }()
	switch test := expression.(type) {
	case *syntax.Word:
		return e.unaryTest("-n", e.scalar(test))
	case *syntax.ParenTest:
		return e.test(test.X)
	case *syntax.UnaryTest:
		if operand, ok := test.X.(*syntax.Word); ok && test.Op != syntax.TsNot {
			return e.unaryTest(test.Op.String(), e.scalar(operand))
		}
		return e.test(test.X).not()
	case *syntax.BinaryTest:
		left, _ := test.X.(*syntax.Word)
		right, _ := test.Y.(*syntax.Word)
		switch operator := test.Op.String(); operator {
		case "&&":
			return e.test(test.X).and(e.test(test.Y))
		case "||":
			return e.test(test.X).or(e.test(test.Y))
		case "=", "==":
			return e.matches(e.scalar(left), right)
		case "!=":
			return e.matches(e.scalar(left), right).not()
		default:
			return e.binaryTest(e.scalar(left), operator, e.scalar(right))
		}
	}
	return undecided
}

// bracketTest decides the arguments of `[` or `test`.
func (e *evaluator) bracketTest(arguments value) truth {
	if !arguments.isFlat() {
		return undecided
	}
	fields := arguments.fields()
	if last := len(fields) - 1; last >= 0 && fields[last].text() == "]" {
		fields = fields[:last]
	}
	switch len(fields) {
	case 2:
		return e.unaryTest(fields[0].text(), fields[1])
	case 3:
		return e.binaryTest(fields[0], fields[1].text(), fields[2])
	}
	return undecided
}

func (e *evaluator) unaryTest(operator string, operand value) truth {
	text, known := e.known(operand)
	if !known || operator != "-n" && operator != "-z" {
		return undecided
	}
	return truthOf((text == "") == (operator == "-z"))
}

func (e *evaluator) binaryTest(left value, operator string, right value) truth {
	a, knownA := e.known(left)
	b, knownB := e.known(right)
	if !knownA || !knownB {
		return undecided
	}
	if operator == "=" || operator == "==" || operator == "!=" {
		return truthOf((a == b) == (operator != "!="))
	}
	x, errA := strconv.Atoi(a)
	y, errB := strconv.Atoi(b)
	comparison := slices.Index([]string{"-eq", "-ne", "-lt", "-le", "-gt", "-ge"}, operator)
	if errA != nil || errB != nil || comparison < 0 {
		return undecided
	}
	return truthOf([]bool{x == y, x != y, x < y, x <= y, x > y, x >= y}[comparison])
}

func (e *evaluator) matches(subject value, pattern *syntax.Word) truth {
	glob, knownGlob := e.known(e.scalar(pattern))
	if pattern != nil && pattern.Lit() == "*" {
		return always
	}
	// One subject may meet many patterns.
	e.handle(spot{script: e.script}, subject.weight())
	if glob == "/*" || glob == "~*" || glob == "~/*" || glob == "~" {
		if anchored := e.startsAs(subject, glob[:1]); anchored != undecided {
			return anchored
		}
	}
	text, known := e.known(subject)
	if !known || !knownGlob {
		return undecided
	}
	if !strings.ContainsAny(glob, globCharacters) {
		return truthOf(text == glob)
	}
	if matcher := e.compileGlob(glob, text, "^", "$", false); matcher != nil && pattern.Lit() != "" {
		return truthOf(matcher.MatchString(text))
	}
	return undecided
}

// startsAs decides whether a path starts with "/" or "~". An unknown is taken
// for an absolute path, since making it one would leave it just as unknown.
func (e *evaluator) startsAs(path value, anchor string) truth {
	flats, _ := e.variants(spot{script: e.script}, path)
	matching := 0
	for _, flat := range flats {
		if text := flat.text(); strings.HasPrefix(text, anchor) || anchor == "/" && strings.HasPrefix(text, "$") {
			matching++
		}
	}
	switch {
	case matching == 0:
		return never
	case matching == len(flats) && anchor == "/":
		return always
	}
	return undecided
}
