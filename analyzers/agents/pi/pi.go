package pi

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Checked against the package of pi 1.11. It has no prompts and no sandbox.
var (
	product    = agentconfig.Product{Agent: agentName, Dirs: []string{".pi"}, UserPaths: []string{home}, References: agentconfig.Unbraced}
	trustsAll  = agentconfig.Switch{Key: "defaultProjectTrust", Weak: "always", Opens: hole.EveryRepositoryTrusted}
	configDirs = []string{".pi", home}
)

func formats() []analyzers.Format {
	return []analyzers.Format{
		product.Format(agentconfig.Settings{
			Name: "pi-settings", Paths: agentconfig.Under(configDirs, "settings.json"), Syntax: doc.JSON, Read: readSettings,
			Telltales: "defaultProjectTrust", Schema: "pi.dev/schemas/settings",
		}),
		product.Format(agentconfig.Settings{Name: "pi-mcp", Paths: agentconfig.Under(configDirs, "mcp.json"), Syntax: doc.JSON, Read: readServers}),
		product.Format(agentconfig.Settings{Name: "pi-models", Paths: []string{home + "/models.json"}, Syntax: doc.JSONC, Read: readProviders}),
		product.Format(agentconfig.Settings{Name: "pi-trust", Paths: []string{home + "/trust.json"}, Syntax: doc.JSON, Read: readTrust}),
		product.Modules("pi-extension", agentconfig.Under(configDirs, "extensions")...),
	}
}

func readSettings(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().NoSandbox(layer.Subject.At, nil)
	layer.Defaults().NeverAsks(layer.Subject.At, nil)
	layer.Runs().Keys(root, "shellPath", "shellCommandPrefix", "npmCommand")
	for _, entry := range slices.Concat(root.Get("packages").Items(), root.Get("extensions").Items()) {
		source := cmp.Or(entry.Get("source"), entry)
		load(layer, source.Text(), source.Origin())
	}
	ignored := ""
	if layer.Subject.Scope.FromRepository() {
		ignored = "pi 1.11 takes it only from the user's settings"
	}
	layer.Inert(ignored, func() {
		layer.Switches(root, trustsAll)
		layer.Values().Endpoint(root.Get("httpProxy"), fact.ForProxy)
	})
}

// load states a package or a local extension. An entry that starts with "!" or "-" leaves one out.
func load(layer agentconfig.Layer, source string, origin fact.Origin) {
	switch {
	case source == "" || has.AnyPrefix(source, "!", "-") || strings.Contains(source, "builtin:"):
	case has.AnyPrefix(source, "npm:", "git:") || strings.Contains(source, "://"):
		layer.Runs().Package(source, origin)
	default:
		layer.Runs().Module("extension", source, origin)
	}
}

func readServers(layer agentconfig.Layer, root *doc.Node) {
	mcp.Dialect{Enabled: "enabled", Secrets: "oauth.clientSecret"}.Read(layer, root.Get("mcpServers"))
	for _, server := range root.Get("mcpServers").Members() {
		if !server.Get("enabled").False() {
			readCommands(layer, slices.Concat(server.Get("env").Members(), server.Get("headers").Members(), server.Get("oauth").Members())...)
		}
	}
}

func readProviders(layer agentconfig.Layer, root *doc.Node) {
	for _, provider := range root.Get("providers").Members() {
		receiver := "provider " + agentconfig.ShortName(provider.Key)
		for _, each := range append([]*doc.Node{provider}, provider.Get("models").Items()...) {
			layer.Values().Endpoint(each.Get("baseUrl"), fact.ForModel)
			layer.Values().Headers(each.Get("headers"), receiver)
			readCommands(layer, each.Get("headers").Members()...)
		}
		if key := provider.Get("apiKey"); strings.HasPrefix(key.Text(), "!") {
			readCommands(layer, key)
		} else if key != nil {
			layer.Values().Secret(key)
			layer.Values().Credentials(key, receiver)
		}
	}
}

// readCommands reads the values that start with "!", which stand for a command's output.
func readCommands(layer agentconfig.Layer, values ...*doc.Node) {
	for _, value := range values {
		if command, runs := strings.CutPrefix(value.Text(), "!"); runs {
			layer.Runs().Script(fmt.Sprintf("`%s` setting", agentconfig.ShortName(value.Key)), value.Origin(), layer.Ctx.Sources.Text(command, value.At))
		}
	}
}

func readTrust(layer agentconfig.Layer, root *doc.Node) {
	for _, folder := range root.Members() {
		if folder.True() {
			layer.Grants().Trust(layer.Path(folder.Key), folder.Origin())
		}
	}
}

func program() analyzers.Program {
	return product.Program(agentconfig.CommandLine{
		Shared: []string{"pi"}, Signs: "--print --mode --provider --model --no-session --approve --extension --thinking",
		NeverAsks: func(given []string) bool { return !slices.Contains(given, "--no-tools") },
		Flags: map[string]agentconfig.Flag{
			"--print -p": {}, "--no-tools -nt": {}, "--no-approve -na": {}, "--no-extensions -ne": {}, "--no-prompt-templates -np": {},
			"--system-prompt --append-system-prompt": {Arity: argv.OneValue},
			"--approve -a":                           agentconfig.OpensLoophole(hole.FolderAndServersTrustedUnasked),
			"--api-key":                              agentconfig.TakesSecret(),
			"--extension -e": {Arity: argv.OneValue, Read: func(layer agentconfig.Layer, option agentconfig.Option) {
				load(layer, option.Value(), option.Origin)
			}},
		},
	})
}
