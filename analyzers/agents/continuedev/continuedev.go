package continuedev

import (
	"cmp"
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
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// blockDirs hold whole configurations or parts of one.
const blockDirs = "{mcpServers,agents,assistants,configs,models,data}"

// Checked against Continue's command line 1.5 and the source of its extension 1.3.
var (
	product = agentconfig.Product{Agent: agentName, Dirs: []string{".continue"}, UserPaths: []string{".continue/permissions.yaml"}}
	lists   = []struct {
		name   string
		effect fact.Effect
	}{{"allow", fact.Allow}, {"ask", fact.Ask}, {"exclude", fact.Deny}}
)

func formats() []analyzers.Format {
	return []analyzers.Format{
		product.Format(agentconfig.Settings{Name: "continue-permissions", Paths: product.UserPaths, Syntax: doc.YAML, Read: readPermissions}),
		product.Format(agentconfig.Settings{
			Name: "continue-config", Syntax: doc.YAML, Read: readConfig,
			Paths: agentconfig.Under(product.Dirs, "config.yaml", blockDirs+"/*.yaml", blockDirs+"/*.yml"),
		}),
		product.Format(agentconfig.Settings{
			Name: "continue-json", Paths: append(agentconfig.Under(product.Dirs, "config.json", "mcpServers/*.json"), ".continuerc.json"), Syntax: doc.JSONC, Read: readConfig,
		}),
	}
}

func readConfig(layer agentconfig.Layer, root *doc.Node) {
	mcp.Dialect{Headers: "headers requestOptions.headers", Secrets: "apiKey"}.Read(layer, root.Get("mcpServers"))
	older := mcp.Dialect{Command: "transport.command", Args: "transport.args", Env: "transport.env", URL: "transport.url"}
	older.Read(layer, root.Get("experimental", "modelContextProtocolServers"))
	for _, model := range slices.Concat(root.Get("models").Items(), root.Get("tabAutocompleteModel").OneOrMany()) {
		layer.Values().Endpoint(model.Get("apiBase"), fact.ForModel)
		layer.Ctx.Secrets.Assess(layer.Subject, "apiKey", model.Get("apiKey").Text(), model.Get("apiKey").Origin())
		readRequestOptions(layer, model)
	}
	for _, sink := range root.Get("data").Items() {
		if destination := sink.Get("destination"); !strings.HasPrefix(destination.Text(), "file:") {
			layer.Values().Endpoint(destination, fact.ForTelemetry)
		}
	}
	for _, holder := range slices.Concat(root.OneOrMany(), root.Get("mcpServers").Items()) {
		readRequestOptions(layer, holder)
	}
}

func readRequestOptions(layer agentconfig.Layer, holder *doc.Node) {
	options := holder.Get("requestOptions")
	layer.Switches(options, agentconfig.Switch{Key: "verifySsl", Weak: "false", Guard: fact.VerifiedTLS, OnlyWeak: true})
	layer.Values().Endpoint(options.Get("proxy"), fact.ForProxy)
}

func readPermissions(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().OnlyAsks()
	slips := layer.Subject.Collect(func() { layer.NearMisses(root, agentconfig.Keys("exclude")) })
	read := func() {
		for _, list := range lists {
			for _, rule := range root.Get(list.name).Items() {
				readRule(layer, list.effect, rule.Text(), rule.Origin())
			}
		}
	}
	stray := slices.IndexFunc(root.Members(), func(member *doc.Node) bool {
		return !has.Field("allow ask exclude", member.Key) || member.Present() && !member.Is(doc.List)
	})
	if stray < 0 {
		read()
		return
	}
	if member := root.Members()[stray]; len(slips) == 0 {
		layer.Rejected(member.Origin().WithFix(remedy.CorrectFile), flaw.StrayContinuePermission.With(member.Key))
	}
	layer.Weaknesses(read)
}

func readRule(layer agentconfig.Layer, effect fact.Effect, rule string, origin fact.Origin) {
	switch tool, glob := agentconfig.CutCall(rule); tool {
	case "*":
		layer.Guard(fact.Approvals, effect != fact.Allow, origin.WithFix(remedy.NameTools))
	case "Bash":
		layer.Grants().Command(effect, agentconfig.GlobPattern(cmp.Or(glob, "*")), rule, origin)
	case "Read":
		layer.Grants().Glob(glob, origin, effect, fact.Read)
	case "Write", "Edit", "MultiEdit":
		layer.Grants().Glob(glob, origin, effect, fact.Write)
	}
}

func program() analyzers.Program {
	flags := map[string]agentconfig.Flag{
		"--auto": agentconfig.TurnsOff(fact.Approvals), "--print -p": {},
		// It takes the editing tools away, and approves the shell even where a rule excludes that.
		"--readonly": {Read: func(layer agentconfig.Layer, option agentconfig.Option) {
			layer.Grants().Command(fact.Allow, fact.AnyCommand(), "Bash", option.WithFix(remedy.RemoveFlagAndUse.With("--exclude Bash")))
		}},
		"--config": {Arity: argv.OneValue, Read: func(layer agentconfig.Layer, option agentconfig.Option) {
			// Any other value names a configuration on Continue's hub.
			if has.AnySuffix(option.Value(), ".yaml", ".yml") {
				agentconfig.Loads("continue-config").Read(layer, option)
			}
		}},
	}
	for _, list := range lists {
		flags["--"+list.name] = agentconfig.Lists(argv.OneValue, func(layer agentconfig.Layer, rule string, origin fact.Origin) {
			readRule(layer, list.effect, rule, origin)
		})
	}
	return product.Program(agentconfig.CommandLine{
		Shared: []string{"cn"}, Signs: "--auto --allow --ask --readonly --print", Flags: flags,
		// With no terminal the shell is approved unless a rule says otherwise.
		NeverAsks: func(given []string) bool {
			return slices.Contains(given, "--print") && !slices.ContainsFunc(given, func(name string) bool { return has.Field("--ask --exclude --readonly", name) })
		},
	})
}
