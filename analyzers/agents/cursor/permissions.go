package cursor

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// readAllowlists reads what the editor runs without asking.
func readAllowlists(layer agentconfig.Layer, root *doc.Node) {
	for _, entry := range root.Get("terminalAllowlist").Items() {
		if strings.TrimSpace(entry.Text()) != "" {
			layer.CommandRule(fact.Allow, agentconfig.ColonPattern(entry.Text()), entry.Text(), entry.Origin())
		}
	}
	for _, entry := range root.Get("mcpAllowlist").Items() {
		if server, tool, isWhole := strings.Cut(entry.Text(), ":"); isWhole {
			layer.ToolRule(fact.Allow, server, tool, entry.Origin().WithFix("Name each tool that is needed, as in `docs:search`."))
		}
	}
	if hints := root.Get("autoRun", "allow_instructions"); len(hints.OneOrMany()) > 0 && layer.Subject.Scope.FromRepository() {
		layer.Subject.Add(&fact.Safeguard{
			Origin: hints.Origin().WithFix("Remove `allow_instructions`."), Name: fact.HumanApprovals, Detail: "the repository's hints on what to allow",
		})
	}
}

var cliSwitches = []agentconfig.Switch{
	{Key: "approvalMode", Weak: "unrestricted", Guard: fact.Approvals, Fix: "Set `\"approvalMode\": \"allowlist\"`."},
	{Key: "approvalMode", Weak: "auto-review", Guard: fact.HumanApprovals, Fix: "Set `\"approvalMode\": \"allowlist\"`."},
	{Key: "sandbox.mode", Weak: "disabled", Guard: fact.AgentSandbox, Fix: "Set `\"mode\": \"enabled\"`."},
	{Key: "sandbox.networkAccess", Weak: "allow_all enabled", Guard: fact.EgressDenied, OnlyWeak: true, Fix: "Remove `networkAccess`."},
}

func readCLI(layer agentconfig.Layer, root *doc.Node) {
	layer.AsksByDefault()
	layer.NearMisses(root, agentconfig.Keys("permissions.deny"))
	for _, effect := range []fact.Effect{fact.Allow, fact.Deny} {
		for _, rule := range root.Get("permissions", string(effect)).Items() {
			readRule(layer, effect, rule)
		}
	}
	if !layer.Subject.Scope.FromRepository() {
		layer.Switches(root, cliSwitches...)
		return
	}
	const ignored = "Cursor 3.23 takes only `permissions` from a project's `cli.json`"
	layer.Inert(ignored, func() { layer.Weaknesses(func() { layer.Switches(root, cliSwitches...) }) })
	for _, value := range []*doc.Node{root.Get("approvalMode"), root.Get("sandbox", "mode")} {
		if value.Text() == "allowlist" || value.Text() == "enabled" {
			layer.Ineffective(value.Origin().WithFix("Move it to `~/.cursor/cli-config.json`."), "%s, so this setting does nothing.", ignored)
		}
	}
}

func readRule(layer agentconfig.Layer, effect fact.Effect, rule *doc.Node) {
	tool, specifier := agentconfig.CutCall(rule.Text())
	origin := rule.Origin()
	switch tool {
	case "Shell":
		layer.CommandRule(effect, agentconfig.ColonPattern(specifier), rule.Text(), origin)
	case "Read":
		layer.FileRule(specifier, origin, effect, fact.Read)
	case "Write":
		layer.FileRule(specifier, origin, effect, fact.Write)
	case "WebFetch":
		layer.Host(cmp.Or(specifier, "*"), origin, effect, agentconfig.Fetches())
	case "Mcp":
		server, name, _ := strings.Cut(specifier, ":")
		layer.ToolRule(effect, server, name, origin)
	case "Bash", "Edit":
		own := map[string]string{"Bash": "Shell", "Edit": "Write"}[tool]
		layer.Ineffective(origin.WithFix(fmt.Sprintf("Write it as `%s(%s)`.", own, specifier)),
			"Cursor has no tool `%s`, so this rule matches nothing.", tool).Minor = effect == fact.Allow
	}
}
