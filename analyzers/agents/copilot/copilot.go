// Package copilot reads the settings, hooks, servers, extensions and flags of GitHub Copilot CLI.
// conform/copilot holds its tables to the program.
package copilot

import (
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const (
	title                      = "Copilot CLI"
	settingsFormat fact.Format = "copilot-settings"
	serversFormat  fact.Format = "copilot-mcp"
)

var product = agentconfig.Product{
	Agent: knowledge.Copilot, Dirs: []string{".github"}, UserPaths: []string{".copilot"}, References: agentconfig.WithDefaults | agentconfig.Unbraced,
	ManagedPaths: []string{"etc/github-copilot", "Library/Application Support/GitHubCopilot", "Program Files/GitHubCopilot", "ProgramData/GitHub/Copilot"},
}

var servers = mcp.Dialect{Tools: "tools"}

func formats() []analyzers.Format {
	settings := product.Format(agentconfig.Settings{
		Name: settingsFormat, Syntax: doc.JSONC, Read: readUnplaced,
		Paths: append(agentconfig.Under(product.ManagedPaths, "managed-settings.json"),
			".github/copilot/settings.json", ".github/copilot/settings.local.json", ".copilot/settings.json", ".copilot/config.json",
			".copilot/permissions-config.json", ".copilot/permissions-config"),
		Telltales: "storeTokenPlaintext sandbox.userPolicy sandbox.allowBypass sandbox.sandboxMcpServers sandbox.auth.git sandbox.auth.gh permissions.limitTo",
	})
	hasTelltale := settings.Sniff
	settings.Cues = append(settings.Cues, approvalKeys...)
	settings.Sniff = func(text string) bool { return hasTelltale(text) || holdsSavedApprovals(text) }
	settings.Analyze = func(ctx *analyzers.Context, file *analyzers.File) { analyze(ctx, file, settingsReader(file)) }
	return []analyzers.Format{
		settings, hookFiles(),
		serverList(serversFormat, servers.ReadFile, ".github/mcp.json", ".copilot/mcp-config.json"),
		serverList("copilot-lsp", readLanguageServers, ".github/lsp.json", ".copilot/lsp-config.json"),
		{Name: "copilot-extension", Paths: agentconfig.Under([]string{".github", ".copilot"}, "extensions/*/extension.mjs"), Analyze: analyzeExtension},
	}
}

type reader = func(agentconfig.Layer, *doc.Node)

// settingsReader picks the reader of a file of settings, since each place takes other keys.
func settingsReader(file *analyzers.File) reader {
	switch name := strings.ToLower(file.Name()); {
	case file.Supply == analyzers.SuppliedManaged || name == "managed-settings.json":
		return readManaged
	case file.Sniffed || strings.HasPrefix(name, "permissions-config"):
		return readUnplaced
	case !isUsers(file):
		return readRepository
	case name == "config.json":
		return readState
	}
	return readUser
}

func isUsers(file *analyzers.File) bool { return strings.EqualFold(path.Base(file.Dir()), ".copilot") }

func isPlainJSON(file *analyzers.File) bool {
	_, err := doc.Parse(file.Source, doc.JSON)
	return err == nil
}

// analyze reads a file, which may have comments only if it is the user's.
func analyze(ctx *analyzers.Context, file *analyzers.File, read reader) {
	layer := product.Open(ctx, file)
	switch root, isParsed := ctx.ParseSettings(layer.Subject, file, doc.JSONC); {
	case !isParsed:
	case root == nil || isUsers(file) || file.Sniffed && file.Supply != analyzers.SuppliedManaged || isPlainJSON(file):
		read(layer, root)
	default:
		layer.Rejected(fact.StatedAt(file.Start()).WithFix(remedy.WritePlainJSON), flaw.NotPlainJSON)
		layer.Unloaded(func() { read(layer, root) })
	}
}

func serverList(name fact.Format, read reader, paths ...string) analyzers.Format {
	format := product.Format(agentconfig.Settings{Name: name, Paths: paths, Syntax: doc.JSONC, Read: read})
	format.Analyze = func(ctx *analyzers.Context, file *analyzers.File) { analyze(ctx, file, read) }
	return format
}

func readLanguageServers(layer agentconfig.Layer, root *doc.Node) {
	for _, server := range root.Get("lspServers").Members() {
		trigger, runs := "language server "+agentconfig.ShortName(server.Key), layer.In(server.Get("cwd").Text()).Runs()
		runs.Command(trigger, server.Get("command"), server.Get("args"))
		runs.Command(trigger, server.Get("bash"), nil)
		runs.Command(trigger, server.Get("powershell"), nil)
		layer.Values().Env(server.Get("env"), trigger)
	}
}

// analyzeExtension states a module that the CLI starts as a process of its own.
func analyzeExtension(ctx *analyzers.Context, file *analyzers.File) {
	layer, origin := product.Open(ctx, file), fact.StatedAt(file.Start())
	name := path.Join(path.Base(file.Dir()), file.Name())
	layer.Runs().State("Copilot extension", origin, name)
	layer.Unknown(origin, flaw.UnreadPluginCode.With(name))
}
