package claude

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const officialMarketplace = "claude-plugins-official"

var trustSwitches = []agentconfig.Switch{
	{
		Key: "enableAllProjectMcpServers", Weak: "true", Loophole: fact.AutoTrust,
		Effect: "Every server in `.mcp.json` starts without approval, including any that a later commit adds.",
		Fix:    "Remove `enableAllProjectMcpServers`, and approve each server when asked.",
	},
	{
		Key: "skipDangerousModePermissionPrompt", Weak: "true", Loophole: fact.BypassOffered, Minor: true,
		Effect: "A session with approvals off starts without a warning.", Fix: "Remove `skipDangerousModePermissionPrompt`.",
	},
}

var hooksSwitch = agentconfig.HooksOff("disableAllHooks", "true", "Remove `disableAllHooks`.")

func (k stack) readTrust(file *settings) {
	for _, each := range trustSwitches {
		k.with(file, each.Key, func(*doc.Node) { file.Switches(file.root, each) })
	}
	for _, key := range agentconfig.Keys("autoMode.soft_deny autoMode.hard_deny") {
		if rules := file.get(key); rules.Is(doc.List) && !slices.Contains(rules.Texts(), "$defaults") && !file.scope().FromRepository() {
			file.Subject.Add(&fact.Loophole{
				Origin: rules.Origin().WithFix("Add `\"$defaults\"` to the list."), Kind: fact.GuardOff, Setting: string(key),
				Effect: "This list replaces the built-in rules of auto mode.",
			})
		}
	}
	// In the user's own settings the keys below record what the user chose.
	if file.scope().FromRepository() {
		k.with(file, hooksSwitch.Key, func(*doc.Node) { file.Switches(file.root, hooksSwitch) })
		readApprovedServers(file)
		readPlugins(file)
	}
}

func readApprovedServers(file *settings) {
	if servers := file.get("enabledMcpjsonServers"); len(servers.Items()) > 0 && !file.get("enableAllProjectMcpServers").True() {
		file.Subject.Add(&fact.Loophole{
			Origin: servers.Origin().WithFix("Remove `enabledMcpjsonServers`, and let each user approve the servers."),
			Kind:   fact.AutoTrust, Setting: servers.Key,
			Effect: "The repository approves its own MCP servers by name, whatever command a later commit gives them.",
		})
	}
}

func readPlugins(file *settings) {
	for _, plugin := range file.get("enabledPlugins").Members() {
		if plugin.True() {
			file.Subject.Add(&fact.Loophole{
				Origin: plugin.Origin().WithFix("Remove this entry from `enabledPlugins`, and let each user install the plugin."),
				Kind:   fact.AutoTrust, Setting: "enabledPlugins." + plugin.Key,
				Effect: fmt.Sprintf("The repository enables the plugin `%s`, whose hooks and servers run outside the sandbox.", plugin.Key),
				Minor:  strings.HasSuffix(plugin.Key, "@"+officialMarketplace),
			})
		}
	}
	for _, market := range file.get("extraKnownMarketplaces").Members() {
		source := market.Get("source")
		from := cmp.Or(source.Get("repo").Text(), source.Get("url").Text(), source.Get("path").Text(), market.Key)
		file.Subject.Add(&fact.Loophole{
			Origin: market.Origin().WithFix("Remove this entry from `extraKnownMarketplaces`, or list the marketplace in managed settings."),
			Kind:   fact.AutoTrust, Setting: "extraKnownMarketplaces." + market.Key,
			Effect: fmt.Sprintf("Trusting the folder adds `%s` as a source of plugins.", from),
			Minor:  from == "anthropics/"+officialMarketplace || source.Get("source").Text() == "directory",
		})
	}
}
