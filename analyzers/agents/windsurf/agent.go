// Package windsurf describes Windsurf, and reads its settings.
package windsurf

import (
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "windsurf"

// Descriptor is Windsurf's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: "Windsurf",
		Marks:       knowledge.List("windsurf"),
		Homes:       knowledge.List(".codeium"),
		HomeFiles:   knowledge.List(".codeium/windsurf/{memories,global_workflows}/*.md"),
		ProjectDirs: knowledge.List(".windsurf"),
		ManagedDirs: product.ManagedPaths,
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Prose, Globs: knowledge.List(".windsurfrules .windsurf/{rules,workflows}/**/*.md .devin/rules/**/*.md .codeium/windsurf/{memories,global_workflows}/*.md")},
		},
		Records: []knowledge.Records{
			{Home: ".codeium", Hold: knowledge.Sessions, Globs: knowledge.List("windsurf/cascade/*")},
			{Hold: knowledge.Sessions, Globs: knowledge.List(".windsurf/transcripts/*.jsonl")},
			{Hold: knowledge.Worktrees, Globs: knowledge.List(".windsurf/worktrees/*/*/.git")},
		},
		Signs: knowledge.Signs{
			Settings: knowledge.List("windsurf/mcp_config.json"),
		},
	},
	Formats: formats,
}
