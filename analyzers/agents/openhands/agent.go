// Package openhands describes OpenHands, whose settings are not read.
package openhands

import (
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "openhands"

// Descriptor is OpenHands's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: "OpenHands",
		Programs: knowledge.List("openhands"),
		Packages: knowledge.List("openhands-ai"),
		Marks:    knowledge.List("openhands opendevin"),
		Homes:    knowledge.List(".openhands"),
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Prose, Globs: knowledge.List(".openhands/{microagents,skills}/**/*.md")},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".openhands/secrets.json"), What: "OpenHands keys"},
		},
		Records: []knowledge.Records{
			{Home: ".openhands", Hold: knowledge.Sessions, Globs: knowledge.List("conversations/** sessions/**")},
		},
		Signs: knowledge.Signs{
			Names: knowledge.List("openhands opendevin"),
			SDKs:  knowledge.List("openhands.sdk openhands.core openhands.tools"),
		},
	},
}
