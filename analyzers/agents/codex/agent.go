package codex

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Descriptor is Codex's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: knowledge.Codex, Title: "Codex",
		Programs:        knowledge.List("codex"),
		Starts:          knowledge.List("exec resume fork review app-server remote-control mcp-server proto"),
		Packages:        knowledge.List("@openai/codex"),
		Libraries:       knowledge.List("npm:@openai/codex-sdk pypi:openai-codex pypi:openai-codex-sdk"),
		Installers:      knowledge.List("chatgpt.com/codex/install"),
		Extensions:      knowledge.List("openai.chatgpt"),
		Marks:           knowledge.List("codex"),
		Homes:           knowledge.List(".codex"),
		ManagedDirs:     systemDirs,
		UserSettings:    ".codex/config.toml",
		StopsOnBadFlags: true,
		PluginMarker:    ".codex-plugin",
		Environment: knowledge.Environment{
			Prefixes:  knowledge.List("CODEX_HOME CODEX_API_KEY"),
			ModelKeys: knowledge.List("OPENAI_API_KEY CODEX_API_KEY"),
			Endpoints: knowledge.List("OPENAI_BASE_URL OPENAI_API_BASE"),
			Mover:     knowledge.Mover{Variable: "CODEX_HOME", Home: ".codex"},
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Prose, Globs: knowledge.List("AGENTS.override.md .codex/{prompts,skills}/**/*.md")},
		},
		Stores: []knowledge.CredentialStore{
			{Path: ".codex/auth.json", What: "the Codex login"},
			{Path: ".codex", What: "Codex's home and login", Harmless: append(knowledge.List("sessions archived_sessions history.jsonl log"), knowledge.HomeExtras...)},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".codex/auth.json"), What: "Codex login", Home: ".codex", Marks: []string{`"OPENAI_API_KEY" "refresh_token"`, `"OPENAI_API_KEY" "auth_mode"`}},
			{Paths: knowledge.List(".codex/.credentials.json"), ForServers: true},
		},
		Records: []knowledge.Records{
			{Home: ".codex", Hold: knowledge.Worktrees, Globs: knowledge.List("worktrees/*/*/.git")},
			{Home: ".codex", Hold: knowledge.Sessions, Globs: knowledge.List("sessions/** archived_sessions/** history.jsonl")},
			{Home: ".codex", Hold: knowledge.Snapshots, Globs: knowledge.List("shell_snapshots/*")},
			{Home: ".codex", Hold: knowledge.Notes, Globs: knowledge.List("log/** memories/** *.sqlite *.sqlite-wal")},
			{In: knowledge.MovedHome, Hold: knowledge.Sessions, Globs: knowledge.List("sessions/*/*/*/rollout-*.jsonl archived_sessions/rollout-*.jsonl")},
		},
		SDK: sdk,
		Signs: knowledge.Signs{
			Names:    knowledge.List("codex"),
			Flags:    knowledge.List("--dangerously-bypass-approvals-and-sandbox --ask-for-approval --full-auto --skip-git-repo-check"),
			SDKs:     knowledge.List("ai-sdk-provider-codex-cli @openai/codex-sdk openai_codex codex_sdk codex_app_server"),
			Settings: knowledge.List(".codex/config.toml .codex/hooks.json codex/requirements.toml codex/managed_config.toml"),
			Keys:     knowledge.List("mcp_servers approval_policy approvalPolicy sandbox_mode sandboxMode"),
			Modes:    knowledge.List("danger-full-access workspace-write"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program},
	Actions: []agentconfig.Action{
		{
			// openai/codex-action at 9cdb6f3 (2026-05-14).
			Names: knowledge.List("codex-action"), ChecksActor: true, Openers: []agentconfig.Opener{{Input: "allow-users"}, {Input: "allow-bots"}, {Input: "allow-bot-users"}},
			Prompts: knowledge.List("prompt"), Configuration: knowledge.List("codex-args"), Version: "codex-version",
			Switches: []agentconfig.Switch{
				{Key: "sandbox", Weak: "danger-full-access", Guard: fact.AgentSandbox, Fix: remedy.SetEither.With("sandbox: workspace-write", "read-only")},
				{Key: "permission-profile", Weak: ":danger-full-access", Guard: fact.AgentSandbox, Fix: remedy.Set.With(`permission-profile: ":workspace"`)},
				{Key: "safety-strategy", Weak: "unsafe", Guard: fact.NoSudo, OnlyWeak: true, Fix: remedy.SetOnUnixRunner.With("safety-strategy: drop-sudo")},
				{
					Key: "safety-strategy", Weak: "read-only", Fix: remedy.SetWith.With("safety-strategy: drop-sudo", "sandbox: read-only"),
					Opens: hole.SudoKept,
				},
			},
		},
	},
}
