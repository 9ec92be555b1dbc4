// Package builtin lists the analyzers that bulkhead ships with.
package builtin

import (
	"slices"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/assistants"
	"github.com/bulkhead-lint/bulkhead/analyzers/bwrap"
	"github.com/bulkhead-lint/bulkhead/analyzers/claude"
	"github.com/bulkhead-lint/bulkhead/analyzers/codex"
	"github.com/bulkhead-lint/bulkhead/analyzers/command"
	"github.com/bulkhead-lint/bulkhead/analyzers/compose"
	"github.com/bulkhead-lint/bulkhead/analyzers/copilot"
	"github.com/bulkhead-lint/bulkhead/analyzers/cursor"
	"github.com/bulkhead-lint/bulkhead/analyzers/devcontainer"
	"github.com/bulkhead-lint/bulkhead/analyzers/dockerfile"
	"github.com/bulkhead-lint/bulkhead/analyzers/dockerrun"
	"github.com/bulkhead-lint/bulkhead/analyzers/dotenv"
	"github.com/bulkhead-lint/bulkhead/analyzers/firewall"
	"github.com/bulkhead-lint/bulkhead/analyzers/gemini"
	"github.com/bulkhead-lint/bulkhead/analyzers/gitdir"
	"github.com/bulkhead-lint/bulkhead/analyzers/imageconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/inspect"
	"github.com/bulkhead-lint/bulkhead/analyzers/instructions"
	"github.com/bulkhead-lint/bulkhead/analyzers/ironproxy"
	"github.com/bulkhead-lint/bulkhead/analyzers/kubernetes"
	"github.com/bulkhead-lint/bulkhead/analyzers/logins"
	"github.com/bulkhead-lint/bulkhead/analyzers/mcp"
	"github.com/bulkhead-lint/bulkhead/analyzers/ocispec"
	"github.com/bulkhead-lint/bulkhead/analyzers/opencode"
	"github.com/bulkhead-lint/bulkhead/analyzers/openshell"
	"github.com/bulkhead-lint/bulkhead/analyzers/plugins"
	"github.com/bulkhead-lint/bulkhead/analyzers/policy"
	"github.com/bulkhead-lint/bulkhead/analyzers/script"
	"github.com/bulkhead-lint/bulkhead/analyzers/smokescreen"
	"github.com/bulkhead-lint/bulkhead/analyzers/squid"
	"github.com/bulkhead-lint/bulkhead/analyzers/srt"
	"github.com/bulkhead-lint/bulkhead/analyzers/sudoers"
	"github.com/bulkhead-lint/bulkhead/analyzers/transcripts"
	"github.com/bulkhead-lint/bulkhead/analyzers/unread"
	"github.com/bulkhead-lint/bulkhead/analyzers/vscode"
	"github.com/bulkhead-lint/bulkhead/analyzers/workflow"
)

// Registry returns every analyzer.
var Registry = sync.OnceValue(func() *analyzers.Registry {
	commands := new(command.Interpreter)
	return analyzers.NewRegistry(formats(commands), programs(), commands).WithLookout(unread.Lookout{})
})

// formats are asked to sniff in this order, which puts those with the most telling markers first.
func formats(commands *command.Interpreter) []analyzers.Format {
	type list = []analyzers.Format
	return slices.Concat(
		list{policy.Format()},
		// Runtimes and proxies.
		list{inspect.Format(), ocispec.Format(), kubernetes.Format(), openshell.Format(), smokescreen.Format(), ironproxy.Format(), squid.Format()},
		// Containers.
		devcontainer.Formats(), list{compose.Format(), dockerfile.Format(), dotenv.Format(), imageconfig.Format(), sudoers.Format()},
		// Repositories.
		gitdir.Formats(), list{workflow.Format},
		// Agents.
		list{claude.Settings, claude.State, claude.IgnoreFile, mcp.Format, srt.Format},
		list{instructions.Format(), instructions.GeminiCommand, plugins.Format, plugins.Marketplace},
		codex.Formats(), gemini.Formats(), cursor.Formats(), vscode.Formats(), copilot.Formats(), opencode.Formats(), assistants.Formats(),
		// Homes.
		list{logins.Format(), transcripts.Format()},
		// Scripts.
		script.Formats(commands), list{firewall.Format()},
	)
}

func programs() []analyzers.Program {
	return append(assistants.Programs(),
		claude.Program, codex.Program, gemini.Program, cursor.Program, copilot.Program, opencode.Program, dockerrun.Program(), bwrap.Program(),
	)
}
