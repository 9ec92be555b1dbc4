// Package cursor reads the sandbox, permissions, hooks, MCP servers, setup
// scripts and flags of Cursor. Its tables were checked against the documentation of 3.23.
package cursor

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var product = agentconfig.Product{
	Agent: agentName, Dirs: []string{".cursor"}, UserPaths: []string{".cursor/cli-config.json", ".config/cursor"},
	ManagedPaths: []string{"etc/cursor", "Library/Application Support/Cursor/hooks.json", "ProgramData/Cursor"},
	References:   agentconfig.Editor, ProjectVariables: "CURSOR_PROJECT_DIR CLAUDE_PROJECT_DIR ROOT_WORKTREE_PATH",
	InEditor: "Cursor's run mode",
}

func formats() []analyzers.Format {
	var formats []analyzers.Format
	for _, settings := range []agentconfig.Settings{
		{
			Name: "cursor-sandbox", Paths: []string{".cursor/sandbox.json"}, Syntax: doc.JSONC, Read: readSandbox,
			Telltales: "additionalReadwritePaths additionalReadonlyPaths",
		},
		{
			Name: "cursor-permissions", Paths: []string{".cursor/permissions.json"}, Syntax: doc.JSONC, Read: readAllowlists,
			Telltales: "terminalAllowlist mcpAllowlist",
		},
		{
			Name: "cursor-cli", Paths: []string{".cursor/cli.json", ".cursor/cli-config.json", ".config/cursor/cli-config.json"}, Syntax: doc.JSON, Read: readCLI,
			Telltales: "editor.vimMode hasChangedDefaultModel",
		},
		{
			Name: "cursor-hooks", Syntax: doc.JSONC, Read: readHooks,
			Paths:     agentconfig.Under([]string{".cursor", "etc/cursor", "Application Support/Cursor", "ProgramData/Cursor"}, "hooks.json"),
			Telltales: "hooks.beforeShellExecution hooks.beforeMCPExecution hooks.afterFileEdit hooks.beforeSubmitPrompt",
		},
		{Name: "cursor-mcp", Paths: []string{".cursor/mcp.json"}, Syntax: doc.JSONC, Read: servers.ReadFile},
		{Name: "cursor-environment", Paths: []string{".cursor/environment.json"}, Syntax: doc.JSONC, Read: readEnvironment},
		{Name: "cursor-worktrees", Paths: []string{".cursor/worktrees.json"}, Syntax: doc.JSONC, Read: readWorktrees},
	} {
		formats = append(formats, product.Format(settings))
	}
	return formats
}

var (
	servers     = mcp.Dialect{EnvFile: "envFile", Secrets: "auth.CLIENT_SECRET"}
	hookDialect = hooks.Dialect{
		Events: `workspaceOpen sessionStart sessionEnd preToolUse postToolUse postToolUseFailure subagentStart subagentStop
			beforeShellExecution afterShellExecution beforeMCPExecution afterMCPExecution beforeReadFile afterFileEdit beforeSubmitPrompt
			preCompact stop afterAgentResponse afterAgentThought beforeTabFileRead afterTabFileEdit`,
		OnOpen: "workspaceOpen",
	}
	// blockingEvents can refuse what the agent is about to do.
	blockingEvents = strings.Fields("preToolUse beforeShellExecution beforeMCPExecution beforeReadFile")
)

func readHooks(layer agentconfig.Layer, root *doc.Node) {
	// Only a project's hooks run from its root.
	if scope := layer.Subject.Scope; scope == fact.ScopeUser || scope == fact.ScopeManaged {
		layer.Dir = path.Dir(layer.Subject.File)
	}
	for _, handler := range hookDialect.Read(layer, root.Get("hooks")) {
		if slices.Contains(blockingEvents, handler.Event) && !handler.Node.Get("failClosed").True() {
			layer.Loophole(handler.Event+" "+handler.Node.Get("command").Text(), handler.Node.OriginOf("failClosed").WithFix(remedy.Set.With(`"failClosed": true`)),
				hole.HookFailsOpen.With(handler.Event))
		}
	}
}

// readEnvironment reads the setup of a cloud agent's machine.
func readEnvironment(layer agentconfig.Layer, root *doc.Node) {
	layer.Phase = fact.PhaseGuest
	layer.Runs().Keys(root, "install", "start")
	for _, terminal := range root.Get("terminals").Items() {
		layer.Runs().Command("terminal "+terminal.Get("name").Text(), terminal.Get("command"), nil)
	}
	if updates := root.Get("agentCanUpdateSnapshot"); updates.True() {
		layer.Loophole(updates.Key, updates.Origin().WithFix(remedy.SetItTo.With("false")),
			hole.WritableSnapshot)
	}
}

// readWorktrees reads scripts, each of which is a list of commands or the name of a file beside the settings.
func readWorktrees(layer agentconfig.Layer, root *doc.Node) {
	for _, key := range []string{"setup-worktree", "setup-worktree-unix", "setup-worktree-windows"} {
		script := root.Get(key)
		for _, command := range script.Items() {
			layer.Runs().Command("worktree setup", command, nil)
		}
		if script.Is(doc.String) {
			layer.Runs().Script("worktree setup", script.Origin(), layer.Ctx.Sources.Text(besideSettings(layer, script.Text()), script.At))
		}
	}
}

func besideSettings(layer agentconfig.Layer, script string) string {
	if beside := path.Join(".cursor", script); layer.Ctx.Exists(path.Join(layer.Dir, beside)) {
		return beside
	}
	return script
}

var sandboxFlag = agentconfig.Switch{Key: "--sandbox", Weak: "disabled", Guard: fact.AgentSandbox, Fix: remedy.Use.With("--sandbox enabled")}

// program reads the flags of Cursor's command, whose newer name many other programs have.
var program = product.Program(agentconfig.CommandLine{
	Names: []string{"cursor-agent"}, Shared: []string{"agent"},
	Signs: "--yolo --approve-mcps --print+--force --print+--model --print+--output-format --print+--trust --print+--sandbox",
	Flags: map[string]agentconfig.Flag{
		"--print -p":     {},
		"--force -f":     agentconfig.TurnsOff(fact.Approvals),
		"--yolo":         agentconfig.TurnsOff(fact.Approvals),
		"--sandbox":      agentconfig.Sets(sandboxFlag),
		"--api-key":      agentconfig.TakesSecret(),
		"--approve-mcps": agentconfig.OpensLoophole(hole.DeclaredServersStart),
		"--trust":        agentconfig.OpensLoophole(hole.FolderTrustedUnasked),
	},
})
