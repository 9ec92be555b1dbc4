package copilot

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
)

// program reads the flags of the copilot command, whose name a deployment tool shares.
var program = product.Program(agentconfig.CommandLine{
	Shared: []string{"copilot"},
	Signs: `--prompt --allow-all --allow-all-tools --allow-all-paths --allow-all-urls --allow-tool --deny-tool --allow-url --deny-url --add-dir --model
		--share-gist --sandbox --no-sandbox --trust-folder --assisted-approval --additional-mcp-config --secret-env-vars --ahp-host`,
	Flags: map[string]agentconfig.Flag{
		"--prompt -p":              {Arity: argv.OneValue},
		"--interactive -i":         {Arity: argv.OneValue},
		"--allow-all --yolo":       agentconfig.TurnsOff(fact.Approvals),
		"--allow-all-tools":        agentconfig.TurnsOff(fact.Approvals),
		"--allow-all-paths":        agentconfig.TurnsOff(fact.ConfinedWrites),
		"--allow-all-urls":         agentconfig.TurnsOff(fact.EgressDenied),
		"--assisted-approval":      agentconfig.TurnsOff(fact.HumanApprovals),
		"--no-sandbox":             agentconfig.TurnsOff(fact.AgentSandbox),
		"--share-gist":             agentconfig.TurnsOff(fact.PrivateSessions),
		"--trust-folder":           agentconfig.OpensLoophole(hole.FolderAndServersTrustedUnasked),
		"--remote":                 agentconfig.OpensLoophole(hole.SteeredFromAfar),
		"--ahp-host-disable-token": agentconfig.OpensLoophole(hole.SteeredByAnyone),
		"--ahp-host-token":         agentconfig.TakesSecret(),
		"--add-dir":                agentconfig.AddsDirectories(),
		"--allow-tool":             ruleFlag(readFlagRule, fact.Allow),
		"--deny-tool":              ruleFlag(readFlagRule, fact.Deny),
		"--allow-url":              ruleFlag(readURLRule, fact.Allow),
		"--deny-url":               ruleFlag(readURLRule, fact.Deny),
		"--secret-env-vars":        agentconfig.Lists(argv.ManyValues, withhold),
		"--additional-mcp-config":  {Arity: argv.OneValue, Read: readMoreServers},
		"--extension-sdk-path": {Arity: argv.OneValue, Read: func(layer agentconfig.Layer, option agentconfig.Option) {
			layer.Runs().State("Copilot extension", option.Removal(), option.Value())
		}},
		"--config-dir": {Arity: argv.OneValue, Read: func(layer agentconfig.Layer, option agentconfig.Option) {
			embedFile(layer, settingsFormat, option.Value()+"/settings.json", option.Origin)
		}},
		"--mcp-github-auth": {Arity: argv.OneValue, Read: func(layer agentconfig.Layer, option agentconfig.Option) {
			server, _, _ := strings.Cut(option.Value(), "=")
			layer.Values().Inherit("GITHUB_TOKEN", option.Removal(), "MCP server "+agentconfig.ShortName(server))
		}},
	},
})

func ruleFlag(read func(agentconfig.Layer, fact.Effect, string, fact.Origin), effect fact.Effect) agentconfig.Flag {
	return agentconfig.Lists(argv.ManyValues, func(layer agentconfig.Layer, rule string, origin fact.Origin) {
		read(layer, effect, rule, origin)
	})
}

func embedFile(layer agentconfig.Layer, format fact.Format, name string, from fact.Origin) {
	if file := layer.Files().Follow(layer.Path(name), format, from); file != nil {
		layer.Ctx.Embed(format, layer.Subject, file.Source)
	}
}

// readMoreServers reads a value that is JSON, or "@" and the name of a file.
func readMoreServers(layer agentconfig.Layer, option agentconfig.Option) {
	if name, isFile := strings.CutPrefix(option.Value(), "@"); isFile {
		embedFile(layer, serversFormat, name, option.Origin)
	} else if agentconfig.Glance(option.Value()) != nil {
		layer.Ctx.Embed(serversFormat, layer.Subject, layer.Ctx.Sources.Text(option.Value(), option.Values[0].At))
	} else {
		layer.Unknown(option.Origin, flaw.ComputedServers)
	}
}
