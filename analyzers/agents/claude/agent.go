package claude

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Descriptor is Claude Code's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: knowledge.ClaudeCode, Title: "Claude Code",
		Programs:     knowledge.List("claude claude-code"),
		Starts:       knowledge.List("remote-control"),
		Packages:     knowledge.List("@anthropic-ai/claude-code"),
		Libraries:    knowledge.List("npm:@anthropic-ai/claude-agent-sdk pypi:claude-agent-sdk pypi:claude-code-sdk"),
		Installers:   knowledge.List("claude.ai/install"),
		Extensions:   knowledge.List("anthropic.claude-code"),
		Marks:        knowledge.List("claude claudebox claudecode"),
		Homes:        knowledge.List(".claude"),
		ProjectDirs:  knowledge.List(".claude-plugin"),
		HomeFiles:    knowledge.List(".claude.json"),
		ManagedDirs:  managedDirs,
		UserSettings: ".claude/settings.json",
		ReleasesDir:  ".local/share/claude/versions",
		PluginMarker: ".claude-plugin",
		Environment: knowledge.Environment{
			Prefixes:  knowledge.List("CLAUDE_CODE_ CLAUDE_CONFIG_DIR"),
			ModelKeys: knowledge.List("ANTHROPIC_*KEY ANTHROPIC_AUTH_TOKEN CLAUDE_CODE_OAUTH_*"),
			Endpoints: knowledge.List("ANTHROPIC_BASE_URL ANTHROPIC_*_BASE_URL ANTHROPIC_API_URL"),
			Steering:  knowledge.List("CLAUDE_CODE_SHELL CLAUDE_CODE_SHELL_PREFIX CLAUDE_ENV_FILE CLAUDE_CODE_GIT_BASH_PATH CLAUDE_CODE_PROCESS_WRAPPER"),
			Moving:    knowledge.List("CLAUDE_CODE_PLUGIN_CACHE_DIR CLAUDE_CODE_PLUGIN_SEED_DIR"),
			Mover:     knowledge.Mover{Variable: "CLAUDE_CONFIG_DIR", Home: ".claude"},
			Switches: []knowledge.VariableSwitch{
				{Names: knowledge.List("OTEL_LOG_USER_PROMPTS OTEL_LOG_TOOL_CONTENT OTEL_LOG_TOOL_DETAILS OTEL_LOG_RAW_API_BODIES OTEL_LOG_ASSISTANT_RESPONSES OTEL_LOG_SYSTEM_PROMPTS"), Values: knowledge.Affirmative, Guard: fact.PrivateSessions},
			},
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Skill, Globs: knowledge.List(".claude/skills/**/SKILL.md .claude/commands/**/*.md")},
			{Role: knowledge.Subagent, Globs: knowledge.List(".claude/agents/**/*.md")},
			{Role: knowledge.Memory, Globs: knowledge.List("CLAUDE.md CLAUDE.local.md .claude/rules/**/*.md")},
			{Role: knowledge.Prose, Globs: knowledge.List(".claude/{skills,output-styles}/**/*.md")},
		},
		Stores: []knowledge.CredentialStore{
			{Path: ".claude/.credentials.json", What: "the Claude Code login"},
			{Path: ".claude.json", What: "Claude Code's account and server settings"},
			{Path: ".claude", What: "Claude Code's home and login", Harmless: append(knowledge.List("*.sh tmp plans todos tasks projects file-history history.jsonl session-env shell-snapshots statsig debug cache"), knowledge.HomeExtras...)},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".claude/.credentials.json"), What: "Claude Code login", Home: ".claude", Marks: []string{`"claudeAiOauth"`}},
		},
		Records: []knowledge.Records{
			{Home: ".claude", Hold: knowledge.Worktrees, Globs: knowledge.List("worktrees/*/.git")},
			{Home: ".claude", Hold: knowledge.Sessions, Globs: knowledge.List("projects/**/*.jsonl history.jsonl")},
			{Home: ".claude", Hold: knowledge.Snapshots, Globs: knowledge.List("shell-snapshots/* session-env/**")},
			{Home: ".claude", Hold: knowledge.Edits, Globs: knowledge.List("file-history/**")},
			{Home: ".claude", Hold: knowledge.Notes, Globs: knowledge.List("projects/** paste-cache/** debug/** plans/** tasks/** todos/** uploads/** backups/**")},
			{In: knowledge.MovedHome, Hold: knowledge.Sessions, Globs: knowledge.List("projects/-*/**/*.jsonl projects/?--*/**/*.jsonl")},
			{In: knowledge.MovedHome, Hold: knowledge.Snapshots, Globs: knowledge.List("shell-snapshots/snapshot-*.sh")},
		},
		SDK: sdk,
		Signs: knowledge.Signs{
			Names: knowledge.List("claude-code claudecode claudebox"),
			Flags: knowledge.List(`--dangerously-skip-permissions --allow-dangerously-skip-permissions --permission-mode --permission-prompt-tool --allowedTools
--disallowedTools --append-system-prompt --strict-mcp-config`),
			SDKs: knowledge.List(`@anthropic-ai/claude-agent-sdk @anthropic-ai/claude-code claude_agent_sdk claude_code_sdk claude-agent-sdk claude-code-sdk
ClaudeAgentSDK ClaudeCodeSDK claudeagentsdk ai-sdk-provider-claude-code`),
			SDKTypes: knowledge.List("ClaudeSDKClient ClaudeAgentOptions ClaudeCodeOptions"),
			Settings: knowledge.List(`.claude/settings.json .claude/settings.local.json .claude.json managed-settings.json managed-mcp.json .mcp.json
claude_desktop_config.json`),
			Keys: knowledge.List(`defaultMode permissionMode permission_mode allowDangerouslySkipPermissions enableAllProjectMcpServers
autoAllowBashIfSandboxed allowUnsandboxedCommands apiKeyHelper PreToolUse PostToolUse SessionStart UserPromptSubmit
mcpServers`),
			Modes: knowledge.List("bypassPermissions acceptEdits dontAsk"),
		},
	},
	Formats:      func() []analyzers.Format { return []analyzers.Format{Settings, State, IgnoreFile} },
	CommandLines: []analyzers.Program{Program},
	Actions: []agentconfig.Action{
		{
			// anthropics/claude-code-action at 24dcd50 (2026-08-22), with the inputs of v0.
			Names: knowledge.List("claude-code-action"), ChecksActor: true, RestoresSettings: true,
			Openers: []agentconfig.Opener{{Input: "allowed_non_write_users", Needs: "github_token"}, {Input: "allowed_bots"}},
			Prompts: actionPrompts, Keys: actionKeys, Configuration: actionConfiguration, Packages: knowledge.List("plugins plugin_marketplaces"),
			Switches: []agentconfig.Switch{agentconfig.PublicLog("show_full_output"), agentconfig.PublicLog("display_report")},
		},
		{
			// The same commit.
			Names:   knowledge.List("claude-code-base-action claude-code-action/base-action"),
			Prompts: actionPrompts, Keys: actionKeys, Configuration: actionConfiguration, Packages: knowledge.List("plugins plugin_marketplaces"),
			Switches: []agentconfig.Switch{agentconfig.PublicLog("show_full_output")},
		},
	},
}

var (
	actionPrompts       = knowledge.List("prompt direct_prompt override_prompt custom_instructions system_prompt append_system_prompt claude_args")
	actionConfiguration = knowledge.List("settings mcp_config claude_env")
	actionKeys          = []agentconfig.ActionKey{
		{Input: "anthropic_api_key", Variable: "ANTHROPIC_API_KEY"}, {Input: "claude_code_oauth_token", Variable: "CLAUDE_CODE_OAUTH_TOKEN"},
		{Input: "github_token", Variable: "GITHUB_TOKEN"}, {Input: "ssh_signing_key", Variable: "SSH_SIGNING_KEY"},
	}
)
