// Package openhands describes OpenHands, and reads the settings of its command line.
package openhands

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "openhands"

// Descriptor is OpenHands's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: "OpenHands",
		Programs:   knowledge.List("openhands"),
		Packages:   knowledge.List("openhands openhands-ai"),
		Libraries:  knowledge.List("pypi:openhands-sdk pypi:openhands-tools pypi:openhands-ai"),
		Starts:     knowledge.List("serve web acp"),
		Installers: knowledge.List("install.openhands.dev"),
		Marks:      knowledge.List("openhands opendevin"),
		Homes:      knowledge.List(".openhands"),
		Environment: knowledge.Environment{
			Prefixes: knowledge.List("OPENHANDS_"),
			Mover:    knowledge.Mover{Variable: "OPENHANDS_PERSISTENCE_DIR", Home: ".openhands"},
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Prose, Globs: knowledge.List(".openhands/{microagents,skills}/**/*.md")},
		},
		Stores: []knowledge.CredentialStore{
			{Path: ".openhands", What: "OpenHands' state and keys"},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".openhands/secrets.json .openhands/agent_settings.json"), What: "OpenHands keys"},
			{Paths: knowledge.List(".openhands/cloud/api_key.txt"), What: "OpenHands Cloud login", Form: knowledge.WholeFile},
		},
		Records: []knowledge.Records{
			{Home: ".openhands", Hold: knowledge.Sessions, Globs: knowledge.List("conversations/** sessions/** projects/*/prompt_history.json")},
		},
		Signs: knowledge.Signs{
			Names: knowledge.List("openhands opendevin"),
			SDKs:  knowledge.List("openhands.sdk openhands.core openhands.tools"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program()},
}
