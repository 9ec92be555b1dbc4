// Package cline describes Cline, and reads its settings.
package cline

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "cline"

// Descriptor is Cline's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: "Cline",
		Programs:    knowledge.List("cline"),
		Packages:    knowledge.List("cline"),
		Libraries:   knowledge.List("npm:@cline/sdk"),
		Extensions:  knowledge.List("saoudrizwan.claude-dev"),
		Marks:       knowledge.List("cline"),
		Homes:       knowledge.List(".cline"),
		HomeFiles:   knowledge.List(".cline/data/globalState.json .cline/{hooks,plugins}/* .cline/plugins/*/index.* Documents/Cline/{Hooks,Plugins,Rules}/*"),
		ProjectDirs: knowledge.List(".clinerules"),
		Environment: knowledge.Environment{
			Prefixes:  knowledge.List("CLINE_"),
			ModelKeys: knowledge.List("CLINE_API_KEY"),
			Moving:    knowledge.List("CLINE_DATA_DIR CLINE_MCP_SETTINGS_PATH CLINE_GLOBAL_SETTINGS_PATH CLINE_PROVIDER_SETTINGS_PATH"),
			Mover:     knowledge.Mover{Variable: "CLINE_DIR", Home: ".cline"},
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Prose, Globs: knowledge.List(".clinerules .clinerules/**/*.md .clinerules/**/*.txt .cline/{rules,workflows,agents}/**/*.md Documents/Cline/{Rules,Workflows}/*.md")},
		},
		Stores: []knowledge.CredentialStore{
			{Path: ".cline", What: "Cline's state and logins"},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".cline/data/secrets.json .cline/data/settings/providers.json"), What: "Cline login", Home: ".cline"},
		},
		Records: []knowledge.Records{
			{Home: ".cline", Hold: knowledge.Sessions, Globs: knowledge.List("data/tasks/** data/sessions/**")},
			{Home: ".cline", Hold: knowledge.Worktrees, Globs: knowledge.List("worktrees/*/*/.git")},
			{Home: ".cline", Hold: knowledge.Notes, Globs: knowledge.List("data/logs/*")},
			{In: knowledge.EditorDir, Hold: knowledge.Sessions, Globs: knowledge.List("globalStorage/saoudrizwan.claude-dev/tasks/*/*.json")},
		},
		Signs: knowledge.Signs{
			SDKs:     knowledge.List("@cline/sdk"),
			Settings: knowledge.List("cline_mcp_settings.json"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program()},
}
