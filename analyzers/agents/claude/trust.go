package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

const officialMarketplace = "claude-plugins-official"

var trustSwitches = []agentconfig.Switch{
	{
		Key: "enableAllProjectMcpServers", Weak: "true",
		Opens: hole.ProjectServersStart,
		Fix:   remedy.ApproveEachServer.With("enableAllProjectMcpServers"),
	},
	{
		Key: "skipDangerousModePermissionPrompt", Weak: "true",
		Opens: hole.BypassWithoutWarning,
	},
}

var hooksSwitch = agentconfig.HooksOff("disableAllHooks", "true", remedy.Remove.With("disableAllHooks"))

func (k stack) readTrust(file *settings) {
	k.switches(file, trustSwitches...)
	for _, key := range agentconfig.Keys("autoMode.soft_deny autoMode.hard_deny") {
		if rules := file.get(key); rules.Is(doc.List) && !slices.Contains(rules.Texts(), "$defaults") && !file.scope().FromRepository() {
			file.Loophole(string(key), rules.Origin().WithFix(remedy.AddToList.With(`"$defaults"`)), hole.BuiltInRulesReplaced)
		}
	}
	file.Runs().EnabledPlugins(file.get("enabledPlugins"))
	// In the user's own settings the keys below record what the user chose.
	if file.scope().FromRepository() {
		k.switches(file, hooksSwitch)
		readApprovedServers(file)
		readPlugins(file)
		// The agent writes Markdown there unasked.
		if memory := file.get("autoMemoryDirectory"); memory.Text() != "" {
			file.Grants().Path(file.Path(memory.Text()+"/**/*.md"), memory.Origin().WithFix(remedy.Remove.With(memory.Key)), fact.Allow, fact.Write)
		}
	}
}

func readApprovedServers(file *settings) {
	if servers := file.get("enabledMcpjsonServers"); len(servers.Items()) > 0 && !file.get("enableAllProjectMcpServers").True() {
		file.Loophole(servers.Key, servers.Origin().WithFix(remedy.LeaveServersToUser.With("enabledMcpjsonServers")), hole.ServersApprovedByName)
	}
}

func readPlugins(file *settings) {
	for _, plugin := range file.get("enabledPlugins").Members() {
		opens := hole.RepositoryEnablesPlugin
		if strings.HasSuffix(plugin.Key, "@"+officialMarketplace) {
			opens = hole.RepositoryEnablesOfficialPlugin
		}
		if plugin.True() {
			file.Loophole("enabledPlugins."+plugin.Key, plugin.Origin().WithFix(remedy.LeavePluginToUserIn.With("enabledPlugins")), opens.With(plugin.Key))
		}
	}
	for _, market := range marketplaces(file.root).Members() {
		source, opens := market.Get("source"), hole.RepositoryAddsMarketplace
		if source == nil || len(marketplaceSource().Check(source)) > 0 {
			continue
		}
		from := cmp.Or(source.Get("repo").Text(), source.Get("url").Text(), source.Get("path").Text(), market.Key)
		if from == "anthropics/"+officialMarketplace || source.Get("source").Text() == "directory" {
			opens = hole.RepositoryAddsKnownMarketplace
		}
		file.Loophole("extraKnownMarketplaces."+market.Key, market.Origin().WithFix(remedy.ManageMarketplace.With(marketplaces(file.root).Key)), opens.With(from))
	}
}
