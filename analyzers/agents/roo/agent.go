// Package roo describes Roo Code, and reads its settings.
package roo

import (
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "roo"

// Descriptor is Roo Code's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: "Roo Code",
		Extensions:  knowledge.List("rooveterinaryinc.roo-cline"),
		Marks:       knowledge.List("roo-code"),
		ProjectDirs: knowledge.List(".roo"),
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Modes, Globs: knowledge.List(".roomodes")},
			{Role: knowledge.Prose, Globs: knowledge.List(".roorules .roorules-* .roo/{rules*,commands}/**/*.md .roo/rules*/**/*.txt")},
		},
		Records: []knowledge.Records{
			{In: knowledge.EditorDir, Hold: knowledge.Sessions, Globs: knowledge.List("globalStorage/rooveterinaryinc.roo-cline/tasks/*/*.json")},
		},
		Signs: knowledge.Signs{
			Settings: knowledge.List(".roo/mcp.json"),
		},
	},
	Formats: formats,
}
