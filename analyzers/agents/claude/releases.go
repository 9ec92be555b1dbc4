package claude

import (
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// current is the release that conform/claude asks.
const current = "2.1.358"

// firstChecked is a value of three flaws, and so of their fingerprints.
const firstChecked = "2.1.240"

const (
	// hidesCredentials is the first release whose sandbox closes the usual credential stores unasked.
	hidesCredentials fact.Release = "2.1.341"
	// distrustsBypass is the first that does not let a repository choose bypassPermissions.
	distrustsBypass fact.Release = "2.1.257"
)

var arrivals = agentconfig.Arrivals{
	"additionalMarketplaces":           "2.1.232",
	"sandbox.allowUnsandboxedCommands": "2.0.30",
	"sandbox.credentials.envVars":      "2.1.187",
	"sandbox.credentials.files":        "2.1.187",
	"sandbox.filesystem.deny":          "2.1.353",
}

var since, before = knowledge.ClaudeCode.Since, knowledge.ClaudeCode.Before
