package vscode

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

func (s settings) readCommands() {
	off := ""
	if s.get(keyAutoApprove).False() {
		off = fmt.Sprintf("`%s` is false", keyAutoApprove)
	}
	for _, key := range commandMaps {
		s.Inert(off, func() {
			for _, rule := range s.get(key).Members() {
				s.readCommandRule(rule)
			}
		})
	}
	for _, key := range prefixLists {
		s.Grants().Prefixes(s.get(key), fact.Allow)
	}
	for _, key := range globLists {
		for _, item := range s.get(key).Items() {
			s.Grants().Command(fact.Allow, agentconfig.GlobPattern(item.Text()), item.Text(), item.Origin())
		}
	}
}

// readCommandRule reads one entry of the map. False there means ask, not deny.
func (s settings) readCommandRule(rule *doc.Node) {
	approves, decided := cmp.Or(rule.Get("approve"), rule).Bool()
	if !decided || strings.TrimSpace(rule.Key) == "" {
		return
	}
	effect, origin := fact.Ask, rule.Origin()
	if approves {
		effect = fact.Allow
	}
	matched := agentconfig.Expression{Patterns: []fact.CommandPattern{agentconfig.PrefixPattern(rule.Key)}, Chains: true}
	if expression, isExpression := agentconfig.CutSlashes(rule.Key); isExpression {
		matched = s.Grants().Expression(effect, expression, rule.Key, origin)
	} else {
		if strings.Contains(rule.Key, "*") {
			origin.Inert = "outside a regular expression, VS Code 1.127 takes `*` for itself"
		}
		s.Grants().Command(effect, matched.Patterns[0], rule.Key, origin)
	}
	isEverything := len(matched.Patterns) == 1 && matched.Patterns[0].String() == "*"
	if approves && matched.Chains && !isEverything && rule.Get("matchCommandLine").True() {
		s.Loophole(rule.Key, origin.WithFix(remedy.MatchWholeLine.With("matchCommandLine", "/^...$/")),
			hole.ChainedCommandsApproved.With(rule.Key))
	}
}
