// Package zed describes Zed, and reads its settings.
package zed

import (
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "zed"

// Descriptor is Zed's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: "Zed",
		ProjectDirs: knowledge.List(".zed"),
		HomeFiles:   knowledge.List(".config/zed/{settings,tasks}.json AppData/Roaming/Zed/{settings,tasks}.json"),
	},
	Formats: formats,
}
