// Package plugins reads plugins and the marketplaces that list them. Its
// tables follow Claude Code 2.1.358.
package plugins

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/claude"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/instructions"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const formatName fact.Format = "plugin"

const claudeDir = ".claude-plugin"

// Format reads a plugin's manifest and the files that it has by convention.
var Format = analyzers.Format{
	Name: formatName,
	Paths: []string{
		".{claude,codex,cursor}-plugin/plugin.json", "hooks/hooks.json", "monitors/monitors.json", ".lsp.json",
	},
	Group:        func(file *analyzers.File) string { return rootOf(file.Path) },
	AnalyzeGroup: analyze,
}

// anyHooks takes every product's command keys, and any event.
var anyHooks = hooks.Dialect{Commands: "command commandWindows bash powershell"}

func rootOf(name string) string {
	if strings.EqualFold(path.Base(name), ".lsp.json") {
		return path.Dir(name)
	}
	return path.Dir(path.Dir(name))
}

type plugin struct {
	agentconfig.Layer
	// onlyClaude marks a plugin that no other product loads, so that an event of theirs is a mistake.
	onlyClaude bool
	read       map[string]bool
}

func newPlugin(ctx *analyzers.Context, root string, at fact.Position) *plugin {
	var agents []fact.AgentName
	for _, agent := range knowledge.Agents {
		if agent.PluginMarker != "" && ctx.Exists(path.Join(root, agent.PluginMarker)) {
			agents = append(agents, agent.Name)
		}
	}
	scope := fact.ScopeProject
	if ctx.Place != analyzers.Repository {
		scope = fact.ScopeUser
	}
	// A plugin runs wherever it is installed, so it takes nothing from the settings of the project around it.
	subject := ctx.Agent(append(agents, knowledge.AnyAgent)[0], path.Join(root, claudeDir), scope, at)
	subject.Label = strings.TrimSuffix(subject.Label+" plugin "+path.Base(root), " .")
	layer := claude.Layer(ctx, subject, root)
	delete(layer.Variables, "CLAUDE_PROJECT_DIR")
	for name := range strings.FieldsSeq("CLAUDE_PLUGIN_ROOT PLUGIN_ROOT CURSOR_PLUGIN_ROOT extensionPath") {
		layer.Variables[name] = string(layer.Project())
	}
	return &plugin{Layer: layer, onlyClaude: slices.Equal(agents, []fact.AgentName{knowledge.ClaudeCode}), read: map[string]bool{}}
}

func analyze(ctx *analyzers.Context, files []*analyzers.File) {
	root := rootOf(files[0].Path)
	if strings.EqualFold(path.Base(root), ".github") {
		return // Copilot's own hooks, which its analyzer reads
	}
	p := newPlugin(ctx, root, files[0].Whole())
	for _, file := range files {
		p.read[file.Path] = true
	}
	for _, file := range files {
		switch content := ctx.Parse(file, doc.JSON).Root(); file.Name() {
		case "plugin.json":
			p.Runs().Manifest(content)
			p.readManifest(content)
			p.readUsualPages()
		case "hooks.json":
			p.readHooks(content)
		case "monitors.json":
			p.readMonitors(content)
		default:
			p.readLanguageServers(content)
		}
	}
}

// readManifest reads the components that a manifest or a marketplace's entry holds or names.
func (p *plugin) readManifest(manifest *doc.Node) {
	p.component(manifest.Get("hooks"), p.readHooks)
	p.component(manifest.Get("mcpServers"), func(servers *doc.Node) { mcp.Claude.ReadFile(p.Layer, servers) })
	p.component(manifest.Get("lspServers"), p.readLanguageServers)
	p.component(manifest.Get("monitors"), p.readMonitors)
	p.component(manifest.Get("experimental", "monitors"), p.readMonitors)
	for _, key := range pageKinds {
		for _, location := range manifest.Get(key).Texts() {
			p.readPages(location, key)
		}
	}
}

// component reads a value that is written in place, or the files that it names.
func (p *plugin) component(value *doc.Node, read func(*doc.Node)) {
	for _, item := range value.OneOrMany() {
		if !item.Is(doc.String) {
			read(item)
			continue
		}
		name, inside := p.Path(item.Text()).InCheckout()
		name = p.Ctx.Spelling(name)
		if !inside || analyzers.Fold(path.Ext(name)) != ".json" {
			p.Unknown(item.Origin(), flaw.NoPluginJSON.With(item.Text()))
			continue
		}
		if p.read[name] || p.Ctx.Exists(name) && len(p.Ctx.Sources.Recognise(name)) > 0 && strings.HasSuffix(name, "mcp.json") {
			continue
		}
		p.read[name] = true
		if file, _ := p.Ctx.Sources.Require(p.Subject, name, formatName, item.Origin()); file != nil {
			read(p.Ctx.Parse(file, doc.JSON).Root())
		}
	}
}

func (p *plugin) readHooks(content *doc.Node) {
	events := content
	if content.Get("hooks").Is(doc.Map) {
		events = content.Get("hooks")
	}
	if p.onlyClaude {
		claude.Hooks(p.Layer, events)
	} else {
		anyHooks.Read(p.Layer, events)
	}
	for _, module := range content.Get("modules").Items() {
		p.Runs().State("plugin module", module.Origin(), module.Text())
	}
}

func (p *plugin) readMonitors(monitors *doc.Node) {
	for _, monitor := range monitors.OneOrMany() {
		p.Runs().Command(strings.TrimSpace("plugin monitor "+monitor.Get("name").Text()), monitor.Get("command"), nil)
	}
}

func (p *plugin) readLanguageServers(servers *doc.Node) {
	for _, server := range servers.Members() {
		trigger := "language server " + agentconfig.ShortName(server.Key)
		p.Runs().Command(trigger, server.Get("command"), server.Get("args"))
		p.Values().Env(server.Get("env"), trigger)
	}
}

// pageKinds are both the keys of a manifest and the directories that need no key.
var pageKinds = []string{"commands", "agents"}

func (p *plugin) readUsualPages() {
	for _, kind := range pageKinds {
		p.readPages(kind, kind)
	}
}

// readPages reads a Markdown file, or those in a directory.
func (p *plugin) readPages(location, kind string) {
	start, inside := p.Path(location).InCheckout()
	if !inside || location == "" || p.read[start] {
		return
	}
	// The walk never fails: a directory that cannot be listed is reported by the walk of the whole tree.
	_ = fs.WalkDir(p.Ctx.Tree, p.Ctx.Spelling(start), func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() && analyzers.Fold(path.Ext(name)) == ".md" && !p.read[name] {
			p.read[name] = true
			instructions.ReadPluginFile(p.Ctx, name, kind == "commands")
		}
		return nil
	})
	p.read[start] = true
}
