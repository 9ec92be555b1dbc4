package gemini

import (
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// checkedVersion is a value of some findings, whose fingerprints do not hash it.
const checkedVersion = title + " 0.72"

// The releases that changed a verdict, from the tags of the source.
const (
	// nestedOnly dropped the flat keys, and with them the shell's own reading of a prefix in `core` and `exclude`.
	nestedOnly fact.Release = "0.24.0"
	// toolNamed began to refuse a policy file with a rule that has no `toolName`.
	toolNamed fact.Release = "0.36.0"
	// listsAsRules made `core` approve what it lists, and made `core` and a prefix in `allowed` refuse the rest.
	listsAsRules fact.Release = "0.39.1"
)

var arrivals = agentconfig.Arrivals{
	"security.toolSandboxing": "0.35.0", "tools.sandbox.networkAccess": "0.35.0", "tools.confirmationRequired": "0.40.0",
}

var since, before = knowledge.Gemini.Since, knowledge.Gemini.Before

// until reads what holds only before a release. From then on its weaknesses are kept as having no effect.
func until(layer agentconfig.Layer, release fact.Release, reason string, read func()) {
	layer.During(before(release), read)
	for _, added := range layer.Subject.Collect(func() { layer.During(since(release), func() { layer.Ignored(reason, read) }) }) {
		// A stated one would stay beside the live one for an older release.
		*added.Source() = agentconfig.Implied(*added.Source())
	}
}
