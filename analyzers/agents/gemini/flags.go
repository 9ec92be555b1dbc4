package gemini

import (
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var program = product.Program(agentconfig.CommandLine{
	Names: []string{"gemini"},
	Flags: map[string]agentconfig.Flag{
		"--prompt -p --prompt-interactive -i --model -m --extensions -e --output-format -o --session-file --session-id": {Arity: argv.OneValue},

		"--yolo -y": agentconfig.TurnsOff(fact.Approvals),
		"--approval-mode --approvalMode": agentconfig.Sets(
			agentconfig.Switch{Key: "--approval-mode", Weak: "yolo", Guard: fact.Approvals, OnlyWeak: true, Fix: remedy.Use.With("--approval-mode default")},
			agentconfig.Switch{Key: "--approval-mode", Weak: "auto_edit", Opens: hole.EditingModeFetches, Fix: remedy.Use.With("--approval-mode default")},
		),
		"--skip-trust --skipTrust":                           agentconfig.OpensLoophole(hole.FolderAndServersTrustedUnasked),
		"--include-directories --includeDirectories":         agentconfig.AddsDirectories(),
		"--allowed-tools --allowedTools":                     {Arity: argv.OneValue},
		"--allowed-mcp-server-names --allowedMcpServerNames": {Arity: argv.OneValue},
		"--policy":                     {Arity: argv.OneValue},
		"--admin-policy --adminPolicy": {Arity: argv.OneValue},
		"--sandbox -s":                 SandboxFlag(),
		"--no-sandbox":                 agentconfig.TurnsOff(fact.AgentSandbox),
	},
	Read: readRuleFlags,
})

// readRuleFlags reads the flags that make rules together, since one may outrank another.
func readRuleFlags(layer agentconfig.Layer, options []agentconfig.Option) {
	lists := map[string][]*doc.Node{}
	for _, option := range options {
		if option.Name == "--yolo" && !option.Node("").False() || option.Name == "--approval-mode" && option.Value() == "yolo" {
			// The sandbox around single tools has its network open in this mode, whatever its policy says.
			origin := option.WithFix(remedy.AllowToolsNotYolo)
			layer.Subject.Add(&fact.Withdrawal{Origin: origin, Flag: option.Name, Agent: product.Agent, Dir: layer.Dir, Of: fact.ClosedNetwork})
		}
		agentconfig.Lists(argv.OneValue, func(_ agentconfig.Layer, entry string, origin fact.Origin) {
			lists[option.Name] = append(lists[option.Name], &doc.Node{Kind: doc.String, At: origin.At, Value: entry})
		}).Read(layer, option)
	}
	var rules ranking
	rules.follow(layer, adminTier, lists["--admin-policy"])
	rules.follow(layer, userTier, lists["--policy"])
	rules.readAllowed(layer, lists["--allowed-tools"])
	rules.readServers(layer, fact.Allow, lists["--allowed-mcp-server-names"])
	rules.settle()
}
