package droid

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

var decisions = map[string]fact.Effect{"allow": fact.Allow, "ask": fact.Ask, "block": fact.Deny}

// autonomy is a level. At the medium one a command runs unasked if the model that wrote it calls its risk no higher.
func autonomy(key agentconfig.Key, fix *fact.Fix) []agentconfig.Switch {
	return []agentconfig.Switch{
		{Key: key, Weak: "high auto-high", Guard: fact.Approvals, OnlyWeak: true, Fix: fix},
		{Key: key, Weak: "medium auto-medium", Guard: fact.HumanApprovals, OnlyWeak: true, Fix: fix},
	}
}

func readApprovals(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().Asks()
	// The first that is present counts.
	for _, key := range agentconfig.Keys("sessionDefaultSettings.autonomyLevel sessionDefaultSettings.autonomyMode autonomyMode") {
		if layer.Get(root, key).Present() {
			layer.Switches(root, autonomy(key, nil)...)
			break
		}
	}
	for _, entry := range root.Get("commandAllowlist").Items() {
		// Alone, an asterisk matches nothing.
		if strings.TrimSpace(entry.Text()) != "*" {
			layer.Grants().Prefixes(entry, fact.Allow)
		}
	}
	layer.Grants().Prefixes(root.Get("commandDenylist"), fact.Ask)
	layer.Grants().Prefixes(root.Get("commandBlocklist"), fact.Deny)
	for _, rule := range root.Get("permissionRules", "rules").Items() {
		if effect, known := decisions[rule.Get("decision").Text()]; known && !rule.Get("enabled").False() {
			readPrefix(layer, effect, rule.Get("match", "prefix"))
		}
	}
}

// readPrefix states a rule for each prefix, since any word may be a list of alternatives.
func readPrefix(layer agentconfig.Layer, effect fact.Effect, words *doc.Node) {
	prefixes := []string{""}
	for _, word := range words.Items() {
		var longer []string
		for _, prefix := range prefixes {
			for _, alternative := range word.Texts() {
				if !layer.AffordEntry(words.At, prefix) {
					return
				}
				longer = append(longer, strings.TrimSpace(prefix+" "+alternative))
			}
		}
		prefixes = longer
	}
	for _, prefix := range prefixes {
		if prefix != "" {
			layer.Grants().Command(effect, agentconfig.PrefixPattern(prefix), prefix, words.Origin())
		}
	}
}
