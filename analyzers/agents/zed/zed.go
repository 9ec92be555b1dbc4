package zed

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// From notes on the tool permissions page of Zed 0.224.
var (
	product = agentconfig.Product{
		Agent: agentName, Dirs: []string{".zed"}, UserPaths: []string{".config/zed", "AppData/Roaming/Zed"},
		ProjectVariables: "ZED_WORKTREE_ROOT ZED_MAIN_GIT_WORKTREE",
	}
	switches = []agentconfig.Switch{
		agentconfig.Bypass("agent.always_allow_tool_actions"), agentconfig.Bypass("assistant.always_allow_tool_actions"),
		{Key: "agent.tool_permissions.default", Weak: "allow", Guard: fact.Approvals, OnlyWeak: true, Fix: remedy.Set.With(`"default": "confirm"`)},
	}
	// servers takes the older shape too, in which the command is a mapping.
	servers = mcp.Dialect{Command: "command.path command", Args: "command.args args", Env: "command.env env", Enabled: "enabled"}
)

func formats() []analyzers.Format {
	format := product.Format(agentconfig.Settings{
		Name: "zed-settings", Paths: agentconfig.Under(slices.Concat(product.Dirs, product.UserPaths), "settings.json"), Syntax: doc.JSONC, Read: readSettings,
		Telltales: "context_servers agent.tool_permissions agent.always_allow_tool_actions",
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
	layer.Defaults().OnlyAsks()
	servers.Read(layer, root.Get("context_servers"))
	ignored := ""
	if layer.Subject.Scope.FromRepository() {
		ignored = "Zed 0.224 takes `agent` only from the user's settings"
	}
	layer.Inert(ignored, func() { readApprovals(layer, root) })
}

func readApprovals(layer agentconfig.Layer, root *doc.Node) {
	layer.Switches(root, switches...)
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

func readTerminal(layer agentconfig.Layer, terminal *doc.Node) {
	if fallback := terminal.Get("default"); fallback.Text() == "allow" {
		layer.Grants().Command(fact.Allow, fact.AnyCommand(), "terminal", fallback.Origin().WithFix(remedy.Set.With(`"default": "confirm"`)))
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
