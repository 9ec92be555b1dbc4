package copilot

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// firstChecked is a value of a flaw, and so part of fingerprints.
const firstChecked = title + " 1.0.78"

var (
	userSwitches = append(startingMode("defaultPermissionMode"),
		agentconfig.Switch{Key: "storeTokenPlaintext", Weak: "true", Opens: hole.LoginInPlainFile},
		agentconfig.Switch{Key: "remoteSessions", Weak: "true", Opens: hole.SteeredFromAfar},
		agentconfig.Switch{Key: "ahpEnvironment.acceptRemoteConnections", Weak: "true", Opens: hole.SteeredFromAfar},
	)
	hooksSwitch = agentconfig.HooksOff("disableAllHooks", "true", remedy.Remove.With("disableAllHooks"))
	protective  = agentconfig.Keys(`sandbox.enabled sandbox.allowBypass sandbox.allowDevToolAccess sandbox.userPolicy.network.allowedHosts
		sandbox.userPolicy.network.blockedHosts sandbox.userPolicy.network.allowOutbound sandbox.userPolicy.network.allowLocalNetwork
		sandbox.userPolicy.filesystem.deniedPaths permissions.disableBypassPermissionsMode permissions.deny deniedUrls`)
)

func startingMode(key agentconfig.Key) []agentconfig.Switch {
	fix := remedy.SetItTo.With(`"manual"`)
	return []agentconfig.Switch{
		{Key: key, Weak: "allow-all", Guard: fact.Approvals, OnlyWeak: true, Fix: fix},
		{Key: key, Weak: "assisted", Guard: fact.HumanApprovals, OnlyWeak: true, Fix: fix},
	}
}

// readChecked reads a file that the program drops whole for one misfit. Of such a file only the weaknesses count.
func readChecked(layer agentconfig.Layer, root *doc.Node, accepted form.Form, read func()) {
	layer.Defaults().NoSandbox(layer.OriginOf(root, sandboxSwitch.Key).At, remedy.SetIn.With(`"sandbox": {"enabled": true}`, "~/.copilot/settings.json"))
	layer.Defaults().Asks()
	layer.NearMisses(root, protective)
	misfits := accepted.Check(root)
	for _, misfit := range misfits {
		layer.Subject.Add(dropped(misfit))
	}
	if len(misfits) == 0 {
		layer.Dated(knowledge.Copilot, arrivals, read)
	} else {
		layer.Unloaded(read)
	}
}

// camelCased respells top-level keys such as allowed_urls, and leaves one as it is if its value would not fit.
func camelCased(root *doc.Node, accepted form.Form) *doc.Node {
	if !root.Is(doc.Map) {
		return root
	}
	respelt, taken := *root, map[string]bool{}
	respelt.Children = nil
	for _, member := range root.Members() {
		taken[member.Key] = true
	}
	for _, member := range root.Members() {
		named := *member
		named.Key = camelCase(member.Key)
		if !taken[named.Key] && member.Key != "feature_flags" && accepted.Check(&doc.Node{Kind: doc.Map, Children: []*doc.Node{&named}}) == nil {
			member = &named
		}
		respelt.Children = append(respelt.Children, member)
	}
	return &respelt
}

func camelCase(key string) string {
	words := strings.Split(key, "_")
	for i, word := range words {
		if i > 0 && word != "" {
			words[i] = strings.ToUpper(word[:1]) + word[1:]
		}
	}
	return strings.Join(words, "")
}

// misplaced calls report for each of some keys that is set to protect.
func misplaced(layer agentconfig.Layer, root *doc.Node, keys string, report func(agentconfig.Key, *doc.Node)) {
	for _, key := range agentconfig.Keys(keys) {
		if value := layer.Get(root, key); value.Present() && !value.False() && (!value.Is(doc.List) || len(value.Items()) > 0) {
			report(key, value)
		}
	}
}

func readUser(layer agentconfig.Layer, root *doc.Node) {
	root = camelCased(root, userForm)
	readTrust(layer, root)
	readChecked(layer, root, userForm, func() { readOwnSettings(layer, root) })
	layer.Ignored(title+" takes permission rules only from managed settings", func() { readManagedRules(layer, root) })
	misplaced(layer, root, "permissions.deny permissions.ask permissions.limitTo", func(key agentconfig.Key, value *doc.Node) {
		layer.Ineffective(value.Origin().WithFix(remedy.MoveTo.With("managed-settings.json")), flaw.KeyOnlyFrom.With(title, string(key), "managed settings"))
	})
}

// readState reads config.json, which once held the user's settings too.
func readState(layer agentconfig.Layer, root *doc.Node) {
	root = camelCased(root, form.Any)
	readTrust(layer, root)
	read := func() { readOwnSettings(layer, root) }
	readChecked(layer, root, form.Any, func() { layer.During(before(splitsState), read) })
	layer.During(since(splitsState), func() {
		layer.Ignored(title+" "+string(splitsState)+" and later take no settings from this file", read)
		misplaced(layer, root, "sandbox.enabled deniedUrls permissions.disableBypassPermissionsMode", func(key agentconfig.Key, value *doc.Node) {
			layer.Ineffective(value.Origin().WithFix(remedy.MoveTo.With("~/.copilot/settings.json")), flaw.KeyOnlyFrom.With(title, string(key), "`settings.json`"))
		})
	})
}

func readRepository(layer agentconfig.Layer, root *doc.Node) {
	root = camelCased(root, form.Any)
	readChecked(layer, root, repositoryForm, func() {
		layer.When("the session is interactive", func() { readURLs(layer, fact.Deny, root.Get("deniedUrls")) })
		ReadHooks(layer, root)
		readHookDirectories(layer, root.Get("hookDirectories"))
		layer.Switches(root, hooksSwitch)
		readPlugins(layer, root)
	})
	layer.Ignored(title+" does not take this key from a repository", func() {
		readUserKeys(layer, root)
		readManagedRules(layer, root)
		readTrust(layer, root)
	})
	misplaced(layer, root, "sandbox.enabled permissions.deny permissions.ask permissions.limitTo permissions.disableBypassPermissionsMode", func(key agentconfig.Key, _ *doc.Node) {
		fix := remedy.MoveTo.With("managed-settings.json")
		if key == sandboxSwitch.Key || strings.HasSuffix(string(key), "Mode") {
			fix = remedy.MoveToUserOrManaged
		}
		layer.Ineffective(root.Get(key.Levels()[0]).Origin().WithFix(fix), flaw.KeyNotFromRepository.With(firstChecked, string(key)))
	})
}

func readManaged(layer agentconfig.Layer, root *doc.Node) {
	readChecked(layer, root, managedForm, func() {
		readSandboxFloor(layer, root)
		layer.Switches(root, startingMode("permissions.defaultMode")...)
		readLocks(layer, root)
		readManagedRules(layer, root)
		for _, key := range agentconfig.Keys("policyHelper telemetry.headersProvider") {
			helper := layer.Get(root, key)
			layer.Runs().Program("`"+string(key)+"` setting", helper.Get("path").Origin(), layer.Runs().Words(helper.Get("path"), helper.Get("args")))
		}
		layer.Values().Endpoint(root.Get("telemetry", "endpoint"), fact.ForTelemetry)
		layer.Values().Headers(root.Get("telemetry", "headers"), "telemetry")
		layer.Files().SkipServerLists(root.Get("allowedMcpServers"), root.Get("deniedMcpServers"))
	})
}

// readUnplaced reads saved approvals, or settings of which nothing shows whose they will be.
func readUnplaced(layer agentconfig.Layer, root *doc.Node) {
	root = camelCased(root, form.Any)
	readChecked(layer, root, form.Any, func() {
		readOwnSettings(layer, root)
		readManagedRules(layer, root)
		readTrust(layer, root)
		readSavedApprovals(layer, root.Get("locations"))
	})
}

func readOwnSettings(layer agentconfig.Layer, root *doc.Node) {
	readUserKeys(layer, root)
	readURLs(layer, fact.Deny, root.Get("deniedUrls"))
	ReadHooks(layer, root)
}

// readUserKeys reads what a repository may not set.
func readUserKeys(layer agentconfig.Layer, root *doc.Node) {
	layer.Switches(root, userSwitches...)
	readSandbox(layer, root)
	readLocks(layer, root)
	readURLs(layer, fact.Allow, root.Get("allowedUrls"))
	layer.Values().Endpoint(root.Get("proxyUrl"), fact.ForProxy)
	layer.Values().Endpoint(root.Get("copilotUrl"), fact.ForModel)
	layer.Runs().Keys(root, "statusLine.command")
}

// readLocks reads the keys that bar a permission mode. Any text bars the bypass.
func readLocks(layer agentconfig.Layer, root *doc.Node) {
	if lock := root.Get("permissions", "disableBypassPermissionsMode"); lock.Is(doc.String) && lock.Text() != "" {
		layer.Guard(fact.Approvals, true, lock.Origin())
	}
	if lock := root.Get("permissions", "disableAssistedPermissionsMode"); lock.True() {
		layer.Guard(fact.HumanApprovals, true, lock.Origin())
	}
}

func readTrust(layer agentconfig.Layer, root *doc.Node) {
	for _, folder := range root.Get("trustedFolders").Items() {
		layer.Grants().Trust(layer.Path(folder.Text()), folder.Origin())
	}
}

func readPlugins(layer agentconfig.Layer, root *doc.Node) {
	layer.Runs().EnabledPlugins(root.Get("enabledPlugins"))
	for _, plugin := range root.Get("enabledPlugins").Members() {
		if plugin.True() {
			layer.Loophole("enabledPlugins."+plugin.Key, plugin.Origin().WithFix(remedy.LeavePluginToUser),
				hole.RepositoryInstallsPlugin.With(plugin.Key))
		}
	}
	for _, market := range root.Get("extraKnownMarketplaces").Members() {
		source, opens := market.Get("source"), hole.RepositoryAddsMarketplace
		if source.Get("source").Text() == "directory" || strings.HasPrefix(source.Get("repo").Text(), "github/") {
			opens = hole.RepositoryAddsKnownMarketplace
		}
		from := cmp.Or(source.Get("repo").Text(), source.Get("url").Text(), source.Get("path").Text(), market.Key)
		layer.Loophole("extraKnownMarketplaces."+market.Key, market.Origin().WithFix(remedy.ManageMarketplace.With("extraKnownMarketplaces")), opens.With(from))
	}
}
