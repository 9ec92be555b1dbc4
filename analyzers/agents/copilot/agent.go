package copilot

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Descriptor is Copilot CLI's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: knowledge.Copilot, Title: "Copilot CLI",
		SharedPrograms: knowledge.List("copilot"),
		Starts:         knowledge.List("-p --prompt -i --yolo --allow-all --allow-tool --allow-all-tools --interactive --agent --acp --model"),
		Packages:       knowledge.List("@github/copilot"),
		Libraries:      knowledge.List("npm:@github/copilot-sdk pypi:github-copilot-sdk go:github.com/github/copilot-sdk/go"),
		Installers:     knowledge.List("gh.io/copilot-install"),
		Marks:          knowledge.List("copilot-cli"),
		Homes:          knowledge.List(".copilot .config/github-copilot"),
		ManagedDirs:    product.ManagedPaths,
		Environment: knowledge.Environment{
			Prefixes:  knowledge.List("COPILOT_HOME COPILOT_ALLOW_ALL COPILOT_GITHUB_TOKEN"),
			ModelKeys: knowledge.List("COPILOT_GITHUB_TOKEN COPILOT_PROVIDER_API_KEY COPILOT_PROVIDER_BEARER_TOKEN"),
			Endpoints: knowledge.List("COPILOT_PROVIDER_BASE_URL"),
			Steering:  knowledge.List("COPILOT_PROVIDER_API_KEY_COMMAND COPILOT_CUSTOM_INSTRUCTIONS_DIRS"),
			Trusting:  knowledge.List("GITHUB_COPILOT_PROMPT_MODE_*"),
			Mover:     knowledge.Mover{Variable: "COPILOT_HOME", Home: ".copilot"},
			Switches: []knowledge.VariableSwitch{
				{Names: knowledge.List("COPILOT_ALLOW_ALL"), Values: knowledge.List("1 true yes on y"), Guard: fact.Approvals},
				{Names: knowledge.List("COPILOT_ASSISTED_APPROVAL"), Values: knowledge.Affirmative, Guard: fact.HumanApprovals},
			},
		},
		Stores: []knowledge.CredentialStore{
			{Path: ".copilot", What: "Copilot's home and login"},
			{Path: ".config/github-copilot", What: "the Copilot login"},
			{Path: "AppData/Local/github-copilot", What: "the Copilot login"},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".copilot/config.json .copilot/providers.json"), What: "Copilot CLI login", Home: ".copilot"},
			{Paths: knowledge.List(".config/github-copilot/apps.json .config/github-copilot/hosts.json AppData/Local/github-copilot/apps.json AppData/Local/github-copilot/hosts.json"), What: "Copilot login"},
			{Paths: knowledge.List(".copilot/mcp-oauth-config/*.json .copilot/mcp-secrets/*.json"), ForServers: true},
		},
		Records: []knowledge.Records{
			{Home: ".copilot", Hold: knowledge.Sessions, Globs: knowledge.List("session-state/** history-session-state/** command-history-state/** command-history-state.json session-store.db session-store.db-wal")},
			{Home: ".copilot", Hold: knowledge.Notes, Globs: knowledge.List("logs/**")},
		},
		Signs: knowledge.Signs{
			Names:    knowledge.List("copilot-cli"),
			Flags:    knowledge.List("--allow-all-tools"),
			SDKs:     knowledge.List("@github/copilot-sdk github/copilot-sdk GitHub.Copilot.SDK github.copilot.sdk"),
			SDKTypes: knowledge.List("CopilotClient"),
			Settings: knowledge.List(".copilot/config.json .copilot/mcp-config.json"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program},
}
