package roo

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// It began as a fork of Cline, and kept the shape of its server list. This follows its documentation of May 2025.
var product = agentconfig.Product{
	Agent: agentName, Dirs: []string{".roo"}, UserPaths: []string{"mcp_settings.json"}, References: agentconfig.Editor,
	InEditor: "Roo Code's auto-approval",
}

func formats() []analyzers.Format {
	return []analyzers.Format{product.Format(agentconfig.Settings{
		Name: "roo-mcp", Paths: []string{".roo/mcp.json", "rooveterinaryinc.roo-cline/settings/mcp_settings.json"}, Syntax: doc.JSONC, Read: mcp.Approving.ReadFile,
	})}
}
