// Package pi describes the coding agent pi, and reads its settings.
package pi

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "pi"

const home = ".pi/agent"

// Descriptor is pi's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: "pi",
		SharedPrograms: knowledge.List("pi"),
		Starts:         knowledge.List("-p --print --mode --provider --model --no-session"),
		Packages:       knowledge.List("@earendil-works/pi-coding-agent @mariozechner/pi-coding-agent"),
		Installers:     knowledge.List("pi.dev/install"),
		Marks:          knowledge.List("pi-coding-agent"),
		Homes:          []string{home},
		HomeFiles:      knowledge.List(home + "/extensions/*.{js,ts} " + home + "/extensions/*/index.{js,ts}"),
		ProjectDirs:    knowledge.List(".pi"),
		Environment: knowledge.Environment{
			Prefixes: knowledge.List("PI_CODING_AGENT_"),
			Mover:    knowledge.Mover{Variable: "PI_CODING_AGENT_DIR", Home: home},
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Prose, Globs: agentconfig.Under([]string{".pi", home}, "SYSTEM.md", "APPEND_SYSTEM.md", "prompts/**/*.md", "skills/*.md")},
		},
		Stores: []knowledge.CredentialStore{
			{Path: ".pi", What: "pi's state and logins", Harmless: knowledge.List("*.md *.json extensions skills prompts themes")},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(home + "/auth.json"), What: "pi login", Home: home, Keys: "key access refresh"},
			{Paths: knowledge.List(home + "/mcp-auth.json"), ForServers: true},
		},
		Records: []knowledge.Records{
			{Home: home, Hold: knowledge.Sessions, Globs: knowledge.List("sessions/**/*.jsonl")},
		},
		Signs: knowledge.Signs{
			SDKs:     knowledge.List("pi-coding-agent"),
			Settings: knowledge.List(".pi/settings.json .pi/agent/settings.json .pi/agent/models.json"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program()},
}
