package shell

import (
	"slices"
	"strconv"
	"strings"

	"mvdan.cc/sh/v3/syntax"
)

// A truth says how surely a test holds.
type truth int8

const (
	never truth = iota - 2
	// whenAsked holds only with a flag or a variable that is off by default.
	whenAsked
	undecided
	unlessAsked
	always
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

func (t truth) not() truth            { return -t }
func (t truth) and(other truth) truth { return min(t, other) }
func (t truth) or(other truth) truth  { return max(t, other) }

// byDefault weakens a truth to one that the user can change.
func (t truth) byDefault() truth { return min(max(t, whenAsked), unlessAsked) }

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
		return e.bracketTestOfChoices(arguments)
	}
	fields := arguments.fields()
	for i := range fields {
		fields[i] = fields[i][1:]
	}
	return e.operands(fields)
}

// operands decides the words of such a test.
func (e *evaluator) operands(words []value) truth {
	is := func(text string) func(value) bool {
		return func(word value) bool { return word.isFlat() && word.text() == text }
	}
	if last := len(words) - 1; last >= 0 && is("]")(words[last]) {
		words = words[:last]
	}
	const longestTest = 16
	switch or, and := slices.IndexFunc(words, is("-o")), slices.IndexFunc(words, is("-a")); {
	case len(words) > longestTest || slices.ContainsFunc(words, is("(")):
	case len(words) == 3 && words[1].isFlat() && or < 0 && and < 0 && !is("!")(words[0]):
		return e.binaryTest(words[0], words[1].text(), words[2])
	case len(words) > 3 && or > 0:
		return e.operands(words[:or]).or(e.operands(words[or+1:]))
	case len(words) > 3 && and > 0:
		return e.operands(words[:and]).and(e.operands(words[and+1:]))
	case len(words) > 1 && is("!")(words[0]):
		return e.operands(words[1:]).not()
	case len(words) == 2 && words[0].isFlat():
		return e.unaryTest(words[0].text(), words[1])
	case len(words) == 1:
		return e.unaryTest("-n", words[0])
	}
	return undecided
}

// bracketTestOfChoices takes each word as written for one operand.
func (e *evaluator) bracketTestOfChoices(arguments value) truth {
	var words []value
	for _, n := range arguments {
		switch {
		case n.kind == gapNode:
			words = append(words, nil)
		case len(words) == 0 || (value{n}).contains(func(n *node) bool { return n.kind == gapNode || n.many }):
			return undecided
		default:
			words[len(words)-1] = append(words[len(words)-1], n)
		}
	}
	return e.operands(words).byDefault()
}

func (e *evaluator) unaryTest(operator string, operand value) truth {
	if operator == "-z" {
		return e.unaryTest("-n", operand).not()
	}
	if operator != "-n" {
		return undecided
	}
	if text, known := e.known(operand); known {
		return truthOf(text != "")
	}
	return e.isFilled(operand)
}

func (e *evaluator) binaryTest(left value, operator string, right value) truth {
	if operator == "!=" {
		return e.binaryTest(left, "=", right).not()
	}
	if operator == "=~" && right.isExact() && alternatives(right.text()) != nil {
		holds := never
		for _, word := range alternatives(right.text()) {
			holds = holds.or(e.binaryTest(left, "=", value{spot{}.literal(word)}))
		}
		return holds
	}
	a, knownA := e.known(left)
	b, knownB := e.known(right)
	switch {
	case knownA && knownB:
		return compared(a, operator, b)
	case (operator == "=" || operator == "==") && e.waitsForTilde(left, right):
		return never
	case right.isExact() && e.asksFor(left, right.text()) && slices.Contains([]string{"=", "==", "-eq"}, operator):
		return whenAsked
	}
	return e.leaning(func(a, b string) truth { return compared(a, operator, b) }, left, right)
}

func compared(a, operator, b string) truth {
	if operator == "=" || operator == "==" {
		return truthOf(a == b)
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
	wanted := e.scalar(pattern)
	glob, knownGlob := e.known(wanted)
	if pattern != nil && pattern.Lit() == "*" {
		return always
	}
	// One subject may meet many patterns.
	e.handle(spot{script: e.script}, subject.weight())
	if e.waitsForTilde(subject, wanted) {
		return never
	}
	if glob == "/*" || glob == "~*" || glob == "~/*" || glob == "~" {
		if anchored := e.startsAs(subject, glob[:1]); anchored != undecided {
			return anchored
		}
	}
	if text, known := e.known(subject); known && knownGlob {
		return e.matchesGlob(text, glob, pattern)
	}
	if wanted.isExact() && e.asksFor(subject, wanted.text()) {
		return whenAsked
	}
	return e.leaning(func(text, glob string) truth { return e.matchesGlob(text, glob, pattern) }, subject, wanted)
}

func (e *evaluator) matchesGlob(text, glob string, pattern *syntax.Word) truth {
	if !strings.ContainsAny(glob, globCharacters) {
		return truthOf(text == glob)
	}
	if matcher := e.compileGlob(glob, text, "^", "$", false); matcher != nil && pattern.Lit() != "" {
		return truthOf(matcher.MatchString(text))
	}
	return undecided
}

// waitsForTilde recognises the test of a helper that expands one, which does not show that anyone gives the home as a path.
func (e *evaluator) waitsForTilde(path, wanted value) bool {
	return !e.Exhaustive && wanted.isExact() && wanted.text() == "~" && path.hasUnknown() &&
		!path.contains(func(n *node) bool { return strings.HasPrefix(n.text, "~") })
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
