package gemini

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var (
	sessions = knowledge.List("tmp/*/chats/** tmp/*/checkpoints/** tmp/*/checkpoint-*.json tmp/*/logs.json tmp/*/logs/** tmp/*/shell_history")
	outputs  = knowledge.List("tmp/*/tool-outputs/** tmp/*/memory/**")
)

// Descriptor is Gemini CLI's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: knowledge.Gemini, Title: "Gemini CLI",
		Programs:     knowledge.List("gemini"),
		Packages:     knowledge.List("@google/gemini-cli"),
		Libraries:    knowledge.List("npm:@google/gemini-cli-sdk npm:@google/gemini-cli-core"),
		Extensions:   knowledge.List("google.gemini-cli-vscode-ide-companion google.geminicodeassist"),
		Marks:        knowledge.List("gemini-cli"),
		Homes:        knowledge.List(".gemini"),
		ManagedDirs:  systemDirs,
		UserSettings: ".gemini/settings.json",
		PluginMarker: manifestName,
		HomeFiles:    knowledge.List(".gemini/extensions/*/{hooks/hooks.json,policies/*.toml,commands/**/*.toml,agents/*.md,skills/*/SKILL.md,GEMINI.md,.env} .cache/.gemini/trustedFolders.json"),
		Environment: knowledge.Environment{
			Prefixes:  knowledge.List("GEMINI_CLI_ GEMINI_SANDBOX"),
			ModelKeys: knowledge.List("GEMINI_API_KEY GOOGLE_API_KEY"),
			Endpoints: knowledge.List("GOOGLE_GEMINI_BASE_URL GOOGLE_VERTEX_BASE_URL CODE_ASSIST_ENDPOINT"),
			Steering: knowledge.List(`SANDBOX_FLAGS SANDBOX_MOUNTS GEMINI_SANDBOX_IMAGE GEMINI_SANDBOX_PROXY_COMMAND BUILD_SANDBOX SEATBELT_PROFILE
SANDBOX_ENV SANDBOX_PORTS GEMINI_SYSTEM_MD GEMINI_CLI_IDE_SERVER_STDIO_COMMAND GEMINI_CLI_EXTENSION_REGISTRY_URI`),
			Moving:   knowledge.List("GEMINI_CLI_SYSTEM_SETTINGS_PATH GEMINI_CLI_SYSTEM_DEFAULTS_PATH GEMINI_CLI_TRUSTED_FOLDERS_PATH"),
			Trusting: knowledge.List("GEMINI_CLI_TRUST_WORKSPACE"),
			Mover:    knowledge.Mover{Variable: "GEMINI_CLI_HOME", Home: "."},
			Switches: []knowledge.VariableSwitch{
				{Names: knowledge.List("GEMINI_SANDBOX"), Values: knowledge.Negative, Guard: fact.AgentSandbox},
			},
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Memory, Globs: knowledge.List("GEMINI.md")},
			{Role: knowledge.Subagent, Globs: knowledge.List(".gemini/agents/**/*.md")},
			{Role: knowledge.Prose, Globs: knowledge.List(".gemini/{system,styleguide}.md .gemini/skills/**/*.md")},
		},
		Stores: []knowledge.CredentialStore{
			{Path: ".gemini/oauth_creds.json", What: "the Gemini CLI login"},
			{Path: ".cache/.gemini", What: "the logins and transcripts of Gemini CLI's sandbox"},
			{Path: ".gemini", What: "Gemini CLI's home and login", Harmless: knowledge.HomeExtras},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".gemini/oauth_creds.json"), What: "Gemini CLI login", Home: ".gemini"},
			// Its key is derived from the names of the host and the user, so the encryption stops nobody.
			{Paths: knowledge.List(".gemini/gemini-credentials.json"), What: "Gemini CLI login", Home: ".gemini", Form: knowledge.WholeFile},
			{Paths: knowledge.List(".gemini/mcp-oauth-tokens.json .gemini/a2a-oauth-tokens.json .cache/.gemini/mcp-oauth-tokens.json .cache/.gemini/a2a-oauth-tokens.json"), ForServers: true},
		},
		Records: []knowledge.Records{
			// Under Seatbelt they go to the cache.
			{Home: ".cache/.gemini", Hold: knowledge.Sessions, Globs: sessions},
			{Home: ".cache/.gemini", Hold: knowledge.Notes, Globs: outputs},
			{Home: ".gemini", Hold: knowledge.Sessions, Globs: sessions},
			{Home: ".gemini", Hold: knowledge.Notes, Globs: outputs},
		},
		Signs: knowledge.Signs{
			Names:    knowledge.List("gemini-cli"),
			SDKs:     knowledge.List("@google/gemini-cli-sdk"),
			Settings: knowledge.List(".gemini/settings.json gemini-cli/settings.json"),
			Keys:     knowledge.List("defaultApprovalMode"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program},
	Actions: []agentconfig.Action{
		{
			// google-github-actions/run-gemini-cli at 3ca2577 (2026-04-27).
			Names:   knowledge.List("run-gemini-cli gemini-cli-action"),
			Prompts: knowledge.List("prompt"), Configuration: knowledge.List("settings"), Packages: knowledge.List("extensions"), Version: "gemini_cli_version",
			Keys:     []agentconfig.ActionKey{{Input: "gemini_api_key", Variable: "GEMINI_API_KEY"}, {Input: "google_api_key", Variable: "GOOGLE_API_KEY"}},
			Switches: []agentconfig.Switch{agentconfig.PublicLog("gemini_debug"), agentconfig.PublicLog("upload_artifacts")},
		},
	},
}
