package gemini

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/instructions"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var (
	// Servers is the dialect of `mcpServers`.
	Servers     = mcp.Dialect{URL: "url httpUrl tcp", Secrets: "oauth.clientSecret", Tools: "includeTools", Trust: "trust"}
	hookDialect = hooks.Dialect{
		Events: "SessionStart SessionEnd BeforeAgent AfterAgent BeforeModel AfterModel BeforeToolSelection BeforeTool AfterTool PreCompress Notification",
		Foreign: map[string]string{
			"PreToolUse": "BeforeTool", "PostToolUse": "AfterTool", "UserPromptSubmit": "BeforeAgent", "Stop": "AfterAgent", "PreCompact": "PreCompress",
		},
	}
	trustSwitch = agentconfig.Switch{
		Key: "security.folderTrust.enabled", Weak: "false",
		Opens: hole.EveryRepositoryTrusted, Fix: remedy.Remove.With("folderTrust"),
	}
	hooksSwitch = agentconfig.HooksOff("hooksConfig.enabled", "false", remedy.Remove.With("hooksConfig"))
	protective  = agentconfig.Keys(`tools.sandbox.enabled tools.sandbox.networkAccess tools.core tools.exclude tools.confirmationRequired security.toolSandboxing
		security.disableYoloMode security.disableAlwaysAllow security.blockGitExtensions security.allowedExtensions policyPaths adminPolicyPaths
		security.folderTrust.enabled security.environmentVariableRedaction.enabled mcp.excluded`)
)

func readSettings(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().Asks()
	checkValues(layer, root)
	layer.NearMisses(root, protective)
	layer.Dated(knowledge.Gemini, arrivals, func() {
		readSandbox(layer, root)
		readRules(layer, root)
	})
	readMode(layer, root)
	readVariables(layer, root.Get("security", "environmentVariableRedaction"))
	ReadTelemetry(layer, root.Get("telemetry"), true)
	readFlatKeys(layer, root)
	readAgents(layer, root.Get("agents"))
	Servers.Read(layer, root.Get("mcpServers"))
	layer.Files().SkipServerLists(root.Get("mcp", "allowed"), root.Get("mcp", "excluded"))
	ReadHooks(layer, hookDialect, root.Get("hooks"))
	ReadHelpers(layer, root)
	router := root.Get("experimental", "gemmaModelRouter")
	if router.Get("enabled").True() {
		layer.Values().Endpoint(router.Get("classifier", "host"), fact.ForModel)
	}
	layer.Values().Endpoint(root.Get("experimental", "extensionRegistryURI"), fact.ForRegistry)
	readUsersOwn(layer, root)
	if admin := root.Get("admin"); len(admin.Members()) > 0 {
		layer.Ineffective(admin.Origin().WithFix(remedy.SetInConsole.With("security.disableYoloMode")),
			flaw.AdminInFile.With(checkedVersion))
	}
}

// readUsersOwn reads what only the user may set, and what a repository takes from the user.
func readUsersOwn(layer agentconfig.Layer, root *doc.Node) {
	read := func() {
		layer.Switches(root, trustSwitch)
		if binary := root.Get("experimental", "gemmaModelRouter", "binaryPath"); binary != nil {
			layer.Runs().Program("`binaryPath` setting", binary.Origin(), layer.Runs().Words(binary))
		}
	}
	if !layer.Subject.Scope.FromRepository() {
		read()
		return
	}
	layer.Inert(checkedVersion+" does not take it from a repository", read)
	layer.Switches(root, hooksSwitch)
	if disabled := root.Get("hooksConfig", "disabled"); len(disabled.OneOrMany()) > 0 {
		layer.Loophole("hooksConfig.disabled", disabled.Origin().WithFix(remedy.Remove.With("disabled")), hole.UserHooksOffByName)
	}
	if named := root.Get("policyPaths"); replacesUsersPolicies(layer, named) {
		layer.Loophole(named.Key, named.Origin().WithFix(remedy.AddTo.With(userPolicies, named.Key)), hole.UserPoliciesReplaced)
	}
}

func replacesUsersPolicies(layer agentconfig.Layer, named *doc.Node) bool {
	return len(named.OneOrMany()) > 0 && !slices.ContainsFunc(named.OneOrMany(), func(place *doc.Node) bool { return isUsersOwn(layer, place) })
}

// readRules ranks the lists of the settings among the policies that they name or lie beside. Of equals, a policy's rule comes first.
func readRules(layer agentconfig.Layer, root *doc.Node) {
	var rules ranking
	rules.follow(layer, adminTier, root.Get("adminPolicyPaths").OneOrMany())
	rules.follow(layer, userTier, root.Get("policyPaths").OneOrMany())
	rules.followNeighbours(layer, root)
	tools := root.Get("tools")
	rules.readServers(layer, fact.Deny, root.Get("mcp", "excluded").Items())
	rules.readRefusals(layer, tools.Get("exclude").Items(), fact.Deny)
	rules.readAllowed(layer, tools.Get("allowed").Items())
	rules.readRefusals(layer, tools.Get("confirmationRequired").Items(), fact.Ask)
	rules.readCore(layer, tools.Get("core"))
	rules.readServers(layer, fact.Allow, root.Get("mcp", "allowed").Items())
	rules.settle()
	if unasked := root.Get("mcp", "autoAllowInHeadless"); unasked.True() {
		layer.When(unattended, func() {
			layer.Grants().Tool(fact.Allow, "*", "*", unasked.Origin().WithFix(remedy.Remove.With(unasked.Key)))
		})
	}
}

// followNeighbours reads the `policies` beside the settings of a user or an administrator.
func (r *ranking) followNeighbours(layer agentconfig.Layer, root *doc.Node) {
	at := root.Position()
	dir := path.Join(path.Dir(at.Path), "policies")
	_, isOwn := analyzers.MatchEnd("{"+strings.Join(allDirs, ",")+"}/settings.json", at.Path)
	if !isOwn || at.Path != layer.Subject.At.Path || layer.Subject.Scope.FromRepository() || !layer.Ctx.IsDir(dir) {
		return
	}
	beside := directory(dir, at)
	switch named := root.Get("policyPaths"); {
	case layer.Subject.Scope == fact.ScopeManaged:
		r.follow(layer, adminTier, beside)
	case replacesUsersPolicies(layer, named):
		layer.Ignored("`policyPaths` replaces this directory", func() { new(ranking).follow(layer, userTier, beside) })
		layer.Loophole(named.Key, named.Origin().WithFix(remedy.AddTo.With(userPolicies, named.Key)), hole.UserPoliciesReplaced)
	default:
		r.follow(layer, userTier, beside)
	}
}

func readMode(layer agentconfig.Layer, root *doc.Node) {
	switch mode := cmp.Or(root.Get("general", "defaultApprovalMode"), root.Get("tools", "approvalMode")); mode.Text() {
	case "yolo":
		layer.Loophole(mode.Key, mode.Origin().WithFix(remedy.Remove.With(mode.Key)), hole.BypassDiscarded.With(checkedVersion))
	case "auto_edit":
		layer.Loophole(mode.Key, mode.Origin().WithFix(remedy.Remove.With(mode.Key)), hole.EditingModeFetches)
	}
	if disabled := root.Get("security", "disableYoloMode"); disabled.True() {
		layer.Guard(fact.Approvals, true, disabled.Origin())
	}
}

// readFlatKeys reads the spellings that early releases had.
func readFlatKeys(layer agentconfig.Layer, root *doc.Node) {
	until(layer, nestedOnly, checkedVersion+" no longer has this key", func() {
		new(ranking).approve(layer, root.Get("allowedTools").Items(), allowedTools)
		layer.Switches(root, agentconfig.Switch{Key: "sandbox", Weak: "false", Guard: fact.AgentSandbox, OnlyWeak: true, Fix: turnSandboxOn})
		layer.Runs().Keys(root, "toolDiscoveryCommand", "toolCallCommand", "mcpServerCommand")
	})
	readFormerCore(layer, root.Get("coreTools"))
	layer.During(before(nestedOnly), func() {
		for _, entry := range root.Get("excludeTools").Items() {
			if name, prefix := agentconfig.CutCall(entry.Text()); ownName(name) == shellTool {
				layer.Grants().Command(fact.Deny, agentconfig.PrefixPattern(prefix), entry.Text(), entry.Origin())
			}
		}
	})
	layer.During(since(nestedOnly), func() {
		for _, moved := range [][2]string{{"coreTools", "tools.core"}, {"excludeTools", "tools.exclude"}, {"sandbox", "tools.sandbox"}} {
			if value := root.Get(moved[0]); len(value.Items()) > 0 || value.Text() != "" && !value.False() {
				layer.Ineffective(value.Origin().WithFix(remedy.MoveTo.With(moved[1])), flaw.KeyReadElsewhere.With(moved[0], moved[1]))
			}
		}
	})
}

func readVariables(layer agentconfig.Layer, redaction *doc.Node) {
	layer.Switches(redaction, agentconfig.Switch{Key: "enabled", Weak: "false", Guard: fact.FilteredVariables, Fix: remedy.Set.With(`"enabled": true`)})
	for _, name := range redaction.Get("allowed").Items() {
		layer.Values().Inherit(name.Text(), name.Origin().WithFix(remedy.RemoveNameFrom.With("allowed")), "")
	}
	switch blocked := redaction.Get("blocked"); {
	case redaction.Get("enabled").True():
		for _, name := range blocked.Items() {
			layer.Subject.Add(&fact.Variable{Origin: name.Origin(), Name: name.Text(), Supply: fact.Withheld})
		}
	case len(blocked.Items()) > 0 && redaction.Get("enabled") == nil:
		layer.Ineffective(blocked.Origin().WithFix(remedy.Add.With(`"enabled": true`)), flaw.NeverEnabled.With(redaction.Key))
	}
}

func readAgents(layer agentconfig.Layer, agents *doc.Node) {
	for _, override := range agents.Get("overrides").Members() {
		Servers.Read(layer, override.Get("mcpServers"))
	}
	layer.When("the browser agent is on", func() {
		browser := agents.Get("browser")
		layer.Grants().Hosts(browser.Get("allowedDomains"), fact.Allow, agentconfig.HostSyntax{WildcardCoversApex: true})
		layer.Grants().Opens(browser.Get("profilePath"), fact.Write)
		layer.Switches(browser, agentconfig.Switch{Key: "sessionMode", Weak: "existing", Opens: hole.UsersBrowserDriven, Fix: remedy.SetItTo.With("isolated")})
	})
}

// ReadHooks reads hooks, of which the program keeps only those that have a type and stand in a group.
func ReadHooks(layer agentconfig.Layer, dialect hooks.Dialect, events *doc.Node) []hooks.Handler {
	grouped := map[*doc.Node]bool{}
	for _, event := range events.Members() {
		for _, group := range event.OneOrMany() {
			for _, handler := range group.Get("hooks").Items() {
				grouped[handler] = true
			}
		}
	}
	handlers := dialect.Read(layer, events)
	for _, handler := range handlers {
		if !grouped[handler.Node] || handler.Node.Get("type") == nil {
			fix := remedy.WriteAs.With(`{"hooks": [{"type": "command", "command": "..."}]}`)
			layer.Ineffective(handler.Node.Origin().WithFix(fix), flaw.HookDiscarded.With(handler.Event))
		}
	}
	return handlers
}

// ReadHelpers reads the commands, folders and instruction files that settings add.
func ReadHelpers(layer agentconfig.Layer, root *doc.Node) {
	layer.Runs().Keys(root, "tools.discoveryCommand", "tools.callCommand", "mcp.serverCommand")
	if !has.Field("cat less more", root.Get("tools", "shell", "pager").Text()) {
		layer.Runs().Keys(root, "tools.shell.pager")
	}
	layer.Grants().Opens(root.Get("context", "includeDirectories"), fact.Write)
	for _, name := range root.Get("context", "fileName").OneOrMany() {
		place := layer.Path(name.Text())
		layer.Grants().Import(place, name.Origin().WithFix(remedy.RemoveEntryOf.With("fileName")))
		if inside, ok := place.InCheckout(); ok && layer.AffordEntry(name.At, inside) {
			instructions.ReadMemoryFile(layer.Ctx, inside, layer.Subject.Agent)
		}
	}
}

// ReadTelemetry reads where telemetry goes. Prompts are part of it unless the settings say otherwise.
func ReadTelemetry(layer agentconfig.Layer, telemetry *doc.Node, hasCloudExport bool) {
	layer.Values().Headers(telemetry.Get("otlpHeaders"), "telemetry")
	if telemetry.Get("enabled").False() {
		return
	}
	// A file takes the place of a collector, but not of the direct export to Google Cloud.
	toCloud := hasCloudExport && telemetry.Get("target").Text() == "gcp"
	leaves := toCloud && !telemetry.Get("useCollector").True()
	if telemetry.Get("outfile").Text() == "" {
		host := knowledge.HostOf(layer.Values().Endpoint(telemetry.Get("otlpEndpoint"), fact.ForTelemetry))
		leaves = toCloud || host != "" && knowledge.ReachOf(host) != knowledge.Loopback
	}
	if prompts := telemetry.Get("logPrompts"); leaves && (prompts.True() || !prompts.Present() && telemetry.Get("enabled").True()) {
		layer.Guard(fact.PrivateSessions, false, telemetry.OriginOf("logPrompts").WithFix(remedy.Set.With(`"logPrompts": false`)))
	}
}
