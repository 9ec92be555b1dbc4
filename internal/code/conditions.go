package code

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A Condition says when something happens.
type Condition struct {
	// Test is the source of what is tested, and Fails says that it must not hold.
	Test  string
	Fails bool
	// IsUnusual marks a condition that does not hold while every default stands.
	IsUnusual bool
	// around is the nearest test of a switch that this one lies within.
	around *Condition
}

// String completes "only when ...", and is "" for nil.
func (c *Condition) String() string {
	switch {
	case c == nil:
		return ""
	case c.IsUnusual:
		return fact.OptIn(shell.Worded(c.Test, !c.Fails))
	case c.around != nil:
		return shell.Worded(c.Test, !c.Fails) + " and " + c.around.String()
	}
	return shell.Worded(c.Test, !c.Fails)
}

// within words a condition that lies in another. The inner one speaks for both, unless the user may decide the outer.
func (c *Condition) within(outer *Condition) *Condition {
	switch {
	case c == nil || c.IsUnusual:
		return cmp.Or(c, outer)
	case outer.IsUnusual:
		return outer
	case c.around != nil || c.Test == outer.Test:
		return c
	case outer.around != nil:
		return c.within(outer.around)
	case len(switchesOf(outer.Test, !outer.Fails)) == 0:
		return c
	}
	return &Condition{Test: c.Test, Fails: c.Fails, around: outer}
}

var (
	wordedTest = regexp.MustCompile("`([^`]*)` (holds|fails)")
	plainTest  = regexp.MustCompile(`^(!|not )?\*?(?:[\w?]+\.)*(\w+)(?: ===? true| is True)?$`)
	// lackingFlag matches `!args.includes(flag)` and its like in Go and Python.
	lackingFlag = regexp.MustCompile(`(?i)^(!\w*(args|argv|cmd|flags)\.includes\([^()]*\)|![\w.]*(contains|has)\w*\(\w*(args|argv|cmd|flags), [^()]*\)|\S+ not in \w*(args|argv|cmd|flags))$`)
)

// Switches returns the variables and fields that have to be true for a worded condition to hold.
func Switches(condition string) (names []string) {
	for _, match := range wordedTest.FindAllStringSubmatch(condition, -1) {
		names = append(names, switchesOf(match[1], match[2] == "holds")...)
	}
	return names
}

func switchesOf(test string, holds bool) (names []string) {
	const longestTest = 120
	if len(test) > longestTest || has.Any(test, "||", " or ", "!(", "not (", " ? ", "…") {
		return nil
	}
	parts := strings.Split(strings.ReplaceAll(test, " and ", "&&"), "&&")
	for _, part := range parts {
		if match := plainTest.FindStringSubmatch(strings.TrimSpace(part)); match != nil && (match[1] == "") == holds && (holds || len(parts) == 1) {
			names = append(names, match[2])
		}
	}
	return names
}

// avoidsRepeat recognises the test that adds a flag unless the command has it, and so leaves it there either way.
func (c *Condition) avoidsRepeat() bool {
	return !c.Fails && has.Any(c.Test, "!", " not in ") && lackingFlag.MatchString(c.Test)
}
