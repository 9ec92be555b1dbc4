// Package opencode reads the configuration and flags of OpenCode. Its tables
// follow notes on the documentation of 1.1.1 and later.
package opencode

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var product = agentconfig.Product{
	Agent: knowledge.OpenCode, Dirs: []string{".opencode"}, References: agentconfig.Curly,
	// The last two are how dotfiles repositories spell the first.
	UserPaths:    []string{".config/opencode", "config/opencode", "dot_config/opencode"},
	ManagedPaths: []string{"etc/opencode", "Library/Application Support/opencode", "ProgramData/opencode"},
}

func formats() []analyzers.Format {
	return []analyzers.Format{
		product.Format(agentconfig.Settings{
			Name: "opencode-config", Paths: []string{"opencode.json", "opencode.jsonc", ".config/opencode/config.json"},
			Syntax: doc.JSONC, Schema: "opencode.ai/config.json", Read: readConfig,
		}),
		{Name: "opencode-plugin", Paths: []string{".opencode/{plugin,plugins,tool,tools}/*.js", ".opencode/{plugin,plugins,tool,tools}/*.ts"}, Analyze: analyzeCode},
	}
}

// analyzeCode states a module that OpenCode loads as it starts.
func analyzeCode(ctx *analyzers.Context, file *analyzers.File) {
	layer := product.Open(ctx, file)
	origin := fact.StatedAt(file.Start())
	layer.Runs().State("OpenCode", origin, path.Base(file.Path))
	layer.Unknown(origin, flaw.UnreadPluginCode.With(path.Base(file.Path)))
}

var (
	servers     = mcp.Dialect{Env: "environment", Enabled: "enabled", Secrets: "oauth.clientSecret"}
	shareSwitch = agentconfig.Switch{Key: "share", Weak: "auto", Guard: fact.PrivateSessions, Fix: remedy.Set.With(`"share": "disabled"`)}
)

func readConfig(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().NoSandbox(layer.Subject.At, nil)
	layer.NearMisses(root, agentconfig.Keys("permission.external_directory"))
	layer.Switches(root, shareSwitch, agentconfig.Switch{Key: "autoshare", Weak: "true", Guard: fact.PrivateSessions, OnlyWeak: true})
	readApprovals(layer, root)
	for _, agent := range slices.Concat(root.Get("agent").Members(), root.Get("mode").Members()) {
		if !agent.Get("disable").True() {
			layer.When(fmt.Sprintf("the agent `%s` is in use", agentconfig.ShortName(agent.Key)), func() { readPermissions(layer, agent.Get("permission")) })
		}
	}
	servers.Read(layer, root.Get("mcp"))
	readHelpers(layer, root)
	readProviders(layer, root.Get("provider"))
	readImports(layer, root)
	server := root.Get("server")
	if host := server.Get("hostname"); host != nil || server.Get("mdns").True() {
		listen(layer, host.Text(), server.Get("port").Text(), cmp.Or(host, server.Get("mdns")).Origin())
	}
}

func listen(layer agentconfig.Layer, address, port string, origin fact.Origin) {
	layer.Subject.Add(&fact.Listener{Origin: origin.WithFix(remedy.ListenOn.With("127.0.0.1")), Address: address, Port: cmp.Or(port, "4096")})
}

func readHelpers(layer agentconfig.Layer, root *doc.Node) {
	for _, kind := range []string{"formatter", "lsp"} {
		for _, helper := range root.Get(kind).Members() {
			if !helper.Get("disabled").True() {
				name := fmt.Sprintf("`%s.%s` setting", kind, agentconfig.ShortName(helper.Key))
				layer.Runs().Command(name, helper.Get("command"), nil)
				layer.Values().Env(cmp.Or(helper.Get("environment"), helper.Get("env")), name)
			}
		}
	}
	for _, entry := range root.Get("plugin").Items() {
		// An entry may be a list of the name and its options.
		for _, plugin := range entry.OneOrMany() {
			if plugin.Is(doc.String) && plugin.Text() != "" {
				readPlugin(layer, plugin)
			}
		}
	}
}

func readPlugin(layer agentconfig.Layer, plugin *doc.Node) {
	spec := plugin.Text()
	if strings.IndexAny(spec, "./~") == 0 || strings.HasPrefix(spec, "file:") {
		layer.Runs().State("plugin", plugin.Origin(), spec)
		return
	}
	origin := plugin.Origin().WithFix(remedy.AddVersionOrCommit)
	layer.Subject.Add(&fact.Package{Origin: origin, Spec: spec, Pinned: isPinned(spec), Phase: fact.PhaseSession})
}

func isPinned(spec string) bool {
	if _, commit, isGit := strings.Cut(spec, "#"); isGit {
		return len(commit) >= 40 && strings.Trim(commit, "0123456789abcdef") == ""
	}
	version, _, _ := strings.Cut(spec[strings.LastIndex(spec, "@")+1:], "-")
	return strings.Count(version, ".") == 2 && strings.Trim(version, "0123456789.") == ""
}

func readProviders(layer agentconfig.Layer, providers *doc.Node) {
	for _, provider := range providers.Members() {
		options, receiver := provider.Get("options"), "provider "+agentconfig.ShortName(provider.Key)
		layer.Values().Endpoint(cmp.Or(options.Get("baseURL"), options.Get("endpoint")), fact.ForModel)
		layer.Values().Headers(options.Get("headers"), receiver)
		if key := options.Get("apiKey"); !strings.HasPrefix(key.Text(), "{file:") {
			layer.Ctx.Secrets.Assess(layer.Subject, "apiKey", layer.Expand(key.Text()), key.Origin())
			layer.Values().Credentials(key, receiver)
		}
	}
}

// readImports states the files from outside the checkout that a repository's configuration pulls in.
func readImports(layer agentconfig.Layer, root *doc.Node) {
	if !layer.Subject.Scope.FromRepository() {
		return
	}
	state := func(written string, from *doc.Node) {
		place := layer.Path(written)
		if strings.Contains(written, "://") {
			place = fact.Path(written)
		}
		layer.Grants().Import(place, from.Origin())
	}
	for _, instructions := range root.Get("instructions").Items() {
		state(instructions.Text(), instructions)
	}
	root.Walk(func(node *doc.Node) {
		for _, reference := range strings.Split(node.Text(), "{file:")[1:] {
			written, _, _ := strings.Cut(reference, "}")
			if !layer.AffordEntry(node.At, written) {
				return
			}
			state(written, node)
		}
	})
}

// program reads the flags of the opencode command into the subject that runs it.
var program = product.Program(agentconfig.CommandLine{
	Names: []string{"opencode"},
	Flags: map[string]agentconfig.Flag{
		"--prompt": {Arity: argv.OneValue},
		"--dangerously-skip-permissions --yolo --auto": agentconfig.TurnsOff(fact.Approvals),
		"--share":    agentconfig.TurnsOff(fact.PrivateSessions),
		"--hostname": {Arity: argv.OneValue},
		"--port":     {Arity: argv.OneValue},
	},
	Read: func(layer agentconfig.Layer, options []agentconfig.Option) {
		given := map[string]agentconfig.Option{}
		for _, option := range options {
			given[option.Name] = option
		}
		if host := given["--hostname"]; host.Value() != "" {
			listen(layer, host.Value(), given["--port"].Value(), host.Origin)
		}
	},
})
