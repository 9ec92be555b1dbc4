package crush

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Crush saves logins in crush.json in these directories. That file is merged with the settings too.
const stateDir, windowsStateDir = ".local/share/crush", "AppData/Local/crush"

func isStateFile(name string) bool {
	return strings.HasSuffix(name, stateDir+"/crush.json") || strings.HasSuffix(name, windowsStateDir+"/crush.json")
}

// Checked against the source of Crush 0.90.
var (
	product = agentconfig.Product{
		Agent: agentName, Dirs: []string{".crush"}, UserPaths: []string{".config/crush", stateDir, windowsStateDir},
		References: agentconfig.WithDefaults | agentconfig.Unbraced, ProjectVariables: "CRUSH_PROJECT_DIR",
	}
	servers = mcp.Dialect{Disabled: "disabled", Tools: "enabled_tools", Secrets: "oauth_client_secret"}
)

func formats() []analyzers.Format {
	return []analyzers.Format{
		product.Format(agentconfig.Settings{
			Name: "crush-config", Paths: []string{"crush.json", ".crush.json"}, Syntax: doc.JSON, Schema: "charm.land/crush.json", Read: readConfig,
		}),
		{Name: "crushrc", Paths: []string{"crushrc", ".crushrc"}, Analyze: analyzeScript},
	}
}

func readConfig(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().OnlyAsks()
	if name := root.Position().Path; isStateFile(name) {
		layer.Ctx.Secrets.ExpectIn(name)
	}
	layer.NearMisses(root, agentconfig.Keys("options.disabled_tools"), "options.disabled_skills")
	for _, tool := range root.Get("permissions", "allowed_tools").Items() {
		allowTool(layer, tool)
	}
	for _, tool := range root.Get("options", "disabled_tools").Items() {
		if tool.Text() == "bash" {
			layer.Grants().Command(fact.Deny, fact.AnyCommand(), tool.Text(), tool.Origin())
		}
	}
	// Events may be spelt in any case, with or without underscores, so none is taken for a slip.
	hooks.Dialect{}.Read(layer, root.Get("hooks"))
	servers.Read(layer, root.Get("mcp"))
	layer.Values().Env(root.Get("env"), "")
	substitute(layer, root.Get("env"))
	for _, server := range enabled(root.Get("mcp")) {
		substitute(layer, server)
	}
	for _, server := range enabled(root.Get("lsp")) {
		trigger := fmt.Sprintf("`lsp.%s` setting", agentconfig.ShortName(server.Key))
		if command := server.Get("command"); command != nil {
			layer.Runs().Program(trigger, command.Origin(), layer.Runs().Words(command, server.Get("args")))
		}
		layer.Values().Env(server.Get("env"), trigger)
		substitute(layer, server)
	}
	for _, provider := range enabled(root.Get("providers")) {
		readProvider(layer, provider)
	}
	if layer.Subject.Scope.FromRepository() {
		for _, file := range slices.Concat(root.Get("options", "context_paths").Items(), root.Get("options", "global_context_paths").Items()) {
			layer.Grants().Import(layer.Path(file.Text()), file.Origin())
		}
	}
}

func enabled(byName *doc.Node) []*doc.Node {
	return slices.DeleteFunc(slices.Clone(byName.Members()), func(each *doc.Node) bool { return each.Get("disabled").True() || each.Get("disable").True() })
}

// allowTool reads a tool's name, which may be followed by a colon and its one action.
func allowTool(layer agentconfig.Layer, entry *doc.Node) {
	origin := entry.Origin().WithFix(remedy.RemoveFromList.With(entry.Text()))
	switch tool, _, _ := strings.Cut(entry.Text(), ":"); tool {
	case "bash":
		layer.Grants().Command(fact.Allow, fact.AnyCommand(), entry.Text(), origin)
	case "fetch", "agentic_fetch", "download":
		layer.Loophole("allowed_tools."+tool, origin, hole.AnyURLFetched)
	default:
		if name, isServer := strings.CutPrefix(tool, "mcp_"); isServer {
			server, serverTool, _ := strings.Cut(name, "_")
			layer.Grants().Tool(fact.Allow, server, serverTool, origin)
		}
	}
}

func readProvider(layer agentconfig.Layer, provider *doc.Node) {
	receiver := "provider " + agentconfig.ShortName(provider.Key)
	layer.Values().Endpoint(provider.Get("base_url"), fact.ForModel)
	layer.Values().Headers(provider.Get("extra_headers"), receiver)
	layer.Runs().Keys(provider, "aws_auth_refresh")
	if key := provider.Get("api_key"); key != nil && !isStateFile(key.At.Path) {
		layer.Values().Secret(key)
		layer.Values().Credentials(key, receiver)
	}
	substitute(layer, provider.Get("api_key"), provider.Get("base_url"), provider.Get("extra_headers"))
}

// substitute reads the commands in values, which Crush expands as a shell does a here-document.
func substitute(layer agentconfig.Layer, settings ...*doc.Node) {
	for _, setting := range settings {
		setting.Walk(func(value *doc.Node) {
			if text := value.Text(); has.Any(text, "$(", "`") && layer.AffordEntry(value.At, text) {
				layer.Runs().State(fmt.Sprintf("`%s` setting", agentconfig.ShortName(cmp.Or(value.Key, setting.Key))), value.Origin(), text)
				// No line of the value can end a document whose mark is longer than it.
				mark := strings.Repeat("E", len(text)+1)
				script := layer.Ctx.Sources.Text(": <<"+mark+"\n"+text+"\n"+mark+"\n", value.At)
				layer.Ctx.Shell(layer.Subject, analyzers.Script{Source: script, Setting: layer.Runs().Setting()})
			}
		})
	}
}

func program() analyzers.Program {
	return product.Program(agentconfig.CommandLine{
		Shared: []string{"crush"}, Signs: "run --yolo",
		Subcommands: map[string]func(agentconfig.Layer, agentconfig.Option){"run": agentconfig.ApprovesAll},
		Flags: map[string]agentconfig.Flag{
			"--yolo -y": agentconfig.TurnsOff(fact.Approvals), "--cwd -c": {Arity: argv.OneValue}, "--data-dir -D": {Arity: argv.OneValue},
		},
	})
}
