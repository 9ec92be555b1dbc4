package copilot

import (
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// The releases that changed a verdict, by the changelog in the program's package.
const (
	// masksCredentials keeps the tokens of git and gh in a proxy. 1.0.89 still handed them over.
	masksCredentials fact.Release = "1.0.92"
	// splitsState takes no more settings from config.json.
	splitsState fact.Release = "1.0.93"
	// opensLocalNetwork has allowLocalNetwork on by default.
	opensLocalNetwork fact.Release = "1.0.100"
)

var arrivals = agentconfig.Arrivals{"sandbox.auth": "1.0.79", "sandbox.allowDevToolAccess": "1.0.79", "defaultPermissionMode": "1.0.81"}

var since, before = knowledge.Copilot.Since, knowledge.Copilot.Before
