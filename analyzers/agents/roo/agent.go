// Package roo describes Roo Code, and reads its settings.
package roo

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "roo"

// Descriptor is Roo Code's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: "Roo Code",
		SharedPrograms: knowledge.List("roo"),
		Starts:         knowledge.List("--print --oneshot --prompt-file"),
		Installers:     knowledge.List("raw.githubusercontent.com/RooCodeInc/Roo-Code/"),
		Extensions:     knowledge.List("rooveterinaryinc.roo-cline"),
		Marks:          knowledge.List("roo-code"),
		Homes:          knowledge.List(".roo"),
		HomeFiles:      knowledge.List(".roo/rules-*/** .roo/tools/*.{js,ts}"),
		Environment:    knowledge.Environment{ModelKeys: knowledge.List("ROO_API_KEY")},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Modes, Globs: knowledge.List(".roomodes")},
			{Role: knowledge.Prose, Globs: knowledge.List(".roorules .roorules-* .clinerules-* AGENTS.local.md .roo/{rules*,commands}/**/*.md .roo/rules*/**/*.txt")},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".roo/cli-credentials.json"), What: "Roo Code login"},
		},
		Records: []knowledge.Records{
			{In: knowledge.EditorDir, Hold: knowledge.Sessions, Globs: knowledge.List("globalStorage/rooveterinaryinc.roo-cline/tasks/*/*.json")},
			{Hold: knowledge.Sessions, Globs: knowledge.List(".vscode-mock/global-storage/tasks/*/*.json")},
		},
		Signs: knowledge.Signs{
			Settings: knowledge.List(".roo/mcp.json"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program()},
}
