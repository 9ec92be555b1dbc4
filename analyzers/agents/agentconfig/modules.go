package agentconfig

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Modules is the format of JavaScript and TypeScript that an agent loads from some directories as it starts.
func (p Product) Modules(name fact.Format, dirs ...string) analyzers.Format {
	return analyzers.Format{
		Name: name, Paths: Under(dirs, "*.js", "*.ts", "*/index.js", "*/index.ts"),
		Analyze: func(ctx *analyzers.Context, file *analyzers.File) {
			p.Open(ctx, file).Runs().ModuleFile(knowledge.AgentTitle(p.Agent), file)
		},
	}
}

// Module states JavaScript or TypeScript that runs inside the agent, and that its effect on the agent is not read.
func (r Runs) Module(trigger, name string, origin fact.Origin) {
	r.State(trigger, origin, name)
	r.Plugin(name, "", origin)
	r.layer.Unknown(origin, flaw.UnreadPluginCode.With(name))
}

// ModuleFile is Module for a file of the target, which is read for what it runs, reads and sends.
func (r Runs) ModuleFile(trigger string, file *analyzers.File) {
	origin := fact.StatedAt(file.Start())
	r.Module(trigger, file.Name(), origin)
	words := []shell.Word{{Text: "bun", Origin: origin}, {Text: string(fact.HostPath("./"+file.Path, ".")), Origin: origin}}
	r.layer.without(func() { r.layer.Ctx.Exec(r.layer.Subject, analyzers.Invocation{Words: words, Setting: r.Setting()}) }, func(added fact.Fact) bool {
		_, isRun := added.(*fact.RunsFile)
		return isRun
	})
}

// Package states a package of npm or git that the agent installs and loads.
func (r Runs) Package(spec string, origin fact.Origin) {
	r.layer.Subject.Add(&fact.Package{Origin: origin.WithFix(remedy.AddVersionOrCommit), Spec: spec, Pinned: isExact(spec), Phase: fact.PhaseSession})
	r.layer.Ctx.List(fact.Component{Origin: origin, Kind: fact.PluginComponent, Spec: spec, Registry: fact.NPM})
}

// Plugin lists one that the agent loads.
func (r Runs) Plugin(name, version string, origin fact.Origin) {
	if name != "" {
		r.layer.Ctx.List(fact.Component{Origin: origin, Kind: fact.PluginComponent, Name: name, Version: version})
	}
}

// Manifest lists the plugin that a manifest describes.
func (r Runs) Manifest(root *doc.Node) {
	r.Plugin(root.Get("name").Text(), root.Get("version").Text(), root.OriginOf("name"))
}

// EnabledPlugins lists those that a mapping by name switches on.
func (r Runs) EnabledPlugins(mapping *doc.Node) {
	for _, plugin := range mapping.Members() {
		if plugin.True() || plugin.Get("enabled").True() {
			r.Plugin(plugin.Key, "", plugin.Origin())
		}
	}
}

// isExact reports whether a package's name ends in a commit, or in a full version that is no tag of git.
func isExact(spec string) bool {
	const commitLength = 40
	ref := spec[strings.LastIndexAny(spec, "@#")+1:]
	if len(ref) >= commitLength && strings.Trim(ref, "0123456789abcdef") == "" {
		return true
	}
	version, _, _ := strings.Cut(ref, "-")
	return !has.Any(spec, "#", "git:", "://") && strings.Count(version, ".") == 2 && strings.Trim(version, "0123456789.") == ""
}
