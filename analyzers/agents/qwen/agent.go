package qwen

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Descriptor is Qwen Code's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: knowledge.Qwen, Title: title,
		Programs:     knowledge.List("qwen qwen-code"),
		Packages:     knowledge.List("@qwen-code/qwen-code"),
		Libraries:    knowledge.List("npm:@qwen-code/sdk pypi:qwen-code-sdk"),
		Marks:        knowledge.List("qwen-code"),
		Homes:        knowledge.List(".qwen"),
		HomeFiles:    knowledge.List(".qwen/extensions/*/{qwen-extension.json,hooks/hooks.json,agents/*.md,skills/*/SKILL.md,QWEN.md}"),
		ManagedDirs:  systemDirs,
		UserSettings: ".qwen/settings.json",
		PluginMarker: "qwen-extension.json",
		Environment: knowledge.Environment{
			Prefixes:  knowledge.List("QWEN_CODE_ QWEN_SANDBOX"),
			ModelKeys: knowledge.List("DASHSCOPE_API_KEY QWEN_API_KEY"),
			Endpoints: knowledge.List("QWEN_BASE_URL"),
			Steering:  knowledge.List("QWEN_SANDBOX_IMAGE QWEN_SANDBOX_PROXY_COMMAND QWEN_SYSTEM_MD QWEN_SYSTEM_IDENTITY_MD"),
			Moving:    knowledge.List("QWEN_CODE_SYSTEM_SETTINGS_PATH QWEN_CODE_SYSTEM_DEFAULTS_PATH QWEN_CODE_TRUSTED_FOLDERS_PATH QWEN_CODE_MCP_APPROVALS_PATH"),
			Mover:     knowledge.Mover{Variable: "QWEN_HOME", Home: ".qwen"},
			Switches: []knowledge.VariableSwitch{
				{Names: knowledge.List("QWEN_SANDBOX"), Values: knowledge.Negative, Guard: fact.AgentSandbox},
				{Names: knowledge.List("QWEN_TLS_INSECURE"), Values: knowledge.Affirmative, Guard: fact.VerifiedTLS},
			},
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Subagent, Globs: knowledge.List(".qwen/agents/**/*.md")},
			{Role: knowledge.Prose, Globs: knowledge.List(".qwen/system.md .qwen/{rules,skills}/**/*.md")},
		},
		Stores: []knowledge.CredentialStore{
			{Path: ".qwen/oauth_creds.json", What: "the Qwen Code login"},
			{Path: ".qwen", What: "Qwen Code's home and login", Harmless: knowledge.HomeExtras},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".qwen/oauth_creds.json"), What: "Qwen Code login"},
			{Paths: knowledge.List(".qwen/mcp-oauth-tokens.json"), ForServers: true},
		},
		Records: []knowledge.Records{
			{Home: ".qwen", Hold: knowledge.Sessions, Globs: knowledge.List("projects/*/chats/** tmp/*/checkpoints/** tmp/*/logs.json tmp/*/shell_history")},
			{Home: ".qwen", Hold: knowledge.Notes, Globs: knowledge.List("tmp/*/tool-results/** debug/*")},
		},
		Signs: knowledge.Signs{
			Names:    knowledge.List("qwen-code"),
			SDKs:     knowledge.List("@qwen-code/sdk"),
			Settings: knowledge.List(".qwen/settings.json qwen-code/settings.json"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program},
	Actions: []agentconfig.Action{
		{
			// QwenLM/qwen-code-action at a08dc88 (2026-01-05).
			Names:   knowledge.List("qwen-code-action"),
			Prompts: knowledge.List("prompt"), Configuration: knowledge.List("settings"), Packages: knowledge.List("extensions"), Version: "qwen_cli_version",
			Keys:     []agentconfig.ActionKey{{Input: "openai_api_key", Variable: "OPENAI_API_KEY"}},
			Switches: []agentconfig.Switch{agentconfig.PublicLog("qwen_debug"), agentconfig.PublicLog("upload_artifacts")},
		},
	},
}
