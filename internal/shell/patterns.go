package shell

import (
	"regexp"
	"strings"

	"mvdan.cc/sh/v3/pattern"
	"mvdan.cc/sh/v3/syntax"
)

// edited applies a pattern operation. A result that cuts into an unknown part or a symbol is unknown.
func (e *evaluator) edited(at spot, name string, v, glob value, edit func(text, glob string) string) value {
	return e.transform(at, v, func(flat value) value {
		text := flat.text()
		result := edit(text, glob.text())
		broken := flat.contains(func(n *node) bool {
			symbol, _, _ := strings.Cut(n.text, "/")
			return n.certainty != exact && strings.HasPrefix(symbol, "$") && !strings.Contains(result, symbol)
		})
		switch {
		case broken || !glob.isFlat() || glob.hasUnknown():
			return value{at.unknown("${"+name+"}", flat.producers()...)}
		case result == text:
			return flat
		}
		return flat.derive(at, result)
	})
}

func (e *evaluator) replaced(at spot, name string, replacement *syntax.Replace, v value) value {
	with := e.scalar(replacement.With)
	return e.edited(at, name, v, e.scalar(replacement.Orig), func(text, glob string) string {
		anchor := ""
		if rest, anchored := strings.CutPrefix(glob, "#"); anchored {
			anchor, glob = "^", rest
		}
		matcher := e.compileGlob(glob, text, anchor, "", false)
		if matcher == nil || glob == "" || !e.spend(at, len(text)*(1+with.weight())/nodeWeight) {
			return text
		}
		if replacement.All {
			return matcher.ReplaceAllLiteralString(text, with.text())
		}
		if found := matcher.FindStringIndex(text); found != nil {
			return text[:found[0]] + with.text() + text[found[1]:]
		}
		return text
	})
}

func (e *evaluator) trim(text, glob string, operator syntax.ParExpOperator) string {
	before, after := "^", "(.*)$"
	switch operator {
	case syntax.RemSmallSuffix:
		before, after = "^(.*)", "$"
	case syntax.RemLargeSuffix:
		before, after = "^(.*?)", "$"
	}
	if matcher := e.compileGlob(glob, text, before, after, operator == syntax.RemSmallPrefix); matcher != nil && e.Budget.Spend(len(text)) {
		if groups := matcher.FindStringSubmatch(text); groups != nil {
			return groups[len(groups)-1]
		}
	}
	return text
}

const (
	globCharacters = `*?[\(`
	// globCost is the least that compiling and matching a pattern takes.
	globCost = 100
	// comparisonsPerStep is for a long one, each byte of which may meet each of its own and of the text.
	comparisonsPerStep = 8
	// keptGlobs bounds the number and the length of the patterns that stay compiled.
	keptGlobs = 64
)

// compileGlob pays for matching a pattern against a text, and returns nil for one that is not understood.
func (e *evaluator) compileGlob(glob, text, before, after string, shortest bool) *regexp.Regexp {
	if !e.Budget.Spend(max(globCost, len(glob)*(len(glob)+len(text))/comparisonsPerStep)) {
		return nil
	}
	key := anchoredGlob{before, glob, after, shortest}
	matcher, isKnown := e.script.matchers[key]
	if !isKnown {
		if matcher = key.compile(); e.script.matchers == nil {
			e.script.matchers = map[anchoredGlob]*regexp.Regexp{}
		}
		if len(glob) < keptGlobs && len(e.script.matchers) < keptGlobs {
			e.script.matchers[key] = matcher
		}
	}
	return matcher
}

// An anchoredGlob is a pattern with the expressions that stand around it.
type anchoredGlob struct {
	before, glob, after string
	shortest            bool
}

func (g anchoredGlob) compile() *regexp.Regexp {
	expression, err := pattern.Regexp(g.glob, 0)
	if err != nil {
		return nil
	}
	flags := "(?:"
	if g.shortest {
		flags = "(?U:"
	}
	matcher, _ := regexp.Compile("(?s)" + g.before + flags + expression + ")" + g.after)
	return matcher
}
