package shell

import (
	"path"
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// worded marks a condition that holds only when the user asks. What runs unasked has no user to do so.
func (e *evaluator) worded(when string, holds truth) string {
	if holds < undecided && !e.Exhaustive {
		return fact.OptIn(when)
	}
	return telling(when)
}

// maxDefaults bounds the texts that a value is known to have by default.
const maxDefaults = 16

// byDefault returns the texts that a value may have in a run with no flags and no switches, or nil if they are not known.
func (v value) byDefault() []string {
	texts := []string{""}
	for _, n := range v {
		var ends []string
		if n.kind == choiceNode {
			ends = n.byDefault()
		} else if n.when == "" && (n.certainty == exact || n.preset) {
			ends = []string{n.text}
		}
		if len(ends) == 0 || len(texts)*len(ends) > maxDefaults {
			return nil
		}
		longer := make([]string, 0, len(texts)*len(ends))
		for _, text := range texts {
			for _, end := range ends {
				longer = append(longer, text+end)
			}
		}
		texts = longer
	}
	return texts
}

func (c *choice) byDefault() (texts []string) {
	isOverridden := false
	for _, each := range c.arms {
		if fact.IsOptIn(each.when) {
			continue
		}
		more := each.value.byDefault()
		if more == nil {
			// What the user's own settings may put in its place leaves a default the default.
			if _, isOverridden = each.value.fromOutside(); !isOverridden {
				return nil
			}
		}
		texts = append(texts, more...)
	}
	slices.Sort(texts)
	if texts = slices.Compact(texts); isOverridden && slices.Contains(texts, "") {
		return nil
	}
	return texts
}

// alternatives returns the words of a regular expression such as `^(true|1)$`, or nil.
func alternatives(pattern string) []string {
	list, opens := strings.CutPrefix(pattern, "^(")
	list, closes := strings.CutSuffix(list, ")$")
	if !opens || !closes || strings.ContainsAny(list, `\.[](){}*+?^$`) {
		return nil
	}
	return strings.Split(list, "|")
}

// leaning decides a test for a run with no flags and no switches. Values that
// are the same on every run say nothing here, unless only the user's settings may have changed them.
func (e *evaluator) leaning(test func(a, b string) truth, left, right value) truth {
	wanted := right.byDefault()
	if len(wanted) != 1 || left.isExact() && right.isExact() && (e.doubt == 0 || e.doubt > e.userSettings) {
		return undecided
	}
	holds := undecided
	for i, text := range left.byDefault() {
		next := test(text, wanted[0])
		if i > 0 && next != holds {
			return undecided
		}
		holds = next
	}
	return holds.byDefault()
}

// fromOutside returns the name of the variable or argument that a value is, where the script did not set it.
func (v value) fromOutside() (string, bool) {
	var name string
	isOwn := v.contains(func(n *node) bool {
		if n.certainty == unknown && len(n.producers) == 0 && n.text != unknownOutput {
			name = strings.Trim(n.text, "${}")
			return false
		}
		return strings.TrimSpace(n.text) != ""
	})
	return name, name != "" && !isOwn
}

// asksFor reports whether a value equals a text only when the user passes that flag or sets that switch.
func (e *evaluator) asksFor(v value, text string) bool {
	name, isOutside := v.fromOutside()
	text = strings.ToLower(strings.Trim(text, "* "))
	isFlag := strings.HasPrefix(text, "-") && strings.Trim(text, "-*?") != ""
	switch {
	case !isFlag:
		return has.Field(onWords, text) && (isOutside && syntax.ValidName(name) || v.isSetting())
	case isOutside:
		return true
	case v.mayHoldUnasked(text):
		return false
	case v.hasUnknown():
		// A launcher hands on the user's arguments after some of its own.
		return true
	}
	// One round of a loop stands for those that meet the later arguments.
	arguments := e.state.value(argumentsName)
	return !strings.ContainsAny(text, globCharacters) && e.handle(spot{script: e.script}, arguments.weight()) && !arguments.mayHoldUnasked(text)
}

// mayHoldUnasked reports whether the script itself, or a command's output, may put a flag in a value.
func (v value) mayHoldUnasked(flag string) bool {
	return slices.ContainsFunc(v, func(n *node) bool {
		if n.kind == choiceNode {
			return slices.ContainsFunc(n.arms, func(each arm) bool { return !fact.IsOptIn(each.when) && each.value.mayHoldUnasked(flag) })
		}
		return !fact.IsOptIn(n.when) && (len(n.producers) > 0 || n.text == unknownOutput || strings.Contains(strings.ToLower(n.text), flag))
	})
}

// onWords are what a switch is set to.
const onWords = "1 true yes y on"

// isSetting reports whether a value is nothing but what jq or yq finds in a file of settings, with no default that is on.
func (v value) isSetting() bool {
	return v.hasUnknown() && !v.contains(func(n *node) bool {
		if len(n.producers) != 1 {
			return strings.TrimSpace(n.text) != "" && n.text != "false"
		}
		words := Texts(n.producers[0].Lines[0])
		operands := slices.DeleteFunc(slices.Clone(words[1:]), func(word string) bool { return strings.HasPrefix(word, "-") })
		return !has.Field("jq yq", words[0]) || len(operands) < 2 || has.Any(strings.Join(operands, " "), "true", "!=", "length")
	})
}

// leaningOfCall decides a function such as `is_true "$X"` by what it is given.
func (e *evaluator) leaningOfCall(name string, arguments value) truth {
	operand, rest, isGiven := arguments.cutElement()
	if !isGiven || len(rest) > 0 || !has.AnySuffix(strings.ToLower(name), "true", "truthy", "enabled") || strings.Contains(name, "not") {
		return undecided
	}
	if e.asksFor(operand, "true") {
		return whenAsked
	}
	return e.leaning(func(text, _ string) truth { return truthOf(has.Field(onWords, strings.ToLower(text))) }, operand, nil)
}

var comparisons = map[syntax.BinAritOperator]string{syntax.Eql: "-eq", syntax.Neq: "-ne", syntax.Gtr: "-gt", syntax.Geq: "-ge", syntax.Lss: "-lt", syntax.Leq: "-le"}

// leaningOfSum decides `(( X ))`, `(( X > 0 ))` and what joins such tests. It runs nothing.
func (e *evaluator) leaningOfSum(sum syntax.ArithmExpr) truth {
	if !e.descend(spot{script: e.script}) {
		return undecided
	}
	defer func() { e.depth-- }()
	operator, wanted := "-ne", "0"
	switch test := sum.(type) {
	case *syntax.UnaryArithm:
		if test.Op == syntax.Not {
			return e.leaningOfSum(test.X).not()
		}
	case *syntax.BinaryArithm:
		if test.Op == syntax.AndArit {
			return e.leaningOfSum(test.X).and(e.leaningOfSum(test.Y))
		}
		if number, isWord := test.Y.(*syntax.Word); isWord {
			sum, operator, wanted = test.X, comparisons[test.Op], number.Lit()
		}
	}
	word, isWord := sum.(*syntax.Word)
	if !isWord {
		return undecided
	}
	tested := e.state.value(word.Lit())
	if variable, isVariable := word.Parts[0].(*syntax.ParamExp); isVariable && len(word.Parts) == 1 && variable.Exp == nil && variable.Repl == nil &&
		variable.Slice == nil && (variable.Index == nil || subscript(variable) == "@") {
		tested = e.scalar(word)
	}
	return e.leaning(func(text, _ string) truth { return compared(text, operator, wanted) }, tested, nil)
}

// holdsSettings recognises a sourced file that is the user's own.
func holdsSettings(file string) bool {
	name := strings.ToLower(path.Base(file))
	return has.AnySuffix(name, "rc", ".conf", ".cfg", ".env", "config", "_file}") && has.AnyPrefix(file, "${HOME}/", "~/", "/etc/", "${XDG_CONFIG_HOME}/")
}

// switchWords tell a variable that the user sets to ask for something from one that a session has anyway, such as SSH_AUTH_SOCK.
const switchWords = "ALLOW ENABLE DISABLE WITH USE NO SKIP FORCE MOUNT FORWARD SHARE EXPOSE UNSAFE INSECURE DANGEROUS DANGEROUSLY PRIVILEGED YOLO"

func isSwitchName(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "_"), func(part string) bool { return slices.Contains(strings.Fields(switchWords), part) })
}

// isFilled decides whether a value that is not known has any text.
func (e *evaluator) isFilled(v value) truth {
	if name, isOutside := v.fromOutside(); isOutside && isSwitchName(name) {
		return whenAsked
	}
	return e.leaning(func(text, _ string) truth { return truthOf(text != "") }, v, nil)
}

// readsOptions recognises `while getopts`, whose body runs only for a flag.
func readsOptions(test *syntax.Stmt) bool {
	call, isCall := test.Cmd.(*syntax.CallExpr)
	return isCall && len(call.Args) > 0 && call.Args[0].Lit() == "getopts"
}

// conditionOf returns what a piece adds to the condition of its word. A word that only ends otherwise on request is there anyway.
func (n *node) conditionOf(before value) string {
	if last := len(before) - 1; last >= 0 && !strings.HasSuffix(before[last].text, "=") {
		return fact.WithoutOptIn(n.when)
	}
	return n.when
}

// statusOf decides a command that is `true` or `false`.
func statusOf(program, _ string) truth {
	if program != "true" && program != "false" {
		return undecided
	}
	return truthOf(program == "true")
}

// keptByDefault takes the mark from the arms that leave a variable as it was, unless only they do.
// A flag that sets something else is not what gives the variable its value.
func keptByDefault(arms []arm, isKept func(arm int) bool) {
	var keeps, changes bool
	kept := 0
	for j, each := range arms {
		if isKept(j) {
			kept++
		}
		if !fact.IsOptIn(each.when) {
			keeps, changes = keeps || isKept(j), changes || !isKept(j)
		}
	}
	if changes && !keeps {
		return
	}
	for j := range arms {
		switch {
		case isKept(j) && kept > 1:
			arms[j].when = "" // Several ways lead to it, so it needs the condition of none.
		case isKept(j):
			arms[j].when = fact.WithoutOptIn(arms[j].when)
		}
	}
}
