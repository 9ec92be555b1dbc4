package mcp

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// FormatName names files that hold nothing but MCP servers.
const FormatName fact.Format = "mcp"

// Format reads .mcp.json, and server lists of no one product.
var Format = analyzers.Format{
	Name:       FormatName,
	Paths:      []string{".mcp.json", "managed-mcp.json", "claude_desktop_config.json"},
	Candidates: []string{"*.json"},
	Cues:       []string{"mcpServers"},
	Sniff:      sniff,
	Analyze:    analyze,
	Embed:      embed,
	EmbedNode:  embedNode,
}

var product = agentconfig.Product{References: agentconfig.WithDefaults | agentconfig.Editor, ProjectVariables: "CLAUDE_PROJECT_DIR"}

// Claude is the dialect of Claude Code 2.1.358.
var Claude = Dialect{Helpers: "headersHelper"}

// common takes the keys of every product, for a file whose reader is unknown.
var common = Dialect{
	URL: "url httpUrl serverUrl", Helpers: "headersHelper", EnvFile: "envFile",
	Disabled: "disabled", Enabled: "enabled", Approved: "alwaysAllow autoApprove", Trust: "trust",
}

// sniff leaves a file with other settings in it to the product that they belong to.
func sniff(text string) bool {
	if !strings.Contains(text, `"mcpServers"`) {
		return false
	}
	root := agentconfig.Glance(text)
	return len(root.Get("mcpServers").Members()) > 0 && !slices.ContainsFunc(root.Members(), func(member *doc.Node) bool {
		return member.Key != "mcpServers" && strings.IndexAny(member.Key, "$_/") != 0
	})
}

func analyze(ctx *analyzers.Context, file *analyzers.File) {
	layer, dialect := product.Layer(ctx, declare(ctx, file), "."), Claude
	if file.Name() == ".mcp.json" {
		layer = product.Layer(ctx, layer.Subject, file.Dir())
		layer.Variables["CLAUDE_PLUGIN_ROOT"] = string(layer.Project())
	}
	var root *doc.Node
	// A list under "servers" is an editor's, and may have comments.
	if file.Sniffed || strings.Contains(file.Text, `"servers"`) && agentconfig.Glance(file.Text).Get("servers").Present() {
		root, _ = ctx.ParseSettings(layer.Subject, file, doc.JSONC)
		dialect = common
	} else {
		root, _ = layer.Files().ParseStrictJSON(file)
	}
	dialect.ReadFile(layer, root)
}

func declare(ctx *analyzers.Context, file *analyzers.File) *fact.Subject {
	agent, dir, scope := knowledge.AnyAgent, file.Path, fact.ScopeUser
	switch base := file.Name(); {
	case file.Supply == analyzers.SuppliedManaged, base == "managed-mcp.json" && ctx.Place == analyzers.Filesystem:
		agent, dir, scope = knowledge.ClaudeCode, "", fact.ScopeManaged
	case base == "managed-mcp.json":
		agent, scope = knowledge.ClaudeCode, fact.ScopeManaged
	case base == ".mcp.json":
		agent, dir, scope = knowledge.ClaudeCode, file.Dir(), ctx.ScopeOf(file.Dir())
	}
	return ctx.Agent(agent, dir, scope, file.Whole())
}

// ReadFile states the servers of a whole document, in which the key around them is optional.
func (d Dialect) ReadFile(layer agentconfig.Layer, root *doc.Node) {
	wrapped, editors := root.Get("mcpServers"), root.Get("servers")
	if cmp.Or(wrapped, editors) != nil {
		d.Read(layer, wrapped)
		d.Read(layer, editors)
		return
	}
	for _, member := range root.Members() {
		if member.Get("command").Present() || member.Get("url").Present() {
			d.ReadServer(layer, member.Key, member)
		}
	}
}

func embed(ctx *analyzers.Context, subject *fact.Subject, source *doc.Source) {
	root, _ := product.Layer(ctx, subject, ".").Files().ParseStrictJSON(&analyzers.File{Source: source})
	embedNode(ctx, subject, root)
}

func embedNode(ctx *analyzers.Context, subject *fact.Subject, root *doc.Node) {
	Claude.ReadFile(product.Layer(ctx, subject, "."), root)
}
