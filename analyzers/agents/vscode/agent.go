package vscode

import (
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "vscode"

// Descriptor is VS Code's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: "VS Code",
		Extensions:  knowledge.List("github.copilot github.copilot-chat"),
		ProjectDirs: knowledge.List(".vscode"),
		HomeFiles: append(agentconfig.Under(userDirs, "{settings,mcp}.json", "profiles/*/{settings,mcp}.json"),
			".vscode-server/data/Machine/settings.json", ".vscode-server/data/User/mcp.json"),
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Subagent, Globs: knowledge.List(".github/agents/**/*.md *.agent.md")},
			{Role: knowledge.Prose, Globs: knowledge.List("copilot-instructions.md *.instructions.md *.prompt.md *.chatmode.md .github/skills/**/*.md")},
		},
		Records: []knowledge.Records{
			{In: knowledge.EditorDir, Hold: knowledge.Sessions, Globs: knowledge.List("workspaceStorage/*/chatSessions/*")},
		},
	},
	Formats: formats,
}
