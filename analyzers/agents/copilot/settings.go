package copilot

import (
	"cmp"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

const checkedVersion = "Copilot CLI 1.0.78"

var (
	sandboxSwitch = agentconfig.Switch{Key: "sandbox.enabled", Weak: "false", Guard: fact.AgentSandbox, Fix: remedy.Set.With(`"sandbox": {"enabled": true}`)}
	sandboxHoles  = []agentconfig.Switch{
		{Key: "sandbox.allowBypass", Weak: "true", Default: "true", Guard: fact.NoUnsandboxedRetry, Fix: remedy.Set.With(`"allowBypass": false`)},
		{Key: "sandbox.userPolicy.network.allowLocalNetwork", Weak: "true", Guard: fact.NoPrivateRanges, Fix: remedy.Remove.With("allowLocalNetwork")},
		{
			Key: "sandbox.sandboxMcpServers", Weak: "false",
			Opens: hole.ServersUnsandboxed, Fix: remedy.Remove.With("sandboxMcpServers"),
		},
		{
			Key: "sandbox.sandboxLspServers", Weak: "false",
			Opens: hole.LanguageServersUnsandboxed, Fix: remedy.Remove.With("sandboxLspServers"),
		},
		{
			Key: "sandbox.auth.git", Weak: "true", Default: "true",
			Opens: hole.GitCredentialsInSandbox, Fix: remedy.SetUnder.With(`"auth": {"git": false}`, "sandbox"),
		},
		{
			Key: "sandbox.auth.gh", Weak: "true", Default: "true",
			Opens: hole.GitHubTokenInSandbox, Fix: remedy.SetUnder.With(`"auth": {"gh": false}`, "sandbox"),
		},
	}
	plaintextSwitch = agentconfig.Switch{
		Key: "storeTokenPlaintext", Weak: "true",
		Opens: hole.LoginInPlainFile,
	}
	hooksSwitch = agentconfig.HooksOff("disableAllHooks", "true", remedy.Remove.With("disableAllHooks"))
	protective  = agentconfig.Keys(`sandbox.enabled sandbox.allowBypass sandbox.userPolicy.network.allowedHosts
		sandbox.userPolicy.network.blockedHosts permissions.disableBypassPermissionsMode permissions.deny deniedUrls`)
)

func readSettings(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().NoSandbox(layer.OriginOf(root, sandboxSwitch.Key).At, remedy.SetIn.With(`"sandbox": {"enabled": true}`, "~/.copilot/settings.json"))
	layer.Defaults().Asks()
	layer.NearMisses(root, protective)
	layer.Grants().Hosts(root.Get("deniedUrls"), fact.Deny, agentconfig.Fetches())
	ReadHooks(layer, root)
	if !layer.Subject.Scope.FromRepository() {
		readUserKeys(layer, root)
		return
	}
	layer.Switches(root, hooksSwitch)
	readPlugins(layer, root)
	layer.Ignored(checkedVersion+" does not take this key from a repository", func() { readUserKeys(layer, root) })
	for _, key := range agentconfig.Keys("sandbox.enabled permissions.deny permissions.ask permissions.disableBypassPermissionsMode") {
		if value := layer.Get(root, key); value.Present() && !value.False() {
			layer.Ineffective(root.Get(key.Levels()[0]).Origin().WithFix(remedy.MoveToUserOrManaged), flaw.KeyNotFromRepository.With(checkedVersion, string(key)))
		}
	}
}

func readPlugins(layer agentconfig.Layer, root *doc.Node) {
	for _, plugin := range root.Get("enabledPlugins").Members() {
		if plugin.True() {
			layer.Loophole("enabledPlugins."+plugin.Key, plugin.Origin().WithFix(remedy.LeavePluginToUser),
				hole.RepositoryInstallsPlugin.With(plugin.Key))
		}
	}
}

func readUserKeys(layer agentconfig.Layer, root *doc.Node) {
	layer.Switches(root, sandboxSwitch, plaintextSwitch)
	if enabled := layer.Get(root, sandboxSwitch.Key); enabled.True() {
		readSandbox(layer, root, enabled.Origin())
	}
	layer.Grants().Hosts(cmp.Or(root.Get("allowedUrls"), root.Get("allowed_urls")), fact.Allow, agentconfig.Fetches())
	layer.Values().Endpoint(root.Get("proxyUrl"), fact.ForProxy)
	layer.Runs().Keys(root, "statusLine.command")
	layer.Files().SkipServerLists(root.Get("allowedMcpServers"), root.Get("deniedMcpServers"))
	readSavedApprovals(layer, root.Get("locations"))
	for _, folder := range cmp.Or(root.Get("trustedFolders"), root.Get("trusted_folders")).Items() {
		layer.Grants().Trust(layer.Path(folder.Text()), folder.Origin())
	}
	for _, effect := range []fact.Effect{fact.Allow, fact.Ask, fact.Deny} {
		for _, rule := range root.Get("permissions", string(effect)).Items() {
			readRule(layer, effect, rule.Text(), rule.Origin())
		}
	}
	if disabled := root.Get("permissions", "disableBypassPermissionsMode"); disabled.Text() == "disable" {
		layer.Guard(fact.Approvals, true, disabled.Origin())
	}
}

func readSandbox(layer agentconfig.Layer, root *doc.Node, enabled fact.Origin) {
	layer.Switches(root, sandboxHoles...)
	layer.Covers(enabled, fact.ToolFiles, fact.ToolWeb)
	if !root.Get("sandbox", "sandboxMcpServers").False() {
		layer.Covers(enabled, fact.ToolMCP)
	}
	if keychain := layer.Get(root, "sandbox.userPolicy.seatbelt.keychainAccess"); keychain.True() {
		layer.Subject.Add(&fact.PathRule{
			Origin: keychain.Origin().WithFix(remedy.Remove.With("keychainAccess")), Effect: fact.Allow, Access: fact.Read, Path: fact.Home + "/Library/Keychains", Shared: true,
		})
	}
	network := root.Get("sandbox", "userPolicy", "network")
	allowed := network.Get("allowedHosts")
	layer.Grants().Hosts(allowed, fact.Allow, agentconfig.HostSyntax{})
	layer.Grants().Hosts(network.Get("blockedHosts"), fact.Deny, agentconfig.HostSyntax{})
	origin := layer.OriginOf(root, "sandbox.userPolicy.network.allowedHosts").WithFix(remedy.FillHostList.With("allowedHosts"))
	layer.Guard(fact.EgressDenied, len(allowed.Items()) > 0, origin)
	for _, old := range []string{"git", "gh"} {
		if value := root.Get("sandbox", old+"Auth"); value.False() {
			layer.Ineffective(value.Origin().WithFix(remedy.WriteAs.With(`"auth": {"`+old+`": false}`)),
				flaw.RetiredAuthKey.With(value.Key))
		}
	}
}
