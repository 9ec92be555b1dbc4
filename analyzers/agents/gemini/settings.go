package gemini

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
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
		Key: "security.folderTrust.enabled", Weak: "false", Loophole: fact.AutoTrust,
		Effect: "Every folder is trusted, so any repository's settings, hooks and servers apply.", Fix: "Remove `folderTrust`.",
	}
	hooksSwitch = agentconfig.HooksOff("hooksConfig.enabled", "false", "Remove `hooksConfig`.")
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
	layer.AsksByDefault()
	layer.NearMisses(root, protective)
	layer.Switches(root, trustSwitch)
	readSandbox(layer, root)
	readApprovals(layer, root)
	readVariables(layer, root)
	readTelemetry(layer, root.Get("telemetry"))
	readOldKeys(layer, root)
	servers.Read(layer, root.Get("mcpServers"))
	layer.SkipServerLists(root.Get("mcp", "allowed"), root.Get("mcp", "excluded"))
	hookDialect.Read(layer, root.Get("hooks"))
	layer.Commands(root, "tools.discoveryCommand", "tools.callCommand", "mcp.serverCommand")
	layer.Opens(root.Get("context", "includeDirectories"), fact.Write)
	followPolicies(layer, slices.Concat(root.Get("policyPaths").Items(), root.Get("adminPolicyPaths").Items())...)
	if layer.Subject.Scope.FromRepository() {
		layer.Switches(root, hooksSwitch)
		if disabled := root.Get("hooksConfig", "disabled"); len(disabled.Items()) > 0 {
			layer.Loophole(fact.GuardOff, "hooksConfig.disabled", disabled.Origin().WithFix("Remove `disabled`."), "The repository switches off hooks by name, the user's own included.")
		}
	}
	if admin := root.Get("admin"); len(admin.Members()) > 0 {
		layer.Ineffective(admin.Origin().WithFix("Set it in the management console, or use `security.disableYoloMode` in the system settings."),
			"%s takes `admin` only from the server, and ignores it in every file.", checkedVersion)
	}
}

func readApprovals(layer agentconfig.Layer, root *doc.Node) {
	for _, list := range toolLists {
		for _, rule := range layer.Get(root, list.key).Items() {
			readToolRule(layer, list.effect, rule.Text(), rule.Origin())
		}
	}
	if mode := root.Get("general", "defaultApprovalMode"); mode.Text() == "yolo" {
		layer.Loophole(fact.BypassOffered, mode.Key, mode.Origin().WithFix("Remove `defaultApprovalMode`."),
			"The settings ask for approvals to be off. "+checkedVersion+" takes `yolo` only as a flag, and discards it here.").Minor = true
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
		layer.Commands(root, "toolDiscoveryCommand", "toolCallCommand", "mcpServerCommand")
	})
}

func isShell(tool string) bool { return tool == "run_shell_command" || tool == "ShellTool" }

// readToolRule reads a tool's name, which for the shell may have a prefix: "run_shell_command(git)".
func readToolRule(layer agentconfig.Layer, effect fact.Effect, rule string, origin fact.Origin) {
	switch tool, prefix := agentconfig.CutCall(rule); {
	case isShell(tool), tool == "*":
		if effect == fact.Allow {
			origin.Fix = "Name the commands that are needed, as in `run_shell_command(make test)`."
		}
		layer.CommandRule(effect, agentconfig.PrefixPattern(prefix), rule, origin)
	case tool == "mcp_*":
		layer.ToolRule(effect, "*", "*", origin)
	case tool == "web_fetch" && effect == fact.Deny:
		layer.Subject.Add(&fact.ToolPath{Origin: origin, Tool: fact.ToolWeb, Enforcer: fact.ByDisabling})
	case tool == "web_fetch" && effect == fact.Allow:
		layer.Loophole(fact.OpenChannel, tool, origin.WithFix("Remove `web_fetch`, so that each fetch asks."), "Any URL is fetched unasked, so the agent can send data out in one.")
	}
}

func readVariables(layer agentconfig.Layer, root *doc.Node) {
	redaction := root.Get("security", "environmentVariableRedaction")
	layer.Switches(redaction, agentconfig.Switch{Key: "enabled", Weak: "false", Guard: fact.FilteredVariables, Fix: "Set `\"enabled\": true`."})
	for _, name := range redaction.Get("allowed").Items() {
		layer.Inherit(name.Text(), name.Origin().WithFix("Remove this name from `allowed`."), "")
	}
}

func readTelemetry(layer agentconfig.Layer, telemetry *doc.Node) {
	// With outfile, nothing is sent.
	if telemetry.Get("enabled").False() || telemetry.Get("outfile").Text() != "" {
		return
	}
	host := knowledge.HostOf(layer.Endpoint(telemetry.Get("otlpEndpoint"), fact.ForTelemetry))
	leaves := telemetry.Get("target").Text() == "gcp" || host != "" && knowledge.ReachOf(host) != knowledge.Loopback
	if prompts := telemetry.Get("logPrompts"); leaves && prompts.True() {
		layer.Guard(fact.PrivateSessions, false, prompts.Origin().WithFix("Set `\"logPrompts\": false`."))
	}
}
