package roo

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// Checked against the source of Roo Code 3.52.
var product = agentconfig.Product{
	Agent: agentName, Dirs: []string{".roo"}, UserPaths: []string{"mcp_settings.json"}, References: agentconfig.Editor,
	InEditor: "Roo Code's auto-approval",
}

func formats() []analyzers.Format {
	return []analyzers.Format{
		product.Format(agentconfig.Settings{
			Name: "roo-mcp", Paths: []string{".roo/mcp.json", "rooveterinaryinc.roo-cline/settings/mcp_settings.json"}, Syntax: doc.JSONC,
			Read: mcp.Dialect{Disabled: "disabled", Approved: "alwaysAllow"}.ReadFile,
		}),
		product.Modules("roo-tool", ".roo/tools"),
	}
}

func program() analyzers.Program {
	return product.Program(agentconfig.CommandLine{
		Shared: []string{"roo"}, Signs: "--print --oneshot --prompt-file --require-approval --stdin-prompt-stream --provider",
		NeverAsks: func(given []string) bool { return !slices.Contains(given, "--require-approval") },
		Flags:     map[string]agentconfig.Flag{"--print -p": {}, "--require-approval -a": {}, "--api-key -k": agentconfig.TakesSecret()},
	})
}
