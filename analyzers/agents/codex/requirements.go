package codex

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

const requirementKeys = "allowed_sandbox_modes allowed_approval_policies allowed_web_search_modes allow_managed_hooks_only"

// readRequirements reads the administrator's limits. An absent key sets none.
func readRequirements(layer agentconfig.Layer, root *doc.Node) {
	if len(root.Members()) == 0 {
		return
	}
	if layer.Subject.Scope != fact.ScopeManaged && strings.EqualFold(path.Base(path.Dir(root.At.Path)), ".codex") {
		layer.Ineffective(root.Children[0].Origin().WithFix(remedy.InstallFileAs.With("/etc/codex/requirements.toml")),
			flaw.MisplacedRequirements)
		return
	}
	layer.Subject.Scope = fact.ScopeManaged
	layer.NearMisses(root, agentconfig.Keys(requirementKeys))
	if modes := root.Get("allowed_sandbox_modes"); slices.Contains(modes.Texts(), fullAccess) {
		layer.Loophole(modes.Key, modes.Origin().WithFix(remedy.RemoveFromList.With("danger-full-access")),
			hole.FullAccessPermitted)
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
	layer.Files().SkipServerLists(root.Get("mcp_servers"))
	readHooks(layer, root.Get("hooks"))
}
