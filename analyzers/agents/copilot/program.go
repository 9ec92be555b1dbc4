package copilot

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// program reads the flags of the copilot command, whose name a deployment tool shares.
var program = product.Program(agentconfig.CommandLine{
	Shared: []string{"copilot"},
	Signs:  "--prompt --allow-all --allow-all-tools --allow-all-paths --allow-all-urls --allow-tool --deny-tool --allow-url --add-dir --model --share-gist",
	Flags: map[string]agentconfig.Flag{
		"--prompt -p":        {Arity: argv.OneValue},
		"--allow-all --yolo": agentconfig.TurnsOff(fact.Approvals),
		"--allow-all-tools":  agentconfig.TurnsOff(fact.Approvals),
		"--allow-all-paths":  agentconfig.TurnsOff(fact.ConfinedWrites),
		"--allow-all-urls":   agentconfig.TurnsOff(fact.EgressDenied),
		"--share-gist":       agentconfig.TurnsOff(fact.PrivateSessions),
		"--add-dir":          agentconfig.AddsDirectories(),
		"--allow-tool":       ruleFlag(fact.Allow),
		"--deny-tool":        ruleFlag(fact.Deny),
		"--allow-url": agentconfig.Lists(argv.ManyValues, func(layer agentconfig.Layer, entry string, origin fact.Origin) {
			layer.Grants().Host(entry, origin, fact.Allow, agentconfig.Fetches())
		}),
		"--additional-mcp-config": {Arity: argv.OneValue, Read: readMoreServers},
	},
})

func ruleFlag(effect fact.Effect) agentconfig.Flag {
	return agentconfig.Lists(argv.ManyValues, func(layer agentconfig.Layer, rule string, origin fact.Origin) {
		readRule(layer, effect, rule, origin)
	})
}

// readMoreServers reads a value that is JSON, or "@" and the name of a file.
func readMoreServers(layer agentconfig.Layer, option agentconfig.Option) {
	if name, isFile := strings.CutPrefix(option.Value(), "@"); isFile {
		if file := layer.Files().Follow(layer.Path(name), "copilot-mcp", option.Origin); file != nil {
			layer.Ctx.Embed("copilot-mcp", layer.Subject, file.Source)
		}
	} else if agentconfig.Glance(option.Value()) != nil {
		layer.Ctx.Embed("copilot-mcp", layer.Subject, layer.Ctx.Sources.Text(option.Value(), option.Values[0].At))
	} else {
		layer.Unknown(option.Origin, flaw.ComputedServers)
	}
}

// readRule reads a rule of a flag, such as "shell(git:*)", or of managed settings, such as "Shell(git *)".
func readRule(layer agentconfig.Layer, effect fact.Effect, rule string, origin fact.Origin) {
	tool, specifier := agentconfig.CutCall(rule)
	switch strings.ToLower(tool) {
	case "shell", "bash":
		layer.Grants().Command(effect, agentconfig.ColonPattern(specifier), rule, origin)
	case "read":
		layer.Grants().Glob(specifier, origin, effect, fact.Read)
	case "write", "edit":
		layer.Grants().Glob(specifier, origin, effect, fact.Write)
	case "url", "domain":
		if effect != fact.Ask {
			layer.Grants().Host(cmp.Or(specifier, "*"), origin, effect, agentconfig.Fetches())
		}
	case "memory":
	default:
		layer.Grants().Tool(effect, tool, specifier, origin)
	}
}
