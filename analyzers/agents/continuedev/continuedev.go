package continuedev

import (
	"cmp"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// From notes on the tool permissions page of Continue's CLI, which is undated.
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
			Paths: agentconfig.Under(product.Dirs, "config.yaml", "{mcpServers,agents,models}/*.yaml", "{mcpServers,agents,models}/*.yml"),
		}),
		product.Format(agentconfig.Settings{
			Name: "continue-json", Paths: agentconfig.Under(product.Dirs, "config.json", "mcpServers/*.json"), Syntax: doc.JSONC, Read: readConfig,
		}),
	}
}

func readConfig(layer agentconfig.Layer, root *doc.Node) {
	mcp.Dialect{Headers: "headers requestOptions.headers", Secrets: "apiKey"}.Read(layer, root.Get("mcpServers"))
	for _, model := range root.Get("models").Items() {
		layer.Values().Endpoint(model.Get("apiBase"), fact.ForModel)
		layer.Ctx.Secrets.Assess(layer.Subject, "apiKey", model.Get("apiKey").Text(), model.Get("apiKey").Origin())
	}
}

func readPermissions(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().OnlyAsks()
	layer.NearMisses(root, agentconfig.Keys("exclude"))
	for _, list := range lists {
		for _, rule := range root.Get(list.name).Items() {
			readRule(layer, list.effect, rule.Text(), rule.Origin())
		}
	}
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
	flags := map[string]agentconfig.Flag{"--auto": agentconfig.TurnsOff(fact.Approvals), "--print -p": {}}
	for _, list := range lists {
		flags["--"+list.name] = agentconfig.Lists(argv.OneValue, func(layer agentconfig.Layer, rule string, origin fact.Origin) {
			readRule(layer, list.effect, rule, origin)
		})
	}
	return product.Program(agentconfig.CommandLine{Shared: []string{"cn"}, Signs: "--auto --allow --ask --readonly --print", Flags: flags})
}
