package codex

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

var requirementKeys = agentconfig.Keys("allowed_sandbox_modes allowed_approval_policies allowed_web_search_modes allow_managed_hooks_only")

// readRequirements reads the administrator's limits. An absent key sets none.
func readRequirements(layer agentconfig.Layer, root *doc.Node) {
	if len(root.Members()) == 0 {
		return
	}
	if layer.Subject.Scope != fact.ScopeManaged && strings.EqualFold(path.Base(path.Dir(root.At.Path)), ".codex") {
		layer.Ineffective(root.Children[0].Origin().WithFix("Install the file as `/etc/codex/requirements.toml`."),
			"Codex reads requirements only from the system's directory, so this copy enforces nothing.")
		return
	}
	layer.Subject.Scope = fact.ScopeManaged
	layer.NearMisses(root, requirementKeys)
	if modes := root.Get("allowed_sandbox_modes"); slices.Contains(modes.Texts(), fullAccess) {
		layer.Loophole(fact.BypassOffered, modes.Key, modes.Origin().WithFix("Remove `danger-full-access` from the list."),
			"Users and trusted projects may still switch the sandbox off.").Minor = true
	} else if modes.Present() {
		layer.Guard(fact.AgentSandbox, true, modes.Origin())
	}
	if policies := root.Get("allowed_approval_policies"); policies.Present() && !slices.Contains(policies.Texts(), neverAsk) {
		layer.Guard(fact.Approvals, true, policies.Origin())
	}
	if network := root.Get("experimental_network"); network.Get("enabled").True() {
		layer.Guard(fact.EgressDenied, true, network.OriginOf("enabled"))
		readProxy(layer, network)
	}
	for _, rule := range root.Get("rules", "prefix_rules").Items() {
		var pattern [][]string
		for _, element := range rule.Get("pattern").Items() {
			pattern = append(pattern, cmp.Or(element.Get("token"), element.Get("any_of")).Texts())
		}
		if effect := decisions[rule.Get("decision").Text()]; effect == fact.Ask || effect == fact.Deny {
			stateRule(layer, pattern, effect, rule.Origin())
		}
	}
	layer.SkipServerLists(root.Get("mcp_servers"))
	readHooks(layer, root.Get("hooks"))
}
