package knowledge

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// An AgentCommand is an executable that starts a coding agent.
type AgentCommand struct {
	// Names are those of the executable, and of the packages that npx or uvx run in its place.
	Names []string
	// Starts are first arguments that put it to work. A name that other products share needs one.
	Starts   []string
	IsShared bool
	// IsUnread says that no analyzer reads its flags.
	IsUnread bool
}

// otherCommands adds to what Agents says, and lists the agents that have no reader.
var otherCommands = []AgentCommand{
	{Names: words("claude"), Starts: words("remote-control")},
	{Names: words("codex"), Starts: words("exec resume review app-server mcp-server proto")},
	{Names: words("opencode"), Starts: words("run serve web acp github")},
	{Names: words("kiro-cli"), Starts: words("chat acp")},
	{Names: words("copilot"), IsShared: true, Starts: words("-p --prompt -i --yolo --allow-all --allow-tool --allow-all-tools --agent --acp --model")},
	{Names: words("goose"), IsShared: true, Starts: words("run session acp")},
	{Names: words("amp"), IsShared: true, Starts: words("-x --execute --stream-json")},
	{Names: words("cn"), IsShared: true, Starts: words("-p --auto")},
	// Docker Sandboxes runs nothing but agents.
	{Names: words("sbx"), IsShared: true, Starts: words("run create")},

	{Names: words("claude-code-acp claude-agent-acp codex-acp @zed-industries/claude-code-acp @zed-industries/codex-acp"), IsUnread: true},
	{Names: words("openhands openhands-ai openhands.core.main"), IsUnread: true, Starts: words("serve web acp")},
	{Names: words("qwen qwen-code @qwen-code/qwen-code"), IsUnread: true},
	{Names: words("auggie @augmentcode/auggie"), IsUnread: true},
	{Names: words("kilocode @kilocode/cli"), IsUnread: true, Starts: words("run serve")},
	{Names: words("sweagent mini-swe-agent trae-cli"), IsUnread: true, Starts: words("run run-batch")},
	{Names: words("codebuddy qodercli iflow junie plandex gptme codebuff"), IsUnread: true, Starts: words("tell")},
	{Names: words("@mariozechner/pi-coding-agent @charmland/crush @factory/cli"), IsUnread: true, Starts: words("run exec")},
	{Names: words("droid"), IsUnread: true, IsShared: true, Starts: words("exec --auto")},
	{Names: words("crush"), IsUnread: true, IsShared: true, Starts: words("run --yolo -y")},
	{Names: words("kilo"), IsUnread: true, IsShared: true, Starts: words("run serve --auto")},
	{Names: words("pi"), IsUnread: true, IsShared: true, Starts: words("-p --print --mode --provider --model --no-session")},
	{Names: words("q qchat"), IsUnread: true, IsShared: true, Starts: words("chat")},
	{Names: words("kimi"), IsUnread: true, IsShared: true, Starts: words("--yolo --print --prompt -p")},
	{Names: words("vibe"), IsUnread: true, IsShared: true, Starts: words("--prompt -p --auto-approve")},
	{Names: words("rovodev"), IsUnread: true, IsShared: true, Starts: words("run serve")},
}

// AgentCommands returns every agent's command under each of its names.
func AgentCommands() map[string]AgentCommand {
	commands := map[string]AgentCommand{}
	for _, agent := range Agents {
		names := slices.Concat(agent.Programs, agent.Packages)
		own := AgentCommand{Names: names}
		if i := slices.IndexFunc(otherCommands, func(other AgentCommand) bool { return slices.Contains(names, other.Names[0]) }); i >= 0 {
			own.Starts = otherCommands[i].Starts
		}
		for _, name := range names {
			commands[name] = own
		}
	}
	for _, command := range otherCommands {
		for _, name := range command.Names {
			commands[name] = command
		}
	}
	return commands
}

var (
	// AgentFlags are flags that only coding agents take.
	AgentFlags = words(`--dangerously-skip-permissions --allow-dangerously-skip-permissions --permission-mode --permission-prompt-tool
		--allowedTools --disallowedTools --append-system-prompt --strict-mcp-config --dangerously-bypass-approvals-and-sandbox --ask-for-approval
		--full-auto --skip-git-repo-check --allow-all-tools --trust-all-tools --dangerously-allow-all --skip-permissions-unsafe --yes-always`)

	// AgentSDKs are the modules through which a program runs an agent, as an import spells them.
	AgentSDKs = words(`@anthropic-ai/claude-agent-sdk @anthropic-ai/claude-code claude_agent_sdk claude_code_sdk claude-agent-sdk claude-code-sdk
		ClaudeAgentSDK ClaudeCodeSDK claudeagentsdk ai-sdk-provider-claude-code ai-sdk-provider-codex-cli
		@openai/codex-sdk openai_codex codex_sdk codex_app_server @github/copilot-sdk github/copilot-sdk GitHub.Copilot.SDK github.copilot.sdk
		@opencode-ai/sdk opencode-sdk opencode_ai openhands.sdk openhands.core openhands.tools aider.coders aider.main sweagent minisweagent
		@sourcegraph/amp-sdk @ampcode/sdk amp_sdk @qwen-code/sdk @augmentcode/auggie-sdk auggie_sdk @factory/droid-sdk @cursor/sdk @cline/sdk
		@google/gemini-cli-sdk pi-coding-agent`)
	// AgentSDKTypes stand for an SDK whose module has too common a name.
	AgentSDKTypes = words("CopilotClient ClaudeSDKClient ClaudeAgentOptions ClaudeCodeOptions")

	// AgentInstallers are the vendors' install scripts, without their scheme.
	AgentInstallers = words("claude.ai/install opencode.ai/install cursor.com/install ampcode.com/install aider.chat/install cli.kiro.dev/install gh.io/copilot-install")

	// AgentSettings end the paths of the settings that analyzers read.
	AgentSettings = words(`.claude/settings.json .claude/settings.local.json .claude.json managed-settings.json managed-mcp.json .mcp.json claude_desktop_config.json
		.codex/config.toml .codex/hooks.json codex/requirements.toml codex/managed_config.toml .gemini/settings.json gemini-cli/settings.json
		.cursor/mcp.json .cursor/cli.json .cursor/cli-config.json .cursor/hooks.json .cursor/sandbox.json opencode.json opencode.jsonc
		.copilot/config.json .copilot/mcp-config.json .aider.conf.yml goose/config.yaml .continue/config.yaml .kiro/settings/mcp.json
		.roo/mcp.json cline_mcp_settings.json windsurf/mcp_config.json amp/settings.json .srt-settings.json`)

	// unreadAgentSettings are globs for the end of a path, of settings that no analyzer reads.
	unreadAgentSettings = words(`.qwen/settings.json .factory/settings.json .factory/settings.local.json .factory/config.json .factory/mcp.json .factory/hooks.json
		.kilocode/mcp.json .kilocode/config.json .kilocode/cli/config.json kilo.json kilo.jsonc crush.json .crush.json
		.pi/settings.json .pi/agent/settings.json .pi/extensions/*.ts .pi/agent/extensions/*.ts
		amazonq/mcp.json amazonq/default.json amazonq/cli-agents/*.json .amazonq/mcp.json .amazonq/default.json .amazonq/cli-agents/*.json .amazonq/agents/*.json
		.augment/settings.json .augment/settings.local.json .openhands/config.toml .openhands/settings.json .openhands/agent_settings.json
		.openhands/mcp.json .openhands/hooks.json .openhands/setup.sh .junie/mcp/mcp.json .junie/allowlist.json .trae/mcp.json trae_config.yaml
		.vibe/config.toml .kimi/config.toml .iflow/settings.json .codebuddy/settings.json .qoder/settings.json .rovodev/config.yml .devin/config.json
		.gemini/*.sb fence.json .fence.json fence.jsonc`)

	// AgentSettingKeys are keys that only an agent's settings have, and that decide what it may do.
	AgentSettingKeys = words(`defaultMode permissionMode permission_mode allowDangerouslySkipPermissions enableAllProjectMcpServers
		autoAllowBashIfSandboxed allowUnsandboxedCommands apiKeyHelper PreToolUse PostToolUse SessionStart UserPromptSubmit mcpServers mcp_servers
		approval_policy approvalPolicy sandbox_mode sandboxMode defaultApprovalMode`)
	// AgentModes are values of those keys that no other product has.
	AgentModes = words("bypassPermissions acceptEdits dontAsk danger-full-access workspace-write")
)

var (
	// productNames show an agent wherever they stand in a name. Those of models, such as "claude", also name what only calls an API.
	productNames = words(`claude-code claudecode claudebox codex gemini-cli cursor-agent cursor-cli copilot-cli opencode aider openhands opendevin
		qwen-code kilocode auggie swe-agent coding-agent coding-agents kiro-cli block-goose droid-action`)
	placeNames = words("agent sandbox worker runner box dev devcontainer cli yolo container docker")
)

// NamesAgentProduct reports whether the name of an image, a chart or an action is an agent's, and not merely a model's.
func NamesAgentProduct(name string) bool {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
	joined := "-" + strings.Join(parts, "-") + "-"
	return strings.EqualFold(name, "claude") ||
		slices.ContainsFunc(productNames, func(product string) bool { return strings.Contains(joined, "-"+product+"-") }) ||
		slices.Contains(parts, "claude") && slices.ContainsFunc(parts, func(part string) bool { return slices.Contains(placeNames, part) })
}

// AgentProductNames returns the words that NamesAgentProduct looks for.
func AgentProductNames() []string { return productNames }

// IsDependency reports whether a file of a repository lies among another project's.
func IsDependency(name string) bool {
	return has.Any("/"+name, "/vendor/", "/node_modules/", "/.venv/", "/.yarn/", "/.terraform/")
}

// IsTest reports whether a file is named or placed as a test or its data is.
func IsTest(name string) bool {
	base := path.Base(name)
	stem := strings.TrimSuffix(base, path.Ext(base))
	return firstOf(name, testDirs) != "" || has.Any("/"+name, "/spec/", "/__mocks__/") || stem == "tests" || has.AnyPrefix(stem, "test_", "conftest") ||
		has.AnySuffix(stem, "_test", "_tests", ".test", ".spec", ".stories", "_spec", "Test", "Tests") || path.Ext(base) == ".bats"
}

// IsUnreadAgentSettings reports whether a path is that of an agent's settings which no analyzer reads.
func IsUnreadAgentSettings(name string) bool {
	dir, base := path.Split("/" + strings.ToLower(name))
	return slices.ContainsFunc(unreadAgentSettings, func(glob string) bool {
		if above, extension, isGlob := strings.Cut(glob, "*"); isGlob {
			return strings.HasSuffix(base, extension) && strings.HasSuffix(dir, "/"+above)
		}
		return strings.HasSuffix(base, path.Base(glob)) && strings.HasSuffix(dir+base, "/"+glob)
	})
}
