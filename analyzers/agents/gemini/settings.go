package gemini

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var (
	servers     = mcp.Dialect{URL: "url httpUrl", Secrets: "oauth.clientSecret", Tools: "includeTools", Trust: "trust"}
	hookDialect = hooks.Dialect{
		Events: "SessionStart SessionEnd BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection BeforeTool AfterTool PreCompress Notification",
		Foreign: map[string]string{
			"PreToolUse": "BeforeTool", "PostToolUse": "AfterTool", "UserPromptSubmit": "BeforeAgent", "Stop": "AfterAgent", "PreCompact": "PreCompress",
		},
	}
	trustSwitch = agentconfig.Switch{
		Key: "security.folderTrust.enabled", Weak: "false",
		Opens: hole.EveryRepositoryTrusted, Fix: remedy.Remove.With("folderTrust"),
	}
	hooksSwitch = agentconfig.HooksOff("hooksConfig.enabled", "false", remedy.Remove.With("hooksConfig"))
	protective  = agentconfig.Keys(`tools.sandbox tools.core tools.exclude tools.confirmationRequired security.toolSandboxing
		security.disableYoloMode security.disableAlwaysAllow security.blockGitExtensions security.allowedExtensions
		security.folderTrust.enabled security.environmentVariableRedaction.enabled`)
	toolLists = []struct {
		key, old agentconfig.Key
		effect   fact.Effect
	}{
		{"tools.allowed", "allowedTools", fact.Allow},
		// It reads as a restriction, but each entry becomes an allow rule too.
		{"tools.core", "coreTools", fact.Allow},
		{"tools.exclude", "excludeTools", fact.Deny},
		{"tools.confirmationRequired", "", fact.Ask},
	}
)

func readSettings(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().Asks()
	layer.NearMisses(root, protective)
	layer.Switches(root, trustSwitch)
	readSandbox(layer, root)
	readApprovals(layer, root)
	readVariables(layer, root)
	readTelemetry(layer, root.Get("telemetry"))
	readOldKeys(layer, root)
	servers.Read(layer, root.Get("mcpServers"))
	layer.Files().SkipServerLists(root.Get("mcp", "allowed"), root.Get("mcp", "excluded"))
	hookDialect.Read(layer, root.Get("hooks"))
	layer.Runs().Keys(root, "tools.discoveryCommand", "tools.callCommand", "mcp.serverCommand")
	layer.Grants().Opens(root.Get("context", "includeDirectories"), fact.Write)
	followPolicies(layer, slices.Concat(root.Get("policyPaths").Items(), root.Get("adminPolicyPaths").Items())...)
	if layer.Subject.Scope.FromRepository() {
		layer.Switches(root, hooksSwitch)
		if disabled := root.Get("hooksConfig", "disabled"); len(disabled.Items()) > 0 {
			layer.Loophole("hooksConfig.disabled", disabled.Origin().WithFix(remedy.Remove.With("disabled")), hole.UserHooksOffByName)
		}
	}
	if admin := root.Get("admin"); len(admin.Members()) > 0 {
		layer.Ineffective(admin.Origin().WithFix(remedy.SetInConsole.With("security.disableYoloMode")),
			flaw.AdminInFile.With(checkedVersion))
	}
}

func readApprovals(layer agentconfig.Layer, root *doc.Node) {
	for _, list := range toolLists {
		for _, rule := range layer.Get(root, list.key).Items() {
			readToolRule(layer, list.effect, rule.Text(), rule.Origin())
		}
	}
	if mode := root.Get("general", "defaultApprovalMode"); mode.Text() == "yolo" {
		layer.Loophole(mode.Key, mode.Origin().WithFix(remedy.Remove.With("defaultApprovalMode")),
			hole.BypassDiscarded.With(checkedVersion))
	}
	if disabled := root.Get("security", "disableYoloMode"); disabled.True() {
		layer.Guard(fact.Approvals, true, disabled.Origin())
	}
}

// readOldKeys reads the flat spellings that early releases had.
func readOldKeys(layer agentconfig.Layer, root *doc.Node) {
	layer.Inert(checkedVersion+" no longer has this key", func() {
		for _, list := range toolLists {
			for _, rule := range layer.Get(root, list.old).Items() {
				readToolRule(layer, list.effect, rule.Text(), rule.Origin())
			}
		}
		layer.Switches(root, agentconfig.Switch{Key: "sandbox", Weak: "false", Guard: fact.AgentSandbox, OnlyWeak: true, Fix: turnSandboxOn})
		layer.Runs().Keys(root, "toolDiscoveryCommand", "toolCallCommand", "mcpServerCommand")
	})
}

func isShell(tool string) bool { return tool == "run_shell_command" || tool == "ShellTool" }

// readToolRule reads a tool's name, which for the shell may have a prefix: "run_shell_command(git)".
func readToolRule(layer agentconfig.Layer, effect fact.Effect, rule string, origin fact.Origin) {
	switch tool, prefix := agentconfig.CutCall(rule); {
	case isShell(tool), tool == "*":
		if effect == fact.Allow {
			origin.Fix = remedy.NameCommandsAs.With("run_shell_command(make test)")
		}
		layer.Grants().Command(effect, agentconfig.PrefixPattern(prefix), rule, origin)
	case tool == "mcp_*":
		layer.Grants().Tool(effect, "*", "*", origin)
	case tool == "web_fetch" && effect == fact.Deny:
		layer.Subject.Add(&fact.ToolPath{Origin: origin, Tool: fact.ToolWeb, Enforcer: fact.ByDisabling})
	case tool == "web_fetch" && effect == fact.Allow:
		layer.Loophole(tool, origin.WithFix(remedy.AskForEachFetch.With("web_fetch")), hole.AnyURLFetched)
	}
}

func readVariables(layer agentconfig.Layer, root *doc.Node) {
	redaction := root.Get("security", "environmentVariableRedaction")
	layer.Switches(redaction, agentconfig.Switch{Key: "enabled", Weak: "false", Guard: fact.FilteredVariables, Fix: remedy.Set.With(`"enabled": true`)})
	for _, name := range redaction.Get("allowed").Items() {
		layer.Values().Inherit(name.Text(), name.Origin().WithFix(remedy.RemoveNameFrom.With("allowed")), "")
	}
}

func readTelemetry(layer agentconfig.Layer, telemetry *doc.Node) {
	// With outfile, nothing is sent.
	if telemetry.Get("enabled").False() || telemetry.Get("outfile").Text() != "" {
		return
	}
	host := knowledge.HostOf(layer.Values().Endpoint(telemetry.Get("otlpEndpoint"), fact.ForTelemetry))
	leaves := telemetry.Get("target").Text() == "gcp" || host != "" && knowledge.ReachOf(host) != knowledge.Loopback
	if prompts := telemetry.Get("logPrompts"); leaves && prompts.True() {
		layer.Guard(fact.PrivateSessions, false, prompts.Origin().WithFix(remedy.Set.With(`"logPrompts": false`)))
	}
}
