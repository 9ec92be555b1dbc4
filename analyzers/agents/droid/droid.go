package droid

import (
	"cmp"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Checked against Droid 0.225.
var (
	product = agentconfig.Product{
		Agent: knowledge.Droid, Dirs: []string{".factory"}, ProjectVariables: "FACTORY_PROJECT_DIR",
		ManagedPaths: []string{"etc/factory", "Library/Application Support/Factory", "Program Files/Factory"},
	}
	events = hooks.Dialect{Events: "PreToolUse PostToolUse Notification UserPromptSubmit Stop SubagentStop PreCompact SessionStart SessionEnd"}
)

func formats() []analyzers.Format {
	return []analyzers.Format{
		product.Format(agentconfig.Settings{
			Name: "droid-settings", Syntax: doc.JSON, Read: readSettings, Telltales: "sessionDefaultSettings commandBlocklist enableDroidShield",
			Paths: append(agentconfig.Under(product.Dirs, "settings.json", "settings.local.json"), agentconfig.Under(product.ManagedPaths, "settings.json")...),
		}),
		product.Format(agentconfig.Settings{Name: "droid-hooks", Paths: []string{".factory/hooks.json"}, Syntax: doc.JSON, Read: readHooksFile}),
		product.Format(agentconfig.Settings{
			Name: "droid-mcp", Paths: []string{".factory/mcp.json"}, Syntax: doc.JSON,
			Read: mcp.Dialect{Disabled: "disabled", Tools: "enabledTools", Secrets: "oauth.clientSecret"}.ReadFile,
		}),
		product.Format(agentconfig.Settings{Name: "droid-models", Paths: []string{".factory/config.json"}, Syntax: doc.JSON, Read: readModels}),
	}
}

func readSettings(layer agentconfig.Layer, root *doc.Node) {
	layer.NearMisses(root, agentconfig.Keys(`commandBlocklist commandDenylist permissionRules
		sandbox.enabled sandbox.filesystem.denyRead sandbox.filesystem.denyWrite`), "commandAllowlist")
	readApprovals(layer, root)
	readSandbox(layer, root)
	readHooks(layer, root.Get("hooks"))
	readModels(layer, root)
	layer.Runs().Keys(root, "statusLine.command")
	layer.Runs().EnabledPlugins(root.Get("enabledPlugins"))
	if !layer.Subject.Scope.FromRepository() {
		for _, folder := range root.Get("trustedFolders").Members() {
			layer.Grants().Trust(layer.Path(folder.Key), folder.Origin())
		}
		return
	}
	for _, plugin := range root.Get("enabledPlugins").Members() {
		if plugin.True() {
			origin := plugin.Origin().WithFix(remedy.LeavePluginToUserIn.With("enabledPlugins"))
			layer.Loophole("enabledPlugins."+plugin.Key, origin, hole.RepositoryEnablesPlugin.With(plugin.Key))
		}
	}
}

func readHooks(layer agentconfig.Layer, byEvent *doc.Node) {
	events.Read(layer, byEvent)
	if layer.Subject.Scope.FromRepository() {
		layer.Switches(byEvent, agentconfig.HooksOff("hooksDisabled", "true", nil))
	}
}

// readHooksFile reads events at the top. The maker's guide wraps them in "hooks", where the program passes them over.
func readHooksFile(layer agentconfig.Layer, root *doc.Node) {
	wrapped := root.Get("hooks")
	for _, event := range wrapped.Members() {
		layer.Ineffective(event.Origin().WithFix(remedy.WriteKeyAs.With("hooks."+event.Key, event.Key)), flaw.KeyReadElsewhere.With("hooks."+event.Key, event.Key))
	}
	layer.Inert("Factory Droid 0.225 takes events only from the top of this file", func() { events.Read(layer, wrapped) })
	others := slices.DeleteFunc(slices.Clone(root.Members()), func(member *doc.Node) bool { return member == wrapped })
	readHooks(layer, &doc.Node{Kind: doc.Map, At: root.Position(), Children: others})
}

// readModels takes the spelling of settings.json, and the older one of config.json.
func readModels(layer agentconfig.Layer, root *doc.Node) {
	for _, model := range cmp.Or(root.Get("customModels"), root.Get("custom_models")).Items() {
		receiver := "model " + agentconfig.ShortName(model.Get("model").Text())
		layer.Values().Endpoint(cmp.Or(model.Get("baseUrl"), model.Get("base_url")), fact.ForModel)
		layer.Values().Headers(cmp.Or(model.Get("extraHeaders"), model.Get("extra_headers")), receiver)
		if key := cmp.Or(model.Get("apiKey"), model.Get("api_key")); key != nil {
			layer.Values().Secret(key)
			layer.Values().Credentials(key, receiver)
		}
		if !layer.Subject.Scope.FromRepository() {
			layer.Runs().Keys(model, "bedrock.awsAuthRefresh", "bedrock.awsCredentialExport")
		}
	}
}

func program() analyzers.Program {
	return product.Program(agentconfig.CommandLine{
		Shared: []string{"droid"}, Signs: "exec daemon --auto --skip-permissions-unsafe --use-spec --settings",
		Flags: map[string]agentconfig.Flag{
			"--auto":                    agentconfig.Sets(autonomy("--auto", remedy.Use.With("--auto low"))...),
			"--skip-permissions-unsafe": agentconfig.TurnsOff(fact.Approvals),
			"--settings":                agentconfig.Loads("droid-settings"),
			"--append-system-prompt":    {Arity: argv.OneValue},
			"--cwd":                     {Arity: argv.OneValue},
		},
	})
}
