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
		Extensions:  knowledge.List("saoudrizwan.claude-dev"),
		Marks:       knowledge.List("cline"),
		Homes:       knowledge.List(".cline"),
		ProjectDirs: knowledge.List(".clinerules"),
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Prose, Globs: knowledge.List(".clinerules .clinerules/**/*.md .clinerules/**/*.txt")},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".cline/data/secrets.json .cline/data/settings/providers.json"), What: "Cline login", Home: ".cline"},
		},
		Records: []knowledge.Records{
			{Home: ".cline", Hold: knowledge.Sessions, Globs: knowledge.List("data/tasks/** data/sessions/**")},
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
