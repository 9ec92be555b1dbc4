package shell

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"mvdan.cc/sh/v3/syntax"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const (
	holdsSuffix = " holds"
	failsSuffix = " fails"
	// MaxQuoted is the length past which a test is cut short.
	MaxQuoted = 60

	noEarlierBranch = "no earlier branch is taken"
)

// holds words the condition that a statement succeeds.
func (e *evaluator) holds(test *syntax.Stmt) string {
	if test.Cmd == nil {
		return e.quote(test, test) + holdsSuffix
	}
	if test.Negated {
		return e.quote(test.Cmd, test.Cmd) + failsSuffix
	}
	return e.quote(test.Cmd, test.Cmd) + holdsSuffix
}

// lacksItem matches the tests by which a script adds something unless it is there already, and so has it either way.
var lacksItem = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^`(\\w*in_array \"\\$|\\[+ -n \"\\$\\{\\w*(?i:seen)\\[)[^`]*`" + failsSuffix + "$")
})

// telling leaves out a condition that says nothing of what a command is given.
func telling(when string) string {
	if strings.HasSuffix(when, failsSuffix) && lacksItem().MatchString(when) {
		return ""
	}
	return when
}

func negate(when string) string {
	if fact.IsOptIn(when) && strings.Contains(when, holdsSuffix+" and ") {
		return noEarlierBranch
	}
	when = fact.WithoutOptIn(when)
	if test, ok := strings.CutSuffix(when, holdsSuffix); ok {
		return test + failsSuffix
	}
	if test, ok := strings.CutSuffix(when, failsSuffix); ok {
		return test + holdsSuffix
	}
	return noEarlierBranch
}

func (e *evaluator) matchesOneOf(subject *syntax.Word, item *syntax.CaseItem) string {
	if len(item.Patterns) == 0 || item.Patterns[0].Lit() == "*" {
		return e.matchesNone(subject)
	}
	return fmt.Sprintf("%s is %s", e.quote(subject, subject), e.quote(item.Patterns[0], item.Patterns[len(item.Patterns)-1]))
}

func (e *evaluator) matchesNone(subject *syntax.Word) string {
	return e.quote(subject, subject) + " matches no other case"
}

// quote shows the script from one node to another on a line. It cuts between words, so that a secret stays whole for redaction.
func (e *evaluator) quote(first, last syntax.Node) string {
	text := e.script.text
	end := min(int(last.End().Offset()), len(text))
	start := min(int(first.Pos().Offset()), end)
	return quoted(text[start:end])
}

// Worded is the condition that a test, written in any language, holds or fails.
func Worded(test string, holds bool) string {
	if holds {
		return quoted(test) + holdsSuffix
	}
	return quoted(test) + failsSuffix
}

func quoted(text string) string {
	shown := ""
	for word := range strings.FieldsSeq(text[:min(len(text), 8*MaxQuoted)]) {
		if len(shown)+len(word) > MaxQuoted {
			shown += " …"
			break
		}
		if word != `\` {
			shown += " " + word
		}
	}
	return "`" + strings.ReplaceAll(strings.TrimSpace(shown), "`", "'") + "`"
}
