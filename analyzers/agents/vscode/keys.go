package vscode

import (
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/amp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

const (
	keyTerminal    agentconfig.Key = "chat.tools.terminal.autoApprove"
	keyAutoApprove agentconfig.Key = "chat.tools.terminal.enableAutoApprove"
	keySandbox     agentconfig.Key = "chat.agent.sandbox.enabled"
	keyNetwork     agentconfig.Key = "chat.agent.sandbox.allowNetwork"
	keyFilter      agentconfig.Key = "chat.agent.networkFilter"
	keyAllowed     agentconfig.Key = "chat.agent.allowedNetworkDomains"
	keyDenied      agentconfig.Key = "chat.agent.deniedNetworkDomains"
	keyOutbound    agentconfig.Key = "chat.agent.sandbox.network.allowNetwork"
	keyHosts       agentconfig.Key = "chat.agent.sandbox.network.allowedDomains"
	keyBlocked     agentconfig.Key = "chat.agent.sandbox.network.deniedDomains"
	keyPaths       agentconfig.Key = "chat.agent.sandbox.fileSystem.userConfiguredPaths"
	keyRuntime     agentconfig.Key = "chat.agent.sandbox.advanced.runtime"
	keyRetry       agentconfig.Key = "chat.agent.sandbox.allowUnsandboxedCommands"
	keyURLs        agentconfig.Key = "chat.tools.urls.autoApprove"
	keyEdits       agentconfig.Key = "chat.tools.edits.autoApprove"
	keyHookFiles   agentconfig.Key = "chat.hookFilesLocations"
	keyReadFolders agentconfig.Key = "github.copilot.chat.additionalReadAccessFolders"
)

var switches = []agentconfig.Switch{
	{Key: "chat.tools.global.autoApprove", Weak: "true", Guard: fact.Approvals, OnlyWeak: true},
	{Key: "chat.tools.autoApprove", Weak: "true", Guard: fact.Approvals, OnlyWeak: true},
	{Key: "chat.permissions.default", Weak: "autoApprove autopilot", Guard: fact.Approvals, OnlyWeak: true},
	{Key: "chat.defaultConfiguration.approvals", Weak: "allowAll autoApprove", Guard: fact.Approvals, OnlyWeak: true, Fix: remedy.Remove.With("approvals")},
	{Key: "chat.defaultConfiguration.approvals", Weak: "assisted", Guard: fact.HumanApprovals, OnlyWeak: true, Fix: remedy.Remove.With("approvals")},
	{Key: "chat.assistedPermissions.enabled", Weak: "true", Guard: fact.HumanApprovals, OnlyWeak: true},
	{Key: "chat.tools.terminal.blockDetectedFileWrites", Weak: "never", Guard: fact.ConfinedWrites, OnlyWeak: true},
	{Key: "github.copilot.chat.claudeAgent.allowDangerouslySkipPermissions", Weak: "true", Opens: hole.BypassInEditor},
	{Key: "claudeCode.allowDangerouslySkipPermissions", Weak: "true", Opens: hole.BypassInEditor},
	{Key: "claudeCode.initialPermissionMode", Weak: "bypassPermissions", Guard: fact.Approvals, OnlyWeak: true},
	{
		Key: "chat.tools.terminal.ignoreDefaultAutoApproveRules", Weak: "true",
		Opens: hole.BuiltInAskListDropped,
	},
	{
		Key: "task.allowAutomaticTasks", Weak: "on",
		Opens: hole.AutomaticTasksStart,
	},
	{
		Key: "security.workspace.trust.enabled", Weak: "false",
		Opens: hole.EveryWorkspaceTrusted,
	},
}

var (
	// userOnly are the settings that a workspace cannot make.
	userOnly = agentconfig.Keys("chat.tools.global.autoApprove security.workspace.trust.enabled task.allowAutomaticTasks")
	// retired gives the release from which a key is not read.
	retired = map[agentconfig.Key]string{"chat.tools.autoApprove": "1.104"}

	// commandMaps are the present and earlier names of the map of approved commands.
	commandMaps = append(agentconfig.Keys("chat.agent.terminal.autoApprove chat.agent.terminal.allowList github.copilot.chat.agent.terminal.allowList"), keyTerminal)
	// prefixLists are the lists of approved commands of extensions and of other editors.
	prefixLists = agentconfig.Keys("roo-cline.allowedCommands windsurf.cascadeCommandsAllowList")
	// globLists are exact but for their wildcards.
	globLists = agentconfig.Keys("kiroAgent.trustedCommands")
	// sandboxKeys turn the sandbox on, the present one first.
	sandboxKeys = []agentconfig.Key{keySandbox, "chat.agent.sandbox.enabledWindows", "chat.tools.terminal.sandbox.enabled"}
	fileSystems = agentconfig.Keys("chat.agent.sandbox.fileSystem.linux chat.agent.sandbox.fileSystem.mac chat.agent.sandbox.fileSystem.windows")
	terminals   = agentconfig.Keys("terminal.integrated.env.linux terminal.integrated.env.osx terminal.integrated.env.windows")
	protective  = []agentconfig.Key{keySandbox, keyNetwork, keyFilter, keyAllowed, keyDenied, keyOutbound, keyHosts, keyBlocked, keyRetry, keyAutoApprove}
)

var knownKeys = sync.OnceValue(func() []agentconfig.Key {
	keys := slices.Concat(commandMaps, prefixLists, globLists, sandboxKeys, fileSystems, terminals, protective,
		[]agentconfig.Key{keyURLs, keyEdits, keyHookFiles, keyReadFolders, keyPaths, keyRuntime}, amp.Keys())
	for _, each := range slices.Concat(switches, sandboxHoles, sandboxOpenings) {
		keys = append(keys, each.Key)
	}
	return keys
})

// flatten gives a setting that is written as nested objects its whole dotted key, as the editor does.
func flatten(root *doc.Node) *doc.Node {
	flat := &doc.Node{Kind: doc.Map, At: root.Position()}
	var add func(prefix string, mapping *doc.Node)
	add = func(prefix string, mapping *doc.Node) {
		for _, member := range mapping.Members() {
			named := *member
			named.Key = prefix + member.Key
			if member.Is(doc.Map) && slices.ContainsFunc(knownKeys(), func(key agentconfig.Key) bool { return strings.HasPrefix(string(key), named.Key+".") }) {
				add(named.Key+".", member)
			} else {
				flat.Children = append(flat.Children, &named)
			}
		}
	}
	add("", root)
	return flat
}
