// Package copilot reads the settings, hooks, MCP servers and flags of GitHub
// Copilot CLI. Its flags were checked against the documentation; the rest follows notes on 1.0.78.
package copilot

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// HooksFormat names the hook files that the CLI, the cloud agent and VS Code share.
const HooksFormat fact.Format = "copilot-hooks"

var product = agentconfig.Product{
	Agent: knowledge.Copilot, Dirs: []string{".github"}, UserPaths: []string{".copilot"}, References: agentconfig.WithDefaults | agentconfig.Unbraced,
	ManagedPaths: []string{"etc/github-copilot", "Library/Application Support/GitHubCopilot", "Program Files/GitHubCopilot"},
}

func formats() []analyzers.Format {
	settingsPaths := append(agentconfig.Under(product.ManagedPaths, "managed-settings.json"),
		".github/copilot/settings.json", ".github/copilot/settings.local.json", ".copilot/settings.json", ".copilot/config.json",
		".copilot/permissions-config.json", ".copilot/permissions-config")
	settings := product.Format(agentconfig.Settings{
		Name: "copilot-settings", Paths: settingsPaths, Syntax: doc.JSONC, Read: readSettings,
		Telltales: "storeTokenPlaintext sandbox.userPolicy sandbox.allowBypass sandbox.sandboxMcpServers sandbox.auth.git sandbox.auth.gh permissions.limitTo",
	})
	hasTelltale := settings.Sniff
	settings.Sniff = func(text string) bool { return hasTelltale(text) || holdsSavedApprovals(text) }
	return []analyzers.Format{
		settings,
		product.Format(agentconfig.Settings{
			Name: HooksFormat, Paths: []string{".github/hooks/*.json", ".copilot/hooks/*.json"}, Syntax: doc.JSONC, Read: ReadHooks,
			Telltales: "hooks.userPromptSubmitted hooks.errorOccurred hooks.agentStop",
		}),
		product.Format(agentconfig.Settings{
			Name: "copilot-mcp", Paths: []string{".github/mcp.json", ".copilot/mcp-config.json"}, Syntax: doc.JSONC, Read: servers.ReadFile,
		}),
		product.Format(agentconfig.Settings{
			Name: "copilot-lsp", Paths: []string{".github/lsp.json", ".copilot/lsp-config.json"}, Syntax: doc.JSONC, Read: readLanguageServers,
		}),
	}
}

var (
	servers     = mcp.Dialect{Tools: "tools"}
	hookDialect = hooks.Dialect{
		Events: `SessionStart SessionEnd UserPromptSubmit PreToolUse PermissionRequest PostToolUse PostToolUseFailure PreCompact
			SubagentStart SubagentStop Stop AgentStop ErrorOccurred Notification UserPromptSubmitted
			sessionStart sessionEnd userPromptSubmitted userPromptSubmit preToolUse permissionRequest postToolUse postToolUseFailure preCompact
			agentStop stop subagentStart subagentStop errorOccurred notification`,
		Commands: "command bash powershell windows linux osx",
	}
)

// ReadHooks states what the hooks of a file run.
func ReadHooks(layer agentconfig.Layer, root *doc.Node) { hookDialect.Read(layer, root.Get("hooks")) }

func readLanguageServers(layer agentconfig.Layer, root *doc.Node) {
	for _, server := range root.Get("lspServers").Members() {
		layer.Runs().Command("language server "+agentconfig.ShortName(server.Key), server.Get("command"), server.Get("args"))
	}
}
