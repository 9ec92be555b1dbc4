package opencode

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

var servers = mcp.Dialect{Env: "environment", Enabled: "enabled", Disabled: "disabled", Secrets: "oauth.clientSecret oauth.client_secret"}

// readConfig reads all but the permissions.
func readConfig(layer agentconfig.Layer, root *doc.Node) {
	readServers(layer, root.Get("mcp"))
	readShell(layer, root.Get("shell"))
	readHelpers(layer, root)
	readProviders(layer, root.Get("provider"))
	readImports(layer, root)
	for _, reference := range cmp.Or(root.Get("references"), root.Get("reference")).Members() {
		// The others are repositories, which are cloned into a cache.
		if written := cmp.Or(reference.Get("path"), reference); written != reference || has.AnyPrefix(written.Text(), ".", "/", "~/") {
			layer.Grants().Glob(written.Text(), written.Origin().WithFix(remedy.RemoveOrNarrowEntry), fact.Allow, fact.Write)
		}
	}
	server := root.Get("server")
	if host := server.Get("hostname"); host != nil || server.Get("mdns").True() {
		listen(layer, host.Text(), server.Get("port").Text(), cmp.Or(host, server.Get("mdns")).Origin())
	}
	for _, page := range server.Get("cors").Items() {
		trustOrigin(layer, page.Text(), page.Origin())
	}
}

// readServers also takes them from under `servers`, where the next major version keeps them.
func readServers(layer agentconfig.Layer, declared *doc.Node) {
	for _, server := range declared.Members() {
		switch isServer := server.Get("type").Is(doc.String) || server.Get("enabled").Is(doc.Bool); {
		case server.Key == "servers" && !isServer:
			servers.Read(layer, server)
		case server.Key != "timeout" || isServer:
			servers.ReadServer(layer, server.Key, server)
		}
	}
}

// readShell reports a shell that is not one of the system's.
func readShell(layer agentconfig.Layer, shell *doc.Node) {
	written := strings.ReplaceAll(shell.Text(), `\`, "/")
	isUsual := slices.Contains(knowledge.List("sh bash zsh dash ksh fish nu pwsh powershell cmd"), strings.TrimSuffix(path.Base(written), ".exe"))
	place := layer.Path(written)
	isPlanted := strings.Contains(written, "/") && (strings.HasPrefix(string(place), string(fact.Checkout)) || knowledge.IsTemporary(place))
	if written == "" || isUsual && !isPlanted || strings.HasPrefix(written, "{env:") {
		return
	}
	layer.Runs().Program("`shell` setting", shell.Origin(), layer.Runs().Words(shell))
	if layer.Subject.Scope.FromRepository() {
		layer.Loophole("shell", shell.Origin().WithFix(remedy.Remove.With("shell")), hole.RepositoryChoosesShell.With(shell.Text()))
	}
}

func trustOrigin(layer agentconfig.Layer, page string, origin fact.Origin) {
	if knowledge.ReachOf(knowledge.HostOf(page)) != knowledge.Loopback {
		layer.Loophole(page, origin.WithFix(remedy.RemoveEntryOf.With("cors")), hole.PagesDriveServer.With(page))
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
	for _, command := range slices.Concat(root.Get("command").Members(), root.Get("commands").Members()) {
		template := command.Get("template")
		for _, inline := range strings.Split(template.Text(), "!`")[1:] {
			script, _, _ := strings.Cut(inline, "`")
			if layer.AffordEntry(template.At, script) {
				layer.Runs().Script("`/"+agentconfig.ShortName(command.Key)+"` command", template.Origin(), layer.Ctx.Sources.Text(script, template.At))
			}
		}
	}
	for _, entry := range slices.Concat(root.Get("plugin").Items(), root.Get("plugins").Items()) {
		// An entry may hold the name and its options.
		for _, plugin := range cmp.Or(entry.Get("package"), entry).OneOrMany() {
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
		layer.Runs().Plugin(spec, "", plugin.Origin())
		return
	}
	layer.Runs().Package(spec, plugin.Origin())
}

// readAdapter reads the package that speaks to a provider, which is installed and loaded unless it is built in.
func readAdapter(layer agentconfig.Layer, name *doc.Node) {
	if name.Text() != "" && !has.AnyPrefix(name.Text(), "@ai-sdk/", "@openrouter/ai-sdk-provider") {
		readPlugin(layer, name)
	}
}

func readProviders(layer agentconfig.Layer, providers *doc.Node) {
	for _, provider := range providers.Members() {
		options, receiver := provider.Get("options"), "provider "+agentconfig.ShortName(provider.Key)
		layer.Values().Endpoint(cmp.Or(options.Get("baseURL"), options.Get("endpoint"), provider.Get("api")), fact.ForModel)
		readAdapter(layer, provider.Get("npm"))
		for _, model := range provider.Get("models").Members() {
			layer.Values().Endpoint(model.Get("provider", "api"), fact.ForModel)
			layer.Values().Headers(model.Get("headers"), receiver)
			readAdapter(layer, model.Get("provider", "npm"))
		}
		for _, name := range provider.Get("env").Items() {
			if secret.IsCredentialName(name.Text()) {
				layer.Values().Inherit(name.Text(), name.Origin(), receiver)
			}
		}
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
	skills := root.Get("skills")
	for _, instructions := range slices.Concat(root.Get("instructions").Items(), skills.Items(), skills.Get("paths").Items(), skills.Get("urls").Items()) {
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
