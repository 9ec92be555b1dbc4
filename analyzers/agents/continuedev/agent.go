// Package continuedev describes Continue, and reads its settings.
package continuedev

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "continue"

// Descriptor is Continue's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: "Continue",
		SharedPrograms: knowledge.List("cn"),
		Starts:         knowledge.List("-p --auto"),
		Packages:       knowledge.List("@continuedev/cli"),
		Extensions:     knowledge.List("continue.continue"),
		Homes:          knowledge.List(".continue"),
		HomeFiles:      knowledge.List(".continue/" + blockDirs + "/*.{yaml,yml,json}"),
		Environment: knowledge.Environment{
			ModelKeys: knowledge.List("CONTINUE_API_KEY"),
			Endpoints: knowledge.List("CONTINUE_API_BASE"),
			Mover:     knowledge.Mover{Variable: "CONTINUE_GLOBAL_DIR", Home: ".continue"},
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Prose, Globs: knowledge.List(".continuerules .continue/{rules,prompts,agents,checks}/**/*.md")},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".continue/auth.json"), What: "Continue login", Home: ".continue"},
		},
		Records: []knowledge.Records{
			{Home: ".continue", Hold: knowledge.Sessions, Globs: knowledge.List("sessions/*.json")},
			{Home: ".continue", Hold: knowledge.Notes, Globs: knowledge.List("logs/* dev_data/**/*.jsonl")},
		},
		Signs: knowledge.Signs{
			Settings: knowledge.List(".continue/config.yaml"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program()},
}
