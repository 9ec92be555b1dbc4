package codex

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// A pattern holds the alternatives for each of a command's first words.
type pattern [][]string

func (p pattern) matches(words []string) bool {
	return len(words) >= len(p) && slices.EqualFunc(p, words[:len(p)], slices.Contains)
}

// A commandRule is a prefix rule, from a rules file or from the requirements.
type commandRule struct {
	pattern pattern
	effect  fact.Effect
	origin  fact.Origin
}

// prefixes returns each prefix that the rule spells, or none once the budget is spent.
func (r commandRule) prefixes(layer agentconfig.Layer) []fact.CommandPattern {
	prefixes := []fact.CommandPattern{nil}
	for _, alternatives := range r.pattern {
		var longer []fact.CommandPattern
		for _, prefix := range prefixes {
			for _, word := range alternatives {
				if !layer.AffordEntry(r.origin.At, prefix.String()+word) {
					return nil
				}
				longer = append(longer, append(slices.Clone(prefix), word))
			}
		}
		prefixes = longer
	}
	return prefixes
}

// stateRules leaves out an allowed prefix that a stricter rule covers, since the strictest match wins.
func stateRules(layer agentconfig.Layer, rules []commandRule) {
	spelt, stricter := make([][]fact.CommandPattern, len(rules)), map[string]bool{}
	for i, rule := range rules {
		spelt[i] = rule.prefixes(layer)
		for _, prefix := range spelt[i] {
			if rule.effect != fact.Allow && rule.origin.Certain() {
				stricter[strings.Join(prefix, "\x00")] = true
			}
		}
	}
	for i, rule := range rules {
		for _, prefix := range spelt[i] {
			isCovered := false
			for last := range prefix {
				isCovered = isCovered || stricter[strings.Join(prefix[:last+1], "\x00")]
			}
			if len(prefix) > 0 && (rule.effect != fact.Allow || !isCovered) {
				rule.state(layer, prefix)
			}
		}
	}
}

// state states one prefix. An allowed command also leaves the sandbox.
func (r commandRule) state(layer agentconfig.Layer, prefix fact.CommandPattern) {
	open, written := append(slices.Clone(prefix), "*"), prefix.String()
	switch {
	case slices.Contains(prefix, "*") || strings.Contains(prefix[0], " ") && !strings.Contains(prefix[0], "/"):
		layer.Ineffective(r.origin.WithFix(remedy.SplitPatternWords), flaw.NotLiteralWords.With(written)).Moot = r.effect == fact.Allow
	case r.effect == fact.Allow:
		origin := r.origin.WithFix(remedy.AskOrSandboxCommand.With(`decision = "prompt"`))
		layer.Grants().Command(fact.Allow, open, written, origin)
		layer.Grants().Command(fact.Unsandboxed, open, written, origin)
	default:
		layer.Grants().Command(r.effect, open, written, r.origin)
	}
}
