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
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Prose, Globs: knowledge.List(".continuerules .continue/{rules,prompts}/**/*.md")},
		},
		Records: []knowledge.Records{
			{Home: ".continue", Hold: knowledge.Sessions, Globs: knowledge.List("sessions/*.json")},
		},
		Signs: knowledge.Signs{
			Settings: knowledge.List(".continue/config.yaml"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program()},
}
