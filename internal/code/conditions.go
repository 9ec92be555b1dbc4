package code

import (
	"cmp"
	"regexp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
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
		return fact.OptIn(c.worded())
	case c.around != nil:
		return c.worded() + " and " + c.around.String()
	}
	return c.worded()
}

// worded spares the reader a double negative, and of a test too long to quote keeps what the user decides.
func (c *Condition) worded() string {
	if match := negatedTerm.FindStringSubmatch(c.Test); match != nil && c.Fails {
		return shell.Worded(match[1], true)
	}
	if len(c.Test) > shell.MaxQuoted && !c.Fails && !c.IsUnusual {
		for _, term := range termsOf(c.Test) {
			if len(settingsOf(term, true)) > 0 {
				return shell.Worded(term, true)
			}
		}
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
	case c.Test == outer.Test:
		return c
	case c.around != nil && c.around.around == nil && wordTest.MatchString(c.around.Test):
		// A mode must not hide the switch that it lies in.
		return &Condition{Test: c.Test, Fails: c.Fails, around: c.around.within(outer)}
	case c.around != nil:
		return c
	case outer.around != nil:
		return c.within(outer.around)
	case len(settingsOf(outer.Test, !outer.Fails)) == 0:
		return c
	}
	return &Condition{Test: c.Test, Fails: c.Fails, around: outer}
}

var (
	wordedTest  = regexp.MustCompile("`([^`]*)` (holds|fails)")
	plainTest   = regexp.MustCompile(`^(!|not )?\*?(?:[\w?]+\.)*(\w+)(?: ===? true| is True)?$`)
	wordTest    = regexp.MustCompile(`^(?:[\w?]+\.)*(\w+) (===?|!==?) ["']([\w-]+)["']$`)
	negatedTerm = regexp.MustCompile(`^(?:!|not )([\w.?]+(?:\([^()]*\))?)$`)
	// lackingItem matches `!args.includes(flag)` and its like in Go and Python.
	lackingItem = regexp.MustCompile(`(?i)^(!` + listName + `\.includes\([^()]*\)|![\w.]*(contains|has)\w*\(` + listName + `, [^()]*\)|\S+ not in ` + listName + `)$`)
)

const listName = `\w*(args|argv|cmd|flags|tools|mounts|volumes)`

// A Setting is a variable or a field that has to be true, or else to be a word.
type Setting struct {
	Name, Word string
	// IsOptional marks a field of something that may be left out, as in `options?.mode`.
	IsOptional bool
}

// Settings returns those that a worded condition needs.
func Settings(condition string) (needed []Setting) {
	for _, match := range wordedTest.FindAllStringSubmatch(condition, -1) {
		needed = append(needed, settingsOf(match[1], match[2] == "holds")...)
	}
	return needed
}

// termsOf returns the parts of a test that all have to hold.
func termsOf(test string) []string {
	const longestTest = 240
	if len(test) > longestTest || has.Any(test, "||", " or ", "!(", "not (", " ? ", "…") {
		return nil
	}
	return strings.Split(strings.ReplaceAll(test, " and ", "&&"), "&&")
}

func settingsOf(test string, holds bool) (needed []Setting) {
	terms := termsOf(test)
	if !holds && len(terms) > 1 {
		return nil
	}
	for _, term := range terms {
		term = strings.TrimSpace(term)
		if match := plainTest.FindStringSubmatch(term); match != nil && (match[1] == "") == holds {
			needed = append(needed, Setting{Name: match[2]})
		} else if match := wordTest.FindStringSubmatch(term); match != nil && (match[2][0] == '=') == holds && !namesAgent(match[3]) {
			needed = append(needed, Setting{Name: match[1], Word: match[3], IsOptional: strings.Contains(term, "?.")})
		}
	}
	return needed
}

// namesAgent recognises a word that picks another of the agents on offer, which is ordinary use.
func namesAgent(word string) bool {
	_, isAgent := knowledge.AgentOfName(word)
	return isAgent
}

// isRoutine recognises a test that tells a reader nothing: that a step went well, or that an item is added unless it is there already.
func (c *Condition) isRoutine() bool {
	if c.Fails {
		return has.Field("!ok !exists !found", c.Test) || c.Test == "err != nil"
	}
	return has.Field("ok exists found", c.Test) || c.Test == "err == nil" || has.Any(c.Test, "!", " not in ") && lackingItem.MatchString(c.Test)
}
