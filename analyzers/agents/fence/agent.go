// Package fence reads the settings and flags of fence, a sandbox around any command. It began with
// the keys of sandbox-runtime, and differs in what it refuses, in templates and in what "*" means.
package fence

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const (
	agentName  fact.AgentName = "fence"
	formatName fact.Format    = "fence-settings"
	title                     = "fence"
	userFile   fact.Path      = "~/.config/fence/fence.json"
)

// Descriptor is fence's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: title,
		HomeFiles: knowledge.List(".config/fence/fence.json .config/fence/fence.jsonc .fence.json .fence.jsonc"),
	},
	Formats: func() []analyzers.Format {
		return []analyzers.Format{
			{Name: formatName, Candidates: knowledge.List("fence.json fence.jsonc .fence.json .fence.jsonc"), Sniff: sniff, Analyze: analyze},
			{Name: "fence-template", Candidates: knowledge.List("*.json *.jsonc"), Cues: []string{"allowedDomains", "allowWrite"}, Sniff: isTemplate, Analyze: analyze},
		}
	},
	CommandLines: []analyzers.Program{{Names: []string{title}, Read: readCommand}},
}

// sniff is needed because games have fences too.
func sniff(text string) bool {
	return has.Any(text, `"network"`, `"filesystem"`, `"command"`, `"extends"`, `"devices"`, `"macos"`)
}

// isTemplate finds settings under any name, by the keys that sandbox-runtime lacks.
func isTemplate(text string) bool {
	if !has.Any(text, `"allowedDomains"`, `"allowWrite"`) || !has.Any(text, `"extends"`, `"command"`, `"allowLocalOutbound"`) {
		return false
	}
	root := agentconfig.Glance(text)
	return (root.Get("network", "allowedDomains").Present() || root.Get("filesystem", "allowWrite").Present()) &&
		(root.Get("extends").Present() || root.Get("command", "deny").Present() || root.Get("network", "allowLocalOutbound").Present())
}

func analyze(ctx *analyzers.Context, file *analyzers.File) {
	// Its name is as good as a path.
	named := *file
	named.Sniffed = false
	subject := ctx.Agent(agentName, file.Path, fact.ScopeUser, file.Whole())
	read := settings{Layer: agentconfig.Layer{Ctx: ctx, Subject: subject, Dir: "."}}
	read.finish(read.readFile(&named, 0))
}
