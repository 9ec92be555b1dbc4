// Package assistants reads the agents that need little more than a table:
// Aider, Amp, Cline, Continue, Goose, Kiro, Roo Code, Windsurf and Zed. None of
// them is known to have a sandbox.
package assistants

import (
	"fmt"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Formats returns the analyzers of these agents' files.
func Formats() []analyzers.Format {
	return slices.Concat(aiderFormats(), ampFormats(), clineFormats(), continueFormats(), gooseFormats(), kiroFormats(), windsurfFormats(), zedFormats())
}

// Programs returns the readers of their command lines.
func Programs() []analyzers.Program {
	return []analyzers.Program{aiderProgram(), ampProgram(), clineProgram(), continueProgram(), gooseProgram(), kiroProgram()}
}

// stateDefaults is for a file that holds an agent's approval settings.
func stateDefaults(layer agentconfig.Layer) {
	layer.NoSandbox(layer.Subject.At, "")
	layer.AsksByDefault()
}

// bypass is a setting that switches approvals off when true.
func bypass(key agentconfig.Key) agentconfig.Switch {
	return agentconfig.Switch{Key: key, Weak: "true", Guard: fact.Approvals, OnlyWeak: true, Fix: fmt.Sprintf("Remove `%s`.", key)}
}
