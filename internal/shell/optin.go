package shell

import (
	"slices"
	"strings"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// worded marks a condition that holds only when the user asks. What runs unasked has no user to do so.
func (e *evaluator) worded(when string, holds truth) string {
	if holds < undecided && !e.Exhaustive {
		return fact.OptIn(when)
	}
	return when
}

// byDefault returns a value's text in a run with no flags and no switches, if it has only one.
func (v value) byDefault() (string, bool) {
	var text strings.Builder
	for _, n := range v {
		part, isKnown := n.text, n.when == "" && (n.certainty == exact || n.preset)
		if n.kind == choiceNode {
			part, isKnown = n.byDefault()
		}
		if !isKnown {
			return "", false
		}
		text.WriteString(part)
	}
	return text.String(), true
}

func (c *choice) byDefault() (text string, isKnown bool) {
	isOverridden := false
	for _, each := range c.arms {
		if fact.IsOptIn(each.when) {
			continue
		}
		// What the user's own settings may put in its place leaves a default the default.
		if _, isOutside := each.value.fromOutside(); isOutside {
			isOverridden = true
			continue
		}
		other, isPlain := each.value.byDefault()
		if !isPlain || isKnown && other != text {
			return "", false
		}
		text, isKnown = other, true
	}
	return text, isKnown && (text != "" || !isOverridden)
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
// are the same on every run say nothing here: only doubt left their test open.
func leaning(test func(a, b string) truth, left, right value) truth {
	a, knownA := left.byDefault()
	b, knownB := right.byDefault()
	if !knownA || !knownB || left.isExact() && right.isExact() {
		return undecided
	}
	return test(a, b).byDefault()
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
func (v value) asksFor(text string) bool {
	name, isOutside := v.fromOutside()
	text = strings.ToLower(strings.Trim(text, "* "))
	isFlag := strings.HasPrefix(text, "-") && strings.Trim(text, "-*?") != ""
	return isOutside && (isFlag || syntax.ValidName(name) && slices.Contains([]string{"1", "true", "yes", "y", "on"}, text))
}

// switchWords tell a variable that the user sets to ask for something from one that a session has anyway, such as SSH_AUTH_SOCK.
const switchWords = "ALLOW ENABLE DISABLE WITH USE NO SKIP FORCE MOUNT FORWARD SHARE EXPOSE UNSAFE INSECURE DANGEROUS DANGEROUSLY PRIVILEGED YOLO"

func isSwitchName(name string) bool {
	return slices.ContainsFunc(strings.Split(name, "_"), func(part string) bool { return slices.Contains(strings.Fields(switchWords), part) })
}

// isFilled decides whether a value that is not known has any text.
func (v value) isFilled() truth {
	if name, isOutside := v.fromOutside(); isOutside && isSwitchName(name) {
		return whenAsked
	}
	return leaning(func(text, _ string) truth { return truthOf(text != "") }, v, nil)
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
	for j, each := range arms {
		if !fact.IsOptIn(each.when) {
			keeps, changes = keeps || isKept(j), changes || !isKept(j)
		}
	}
	if changes && !keeps {
		return
	}
	for j := range arms {
		if isKept(j) {
			arms[j].when = fact.WithoutOptIn(arms[j].when)
		}
	}
}
