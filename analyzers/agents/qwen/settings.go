package qwen

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/gemini"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var (
	hookDialect = hooks.Dialect{
		Events: `UserPromptSubmit UserPromptExpansion Stop StopFailure MessageDisplay Notification PreToolUse PostToolUse PostToolUseFailure PostToolBatch
			SessionStart SessionEnd SessionDelete PreCompact PostCompact SubagentStart SubagentStop PermissionRequest PermissionDenied TodoCreated
			TodoCompleted InstructionsLoaded`,
		Foreign: map[string]string{"BeforeTool": "PreToolUse", "AfterTool": "PostToolUse", "BeforeAgent": "UserPromptSubmit", "AfterAgent": "Stop"},
	}
	protective = agentconfig.Keys("permissions.deny permissions.ask tools.sandbox tools.executionSandbox tools.core tools.exclude tools.approvalMode security.folderTrust.enabled")
	switches   = agentconfig.Keys("disableAllHooks security.folderTrust.enabled telemetry.enabled telemetry.logPrompts")

	// Qwen Code checks no types. startsWith takes the settings that do not end its start.
	startsWith = form.Object(form.Fields{
		"proxy":       form.Either(form.String, gemini.Unset),
		"permissions": gemini.Section(form.Fields{"allow ask deny": gemini.Texts}),
		"tools": gemini.Section(form.Fields{
			"allowed exclude": gemini.Texts, "core": form.Either(form.Strings, form.Null),
			"approvalMode": form.Either(form.Text("`default`, `plan`, `auto-edit` or `auto`", func(text string) bool { return modeOf(text) != "" }), gemini.Unset),
		}),
		"context":   gemini.Section(form.Fields{"fileName": gemini.Texts, "includeDirectories": form.Either(form.Strings, form.Null)}),
		"mcp":       gemini.Section(form.Fields{"allowed excluded": form.Either(form.ListOf(form.Any), gemini.Unset)}),
		"telemetry": gemini.Section(form.Fields{"target": form.OneOf("local gcp"), "otlpProtocol": form.OneOf("grpc http")}),
	})
	commandSandbox = form.Object(form.Fields{
		"filesystem!": form.OneOf("read-only workspace-write"), "network!": form.OneOf("closed open"), "backend": form.OneOf("auto bwrap"),
	}).Closed()
)

func readSettings(layer agentconfig.Layer, root *doc.Node) {
	root = nested(root)
	gemini.ReportRefusals(layer, title, startsWith, root)
	gemini.ReportLoneStrings(layer, root, agentconfig.Keys("permissions.deny permissions.ask tools.exclude"))
	for _, key := range switches {
		gemini.MakeBoolean(layer.Get(root, key))
	}
	for _, server := range root.Get("mcpServers").Members() {
		gemini.MakeBoolean(server.Get("trust"))
	}
	layer.NearMisses(root, protective)
	layer.Defaults().Asks()
	layer.Guard(fact.HumanApprovals, false, fact.DefaultedAt(layer.Subject.At).WithFix(remedy.Set.With(`"tools": {"approvalMode": "default"}`)))
	readMode(layer, root.Get("tools", "approvalMode"))
	readSandbox(layer, root)
	readRules(layer, root)
	readTraffic(layer, root)
	readInputs(layer, root)
	gemini.Servers.Read(layer, root.Get("mcpServers"))
	layer.Files().SkipServerLists(root.Get("mcp", "allowed"), root.Get("mcp", "excluded"))
	gemini.ReadHooks(layer, hookDialect, root.Get("hooks"))
	gemini.ReadHelpers(layer, root)
	layer.Runs().Keys(root, "ui.statusLine.command", "artifact.host.uploadCommand")
	layer.Values().Env(root.Get("env"), "")
	layer.Grants().Opens(root.Get("skills", "directories"), fact.Read)
	if layer.Subject.Scope.FromRepository() {
		layer.Switches(root, agentconfig.HooksOff("disableAllHooks", "true", nil))
	} else if layer.Subject.Kind == fact.KindAgent {
		layer.Switches(root, agentconfig.Switch{
			Key: "security.folderTrust.enabled", Weak: "false", Default: "false",
			Opens: hole.EveryRepositoryTrusted, Fix: remedy.Set.With(`"security": {"folderTrust": {"enabled": true}}`),
		})
	}
}

// flatKeys are those that the program moves to their places, over what stands there, in a file without a later `$version`.
var flatKeys = map[string]agentconfig.Key{
	"allowedTools": "tools.allowed", "approvalMode": "tools.approvalMode", "coreTools": "tools.core", "excludeTools": "tools.exclude", "sandbox": "tools.sandbox",
	"toolCallCommand": "tools.callCommand", "toolDiscoveryCommand": "tools.discoveryCommand", "shellPager": "tools.shell.pager", "mcpServerCommand": "mcp.serverCommand",
	"contextFileName": "context.fileName", "includeDirectories": "context.includeDirectories", "folderTrust": "security.folderTrust.enabled",
}

func nested(root *doc.Node) *doc.Node {
	if version, _ := root.Get("$version").Int(); version >= 2 {
		return root
	}
	for _, member := range root.Members() {
		if key, isFlat := flatKeys[member.Key]; isFlat && !member.Is(doc.Map) {
			root = with(root, key.Levels(), member)
		}
	}
	return root
}

// with returns a copy of a mapping that has a value under some keys.
func with(mapping *doc.Node, keys []string, value *doc.Node) *doc.Node {
	member := *value
	if len(keys) > 1 {
		member = *with(cmp.Or(mapping.Get(keys[0]), &doc.Node{Kind: doc.Map, At: value.Position()}), keys[1:], value)
	}
	member.Key = keys[0]
	copied := *mapping
	copied.Children = append(slices.DeleteFunc(slices.Clone(mapping.Members()), func(old *doc.Node) bool { return old.Key == member.Key }), &member)
	return &copied
}

func modeOf(written string) string {
	switch mode := strings.ToLower(strings.TrimSpace(written)); mode {
	case "auto_edit", "autoedit":
		return "auto-edit"
	case "plan", "default", "auto-edit", "auto", "yolo":
		return mode
	}
	return ""
}

func readMode(layer agentconfig.Layer, value *doc.Node) {
	mode := modeOf(value.Text())
	if mode == "" {
		return
	}
	origin := value.Origin().WithFix(remedy.SetItTo.With("default"))
	layer.Guard(fact.Approvals, mode != "yolo", origin)
	layer.Guard(fact.HumanApprovals, mode != "auto", origin)
	if mode == "auto-edit" {
		layer.Loophole(value.Key, origin, hole.EditingModeFetches)
	}
}

var turnSandboxOn = remedy.Set.With(`"tools": {"sandbox": true}`)

// readSandbox reads the sandbox around the whole program, and the one around commands, which a repository cannot set.
func readSandbox(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().NoSandbox(layer.OriginOf(root, "tools.sandbox").At, turnSandboxOn)
	readImage(layer, root.Get("tools", "sandboxImage"))
	whole, commands := root.Get("tools", "sandbox"), root.Get("tools", "executionSandbox")
	if commands != nil && layer.Subject.Kind == fact.KindAgent && !layer.Subject.Scope.FromRepository() {
		gemini.ReportRefusals(layer, title, form.Object(form.Fields{"tools": form.Object(form.Fields{commands.Key: commandSandbox})}), root)
		layer.Guard(fact.AgentSandbox, true, commands.Origin())
		layer.Guard(fact.EgressDenied, commands.Get("network").Text() == "closed", commands.OriginOf("network").WithFix(remedy.SetItTo.With("closed")))
		layer.Guard(fact.HiddenCredentials, false, fact.DefaultedAt(commands.Position()).WithFix(remedy.UseClosedContainer))
		layer.Covers(commands.Origin(), fact.ToolFiles)
		return
	}
	if commands != nil {
		layer.Ineffective(commands.Origin().WithFix(remedy.MoveToUserOrManaged), flaw.KeyNotFromRepository.With(title, "tools.executionSandbox"))
	}
	switch on, off := gemini.ReadSandboxChoice(layer, title, whole, whole, form.OneOf("docker podman sandbox-exec")); {
	case on:
		gemini.ReadWholeSandbox(layer, whole.Origin())
	case off:
		layer.Guard(fact.AgentSandbox, false, whole.Origin().WithFix(turnSandboxOn))
	case whole.Is(doc.Map):
		layer.Ineffective(whole.Origin().WithFix(turnSandboxOn), flaw.MappingForSwitch.With("tools.sandbox"))
	}
}

func readImage(layer agentconfig.Layer, image *doc.Node) {
	if image.Text() != "" {
		layer.Subject.Add(&fact.Image{Origin: image.Origin(), Reference: image.Text()})
	}
}

// readTraffic reads where the session goes, and the keys that go with it.
func readTraffic(layer agentconfig.Layer, root *doc.Node) {
	values := layer.Values()
	values.Endpoint(root.Get("proxy"), fact.ForProxy)
	for _, key := range agentconfig.Keys("model.baseUrl security.auth.baseUrl experimental.liveVoice.endpoint omni.delivery.upload.baseUrl") {
		values.Endpoint(layer.Get(root, key), fact.ForModel)
	}
	for _, provider := range root.Get("modelProviders").Members() {
		for _, model := range provider.Items() {
			values.Endpoint(model.Get("baseUrl"), fact.ForModel)
		}
	}
	for _, key := range agentconfig.Keys("security.auth.apiKey experimental.liveVoice.apiKey") {
		if value := layer.Get(root, key); value != nil {
			values.Secret(value)
		}
	}
	layer.Switches(root, agentconfig.Switch{Key: "artifact.publisher", Weak: "host oss", Guard: fact.PrivateSessions, OnlyWeak: true, Fix: remedy.SetItTo.With("local")})
	gemini.ReadTelemetry(layer, root.Get("telemetry"), false)
}

// readInputs reads who, beside the user, can put words to the agent.
func readInputs(layer agentconfig.Layer, root *doc.Node) {
	if file := root.Get("dualOutput", "inputFile"); file.Text() != "" {
		layer.Loophole(file.Key, file.Origin().WithFix(remedy.Remove.With(file.Key)), hole.UnlistedChannel)
	}
	if !layer.Subject.Scope.FromRepository() {
		layer.Switches(root, agentconfig.Switch{Key: "agents.crossSessionInbound", Weak: "accept", Opens: hole.UnlistedChannel, Fix: remedy.SetItTo.With("hold")})
	}
	for _, channel := range root.Get("channels").Members() {
		layer.When("the channel `"+agentconfig.ShortName(channel.Key)+"` runs", func() {
			layer.Switches(channel, agentconfig.Switch{Key: "senderPolicy", Weak: "open", Guard: fact.TrustedTriggers, OnlyWeak: true, Fix: remedy.SetItTo.With("allowlist")})
			readMode(layer, channel.Get("approvalMode"))
		})
	}
}
