package agentconfig

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A Descriptor is all that bulkhead knows of one agent: what shows it, and the readers of its files, flags and actions.
type Descriptor struct {
	knowledge.Agent
	// Formats is called once every agent is known. It may be nil.
	Formats      func() []analyzers.Format
	CommandLines []analyzers.Program
	Actions      []Action
}
