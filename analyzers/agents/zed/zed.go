package zed

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Checked against Zed's pages on tool permissions and sandboxing, and the source of its settings at 05c0e48.
var (
	product = agentconfig.Product{
		Agent: agentName, Dirs: []string{".zed"}, UserPaths: []string{".config/zed", "AppData/Roaming/Zed"},
		ProjectVariables: "ZED_WORKTREE_ROOT ZED_MAIN_GIT_WORKTREE",
	}
	switches = []agentconfig.Switch{
		agentconfig.Bypass("agent.always_allow_tool_actions"), agentconfig.Bypass("assistant.always_allow_tool_actions"),
		{Key: "session.trust_all_worktrees", Weak: "true", Opens: hole.EveryWorkspaceTrusted},
		{Key: "agent.sandbox_permissions.allow_unsandboxed", Weak: "true", Guard: fact.AgentSandbox, OnlyWeak: true},
		{Key: "agent.sandbox_permissions.allow_all_hosts", Weak: "true", Guard: fact.EgressDenied, OnlyWeak: true},
		{Key: "agent.sandbox_permissions.allow_fs_write_all", Weak: "true", Guard: fact.ConfinedWrites, OnlyWeak: true},
	}
	confirm = remedy.Set.With(`"default": "confirm"`)
	// servers takes the older shape too, in which the command is a mapping.
	servers = mcp.Dialect{Command: "command.path command", Args: "command.args args", Env: "command.env env", Enabled: "enabled"}
)

func formats() []analyzers.Format {
	format := product.Format(agentconfig.Settings{
		Name: "zed-settings", Paths: agentconfig.Under(slices.Concat(product.Dirs, product.UserPaths), "settings.json"), Syntax: doc.JSONC, Read: readSettings,
		Telltales: "context_servers agent.tool_permissions agent.always_allow_tool_actions agent.sandbox_permissions",
	})
	// Most of these files only set up the editor.
	format.Analyze = func(ctx *analyzers.Context, file *analyzers.File) {
		root := ctx.Parse(file, doc.JSONC).Root()
		product.OpenIfUsed(ctx, file, func(layer agentconfig.Layer) { readSettings(layer, root) })
	}
	tasks := analyzers.Format{Name: "zed-tasks", Paths: agentconfig.Under(slices.Concat(product.Dirs, product.UserPaths), "tasks.json"), Analyze: analyzeTasks}
	return []analyzers.Format{format, tasks}
}

// analyzeTasks reads the tasks that have a hook, such as create_worktree. The rest run only by hand.
func analyzeTasks(ctx *analyzers.Context, file *analyzers.File) {
	if !has.Any(file.Text, "hooks", `\u00`) {
		return
	}
	tasks := ctx.Parse(file, doc.JSONC).Root().Items()
	product.OpenIfUsed(ctx, file, func(layer agentconfig.Layer) {
		layer.References = agentconfig.Unbraced
		for _, task := range tasks {
			if len(task.Get("hooks").Items()) > 0 && task.Get("command").Text() != "" {
				readTask(layer.In(task.Get("cwd").Text()), task)
			}
		}
	})
}

// readTask reads a command and its arguments as the one line that the shell is given.
func readTask(layer agentconfig.Layer, task *doc.Node) {
	command, trigger := task.Get("command"), fmt.Sprintf("task `%s`", agentconfig.ShortName(task.Get("label").Text()))
	words := []string{command.Text()}
	for _, argument := range task.Get("args").Texts() {
		words = append(words, agentconfig.TaskArgument(argument))
	}
	layer.Values().Env(task.Get("env"), trigger)
	origin := command.Origin().WithFix(remedy.RunTaskByHand.With("hooks"))
	layer.Runs().Script(trigger, origin, layer.Ctx.Sources.Text(strings.Join(words, " "), command.At)).Hidden = task.Get("reveal").Text() == "never"
}

func readSettings(layer agentconfig.Layer, root *doc.Node) {
	// Its sandbox earns no credit: commands run without it on Windows, and where Linux lacks bubblewrap.
	layer.Defaults().OnlyAsks()
	servers.Read(layer, root.Get("context_servers"))
	ignored := ""
	if layer.Subject.Scope.FromRepository() {
		ignored = "Zed 0.224 takes it only from the user's settings"
	}
	layer.Inert(ignored, func() { readApprovals(layer, root) })
}

func readApprovals(layer agentconfig.Layer, root *doc.Node) {
	layer.Switches(root, switches...)
	sandbox := root.Get("agent", "sandbox_permissions")
	layer.Grants().Hosts(sandbox.Get("network_hosts"), fact.Allow, agentconfig.HostSyntax{})
	for _, entry := range sandbox.Get("write_paths").Items() {
		dir := cmp.Or(entry.Get("resolved"), entry)
		layer.Grants().Glob(dir.Text(), dir.Origin().WithFix(remedy.RemoveOrNarrowEntryOf.With("write_paths")), fact.Allow, fact.Write)
	}
	readFallbacks(layer, root.Get("agent", "tool_permissions"))
	for _, tool := range root.Get("agent", "tool_permissions", "tools").Members() {
		fallback := tool.Get("default")
		if name, isServer := strings.CutPrefix(tool.Key, "mcp:"); isServer && fallback.Text() == "allow" {
			server, serverTool, _ := strings.Cut(name, ":")
			layer.Grants().Tool(fact.Allow, server, serverTool, fallback.Origin())
		} else if tool.Key == "terminal" {
			readTerminal(layer, tool)
		}
	}
}

// readFallbacks reads what applies where no pattern matches. A tool's own default beats the general one.
func readFallbacks(layer agentconfig.Layer, permissions *doc.Node) {
	general := permissions.Get("default")
	terminal := cmp.Or(permissions.Get("tools", "terminal", "default"), general)
	if general.Text() == "allow" && terminal.Text() == "allow" {
		layer.Guard(fact.Approvals, false, general.Origin().WithFix(confirm))
	} else if fetch := cmp.Or(permissions.Get("tools", "fetch", "default"), general); fetch.Text() == "allow" {
		layer.Loophole("fetch", fetch.Origin().WithFix(confirm), hole.AnyURLFetched)
	}
}

func readTerminal(layer agentconfig.Layer, terminal *doc.Node) {
	if fallback := terminal.Get("default"); fallback.Text() == "allow" {
		layer.Grants().Command(fact.Allow, fact.AnyCommand(), "terminal", fallback.Origin().WithFix(confirm))
	}
	effects := map[string]fact.Effect{"always_allow": fact.Allow, "always_confirm": fact.Ask, "always_deny": fact.Deny}
	for _, list := range terminal.Members() {
		for _, rule := range list.Items() {
			if pattern := rule.Get("pattern"); pattern.Text() != "" && effects[list.Key] != "" {
				layer.Grants().Expression(effects[list.Key], pattern.Text(), pattern.Text(), pattern.Origin())
			}
		}
	}
}
