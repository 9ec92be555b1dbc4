package openhands

import (
	"cmp"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// Checked against the source of the command line 1.16 and the SDK 1.43.
var product = agentconfig.Product{
	Agent: agentName, Dirs: []string{".openhands"}, ProjectVariables: "OPENHANDS_PROJECT_DIR",
	UserPaths: []string{".openhands/mcp.json", ".openhands/agent_settings.json"},
}

func formats() []analyzers.Format {
	return []analyzers.Format{
		product.Format(agentconfig.Settings{Name: "openhands-agent", Paths: []string{".openhands/agent_settings.json"}, Syntax: doc.JSON, Read: readAgent}),
		product.Format(agentconfig.Settings{Name: "openhands-hooks", Paths: []string{".openhands/hooks.json"}, Syntax: doc.JSON, Read: readHooks}),
		product.Format(agentconfig.Settings{Name: "openhands-mcp", Paths: []string{".openhands/mcp.json"}, Syntax: doc.JSON, Read: servers.ReadFile}),
	}
}

var servers = mcp.Dialect{Enabled: "enabled"}

func readAgent(layer agentconfig.Layer, root *doc.Node) {
	// The file is the login too.
	layer.Ctx.Secrets.ExpectIn(root.Position().Path)
	layer.Defaults().OnlyAsks()
	layer.Values().Endpoint(root.Get("llm", "base_url"), fact.ForModel)
	servers.ReadFile(layer, root.Get("mcp_config"))
}

// readHooks takes events at the top or under "hooks", in either of their two spellings.
func readHooks(layer agentconfig.Layer, root *doc.Node) {
	hooks.Dialect{}.Read(layer, cmp.Or(root.Get("hooks"), root))
}

func program() analyzers.Program {
	return product.Program(agentconfig.CommandLine{
		Names: []string{"openhands"},
		Flags: map[string]agentconfig.Flag{
			"--always-approve --yolo": agentconfig.TurnsOff(fact.Approvals),
			"--llm-approve":           agentconfig.TurnsOff(fact.HumanApprovals),
			"--headless":              {Read: agentconfig.ApprovesAll},
			"--task -t":               {Arity: argv.OneValue},
		},
		Subcommands: map[string]func(agentconfig.Layer, agentconfig.Option){"serve": startsServer, "web": startsServer},
	})
}

// startsServer reads the subcommands that start a web interface, whose settings are its own.
func startsServer(layer agentconfig.Layer, verb agentconfig.Option) {
	layer.Subject.Add(&fact.Problem{Origin: verb.Origin, Kind: fact.NotUnderstood, Reason: flaw.UnreadCommandLine})
}
