package srt

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "srt"

const title = "sandbox-runtime"

// Descriptor is sandbox-runtime's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: title,
		HomeFiles: knowledge.List(".srt-settings.json"),
		Signs: knowledge.Signs{
			Settings: knowledge.List(".srt-settings.json"),
		},
	},
	Formats: func() []analyzers.Format { return []analyzers.Format{Format} },
}
