package opencode

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// AllowingAll are the usual values with which a variable allows every command.
var AllowingAll = []string{`{"*":"allow"}`, `{"*": "allow"}`, `{"bash":"allow"}`, `{"bash": "allow"}`}

// Descriptor is OpenCode's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: knowledge.OpenCode, Title: title,
		Programs:    knowledge.List("opencode"),
		Starts:      knowledge.List("run serve web acp github"),
		Packages:    knowledge.List("opencode-ai"),
		Libraries:   knowledge.List("npm:@opencode-ai/sdk pypi:opencode-ai go:github.com/sst/opencode-sdk-go"),
		Installers:  knowledge.List("opencode.ai/install"),
		Extensions:  knowledge.List("sst-dev.opencode"),
		Marks:       knowledge.List("opencode"),
		Homes:       knowledge.List(".config/opencode .local/share/opencode"),
		ProjectDirs: knowledge.List(".opencode"),
		ManagedDirs: original.ManagedPaths,
		Environment: knowledge.Environment{
			Prefixes:  knowledge.List("OPENCODE_"),
			ModelKeys: knowledge.List("OPENCODE_API_KEY OPENCODE_AUTH_CONTENT"),
			Steering:  knowledge.List("OPENCODE_CONFIG_CONTENT OPENCODE_PERMISSION"),
			Switches:  []knowledge.VariableSwitch{{Names: knowledge.List("OPENCODE_PERMISSION"), Values: AllowingAll, Guard: fact.Approvals}},
			Moving:    knowledge.List("OPENCODE_CONFIG"),
			Mover:     knowledge.Mover{Variable: "OPENCODE_CONFIG_DIR", Home: ".config/opencode"},
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Skill, Globs: knowledge.List("{.opencode,opencode}/{command,commands}/**/*.md")},
			{Role: knowledge.Subagent, Globs: knowledge.List("{.opencode,opencode}/{agent,agents,mode,modes}/**/*.md")},
		},
		Stores: []knowledge.CredentialStore{
			{Path: ".local/share/opencode", What: "OpenCode's state and logins"},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".local/share/opencode/auth.json"), What: "OpenCode login", Home: ".local/share/opencode", Keys: "key access refresh token"},
			{Paths: knowledge.List(".local/share/opencode/mcp-auth.json"), ForServers: true},
		},
		Records: []knowledge.Records{
			{Home: ".local/share/opencode", Hold: knowledge.Worktrees, Globs: knowledge.List("worktree/*/*/.git")},
			{Home: ".local/share/opencode", Hold: knowledge.Sessions, Globs: knowledge.List("storage/** opencode*.db opencode*.db-wal")},
			{Home: ".local/share/opencode", Hold: knowledge.Notes, Globs: knowledge.List("log/** tool-output/**")},
		},
		Signs: knowledge.Signs{
			Names:    knowledge.List("opencode"),
			SDKs:     knowledge.List("@opencode-ai/sdk opencode-sdk opencode_ai"),
			Settings: knowledge.List("opencode.json opencode.jsonc"),
		},
	},
	Formats:      original.Formats,
	CommandLines: []analyzers.Program{program},
	Actions: []agentconfig.Action{
		{
			// anomalyco/opencode, github/action.yml at 0347377.
			Names: knowledge.List("opencode/github"), ChecksActor: true, Prompts: knowledge.List("prompt"),
		},
	},
}
