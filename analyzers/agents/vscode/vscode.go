// Package vscode reads what VS Code and the editors built on it approve and
// start: settings, MCP servers, automatic tasks and workspaces. Its tables were
// checked against the source of 1.127, and the source and documentation of late 2026.
package vscode

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var (
	userDirs = agentconfig.Under(
		knowledge.ApplicationDirs,
		"Code/User", "Code - Insiders/User", "VSCodium/User", "Cursor/User", "Windsurf/User", "Kiro/User",
	)
	remoteDirs = []string{".vscode-server/data/Machine", ".vscode-server/data/User"}

	product = agentconfig.Product{
		Agent: agentName, Dirs: []string{".vscode"}, UserPaths: slices.Concat(userDirs, remoteDirs), References: agentconfig.Editor,
	}
	servers = mcp.Dialect{EnvFile: "envFile"}
)

func paths(name string) []string {
	return slices.Concat(agentconfig.Under(product.Dirs, name), agentconfig.Under(product.UserPaths, name, "profiles/*/"+name))
}

func formats() []analyzers.Format {
	settings := editorFormat("vscode-settings", paths("settings.json"), readSettings)
	settings.Candidates, settings.Cues, settings.Sniff = []string{"*.json", "*.jsonc"}, telltales, looksLikeSettings
	serverList := product.Format(agentconfig.Settings{Name: "vscode-mcp", Paths: paths("mcp.json"), Syntax: doc.JSONC, Read: readServers})
	serverList.Candidates, serverList.Sniff = []string{"*mcp*.json"}, looksLikeServers
	return []analyzers.Format{
		settings, serverList,
		editorFormat("vscode-tasks", paths("tasks.json"), readTasks),
		editorFormat("vscode-workspace", []string{"*.code-workspace"}, readWorkspace),
	}
}

// markers are parts of every key that is read, in lower case, and the escape that could spell one otherwise.
var markers = strings.Fields(`"chat "mcp "amp "github "claudecode "roo-cline "windsurf "kiroagent "terminal "security "task. "folders" allowautomatictasks folderopen worktreecreated \u00`)

// editorFormat reads a file that mostly has nothing to do with agents, and then says nothing of it.
func editorFormat(name fact.Format, paths []string, read func(agentconfig.Layer, *doc.Node)) analyzers.Format {
	format := product.Format(agentconfig.Settings{Name: name, Paths: paths, Syntax: doc.JSONC, Read: read})
	format.Analyze = func(ctx *analyzers.Context, file *analyzers.File) {
		if !has.Any(strings.ToLower(file.Text), markers...) {
			return
		}
		root := ctx.Parse(file, doc.JSONC).Root()
		product.OpenIfUsed(ctx, file, func(layer agentconfig.Layer) { read(layer, root) })
	}
	return format
}

var telltales = []string{`"chat.tools.`, `"chat.agent.`, `"claudeCode.`}

func looksLikeSettings(text string) bool {
	if agentconfig.IsList(text) || !has.Any(text, telltales...) {
		return false
	}
	// A table of translations has the same keys, with sentences for values.
	return slices.ContainsFunc(agentconfig.Glance(text).Members(), func(member *doc.Node) bool {
		return slices.Contains(knownKeys(), agentconfig.Key(member.Key)) && !strings.Contains(member.Text(), " ")
	})
}

func looksLikeServers(text string) bool {
	return strings.Contains(text, `"servers"`) && slices.ContainsFunc(agentconfig.Glance(text).Get("servers").Members(), func(server *doc.Node) bool {
		return server.Get("command").Present() || slices.Contains([]string{"http", "sse"}, server.Get("type").Text())
	})
}

func readWorkspace(layer agentconfig.Layer, root *doc.Node) {
	readSettings(layer, root.Get("settings"))
	readTasks(layer, root.Get("tasks"))
	// Sibling checkouts are what workspaces are for.
	for _, folder := range root.Get("folders").Items() {
		written := folder.Get("path")
		place := layer.Path(written.Text())
		_, isStore := knowledge.CredentialStoreAt(place)
		if inHome, _ := knowledge.InHome(place); isStore || inHome == "." || place == fact.Root {
			layer.Grants().Path(place, written.Origin().WithFix(remedy.RemoveWorkspaceFolder), fact.Allow, fact.Write)
		}
	}
}

func readServers(layer agentconfig.Layer, root *doc.Node) {
	for _, server := range slices.Concat(root.Get("servers").Members(), root.Get("mcpServers").Members()) {
		servers.ReadServer(layer, server.Key, server)
		if sandboxed := server.Get("sandboxEnabled"); sandboxed.True() {
			layer.Grants().Tool(fact.Allow, server.Key, "*", agentconfig.Implied(sandboxed.Origin()).WithFix(remedy.KeepServerSandboxNarrow))
			layer.Grants().Opens(server.Get("sandbox", "filesystem", "allowWrite"), fact.Write)
			layer.Grants().Hosts(server.Get("sandbox", "network", "allowedDomains"), fact.Allow, agentconfig.HostSyntax{})
		}
	}
}
