package cursor

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "cursor"

// Descriptor is Cursor's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: "Cursor",
		Programs:       knowledge.List("cursor-agent"),
		SharedPrograms: knowledge.List("agent"),
		Installers:     knowledge.List("cursor.com/install"),
		Libraries:      knowledge.List("npm:@cursor/sdk pypi:cursor-sdk"),
		Marks:          knowledge.List("cursor-agent cursor-cli"),
		Homes:          knowledge.List(".cursor .config/cursor"),
		ManagedDirs:    []string{"etc/cursor", "Library/Application Support/Cursor", "ProgramData/Cursor"},
		PluginMarker:   ".cursor-plugin",
		Environment: knowledge.Environment{
			Prefixes:  knowledge.List("CURSOR_API_KEY CURSOR_CONFIG_DIR"),
			ModelKeys: knowledge.List("CURSOR_API_KEY"),
			Mover:     knowledge.Mover{Variable: "CURSOR_CONFIG_DIR", Home: ".cursor"},
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Prose, Globs: knowledge.List(".cursorrules .cursor/rules/**/*.mdc .cursor/{rules,commands,agents,skills}/**/*.md .cursor/BUGBOT.md")},
		},
		Stores: []knowledge.CredentialStore{
			{Path: ".config/cursor", What: "the Cursor login"},
			{Path: "AppData/Roaming/Cursor/auth.json", What: "the Cursor login"},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".config/cursor/auth.json .cursor/auth.json AppData/Roaming/Cursor/auth.json"), What: "Cursor login"},
		},
		Records: []knowledge.Records{
			{Home: ".cursor", Hold: knowledge.Worktrees, Globs: knowledge.List("worktrees/*/*/.git")},
			{Home: ".cursor", Hold: knowledge.Sessions, Globs: knowledge.List("chats/** projects/*/agent-transcripts/** prompt_history.json")},
			{Home: ".cursor", Hold: knowledge.Notes, Globs: knowledge.List("projects/*/terminals/* projects/*/agent-tools/*")},
		},
		Signs: knowledge.Signs{
			Names:    knowledge.List("cursor-agent cursor-cli"),
			SDKs:     knowledge.List("@cursor/sdk"),
			Settings: knowledge.List(".cursor/mcp.json .cursor/cli.json .cursor/cli-config.json .cursor/hooks.json .cursor/sandbox.json"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program},
}
