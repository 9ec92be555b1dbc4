package windsurf

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// Checked against Windsurf's page on hooks, which is undated.
var product = agentconfig.Product{
	Agent: agentName, Dirs: []string{".windsurf", ".devin"}, UserPaths: []string{".codeium"}, References: agentconfig.Editor, ProjectVariables: "ROOT_WORKSPACE_PATH",
	ManagedPaths: []string{
		"etc/windsurf", "etc/devin", "Library/Application Support/Windsurf", "Library/Application Support/Devin", "ProgramData/Windsurf", "ProgramData/Devin",
	},
	InEditor: "Windsurf's auto-execution",
}

func formats() []analyzers.Format {
	userDirs := []string{".codeium", ".codeium/windsurf"}
	return []analyzers.Format{
		product.Format(agentconfig.Settings{
			Name: "windsurf-hooks", Paths: agentconfig.Under(slices.Concat(product.Dirs, userDirs, product.ManagedPaths), "hooks.json"), Syntax: doc.JSONC,
			Telltales: "hooks.pre_run_command hooks.post_write_code", Read: readHooks,
		}),
		product.Format(agentconfig.Settings{
			Name: "windsurf-mcp", Paths: agentconfig.Under(userDirs, "mcp_config.json"), Syntax: doc.JSONC,
			Read: mcp.Dialect{URL: "serverUrl url", Disabled: "disabled", Approved: "alwaysAllow"}.ReadFile,
		}),
	}
}

func readHooks(layer agentconfig.Layer, root *doc.Node) {
	hooks.Dialect{
		Events: `pre_read_code post_read_code pre_write_code post_write_code pre_run_command post_run_command pre_mcp_tool_use post_mcp_tool_use
			pre_user_prompt post_cascade_response post_cascade_response_with_transcript post_setup_worktree`,
		Commands: "command powershell", Directory: "working_directory",
	}.Read(layer, root.Get("hooks"))
}
