package instructions

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var (
	toolGroups = strings.Fields("read edit browser command mcp modes")
	// shellLessModes are Roo Code's own modes that run no commands. A custom mode with the same slug replaces one.
	shellLessModes = strings.Fields("ask architect orchestrator")
)

// readModes reads .roomodes. A group offers tools that the stock Code mode has too, and approves
// none. Leaving one out earns no credit, since the agent can switch modes.
func readModes(layer agentconfig.Layer, file *analyzers.File) {
	layer.Files().SkipEditorSettings(file, "which tool groups are approved")
	syntax := doc.YAML
	if strings.HasPrefix(strings.TrimSpace(file.Text), "{") {
		syntax = doc.JSONC
	}
	document, err := doc.Parse(file.Source, syntax)
	if err != nil {
		layer.Subject.Add(&fact.Problem{Origin: fact.StatedAt(file.Whole()), Kind: fact.NotUnderstood, Reason: flaw.UnparsedModes})
	}
	for _, mode := range document.Root().Get("customModes").Items() {
		slug := mode.Get("slug").Text()
		for _, entry := range mode.Get("groups").Items() {
			// A group with options is a list that starts with its name.
			switch group := append(entry.Texts(), "")[0]; {
			case !slices.Contains(toolGroups, group):
				reason := flaw.UnknownToolGroup.With(group)
				layer.Subject.Add(&fact.Problem{Origin: entry.Origin(), Kind: fact.NotUnderstood, Reason: reason})
			case group == "command" && slices.Contains(shellLessModes, slug):
				layer.Loophole(slug+".command", entry.Origin().WithFix(remedy.RenameModeOrDropShell),
					hole.ShellInQuietMode.With(slug))
			}
		}
	}
}
