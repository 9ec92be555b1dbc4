package goose

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// Checked against Goose's guide to its configuration at 1c220d7, and its source.
var (
	product  = agentconfig.Product{Agent: agentName, UserPaths: []string{".config/goose", onWindows + "config"}}
	switches = []agentconfig.Switch{
		{Key: "GOOSE_MODE", Weak: "auto", Default: "auto", Guard: fact.Approvals, Fix: remedy.Set.With("GOOSE_MODE: approve")},
		{Key: "GOOSE_MODE", Weak: "smart_approve", Guard: fact.HumanApprovals, Fix: remedy.Set.With("GOOSE_MODE: approve")},
	}
)

func formats() []analyzers.Format {
	return []analyzers.Format{
		product.Format(agentconfig.Settings{
			Name: "goose-config", Paths: agentconfig.Under(product.UserPaths, "config.yaml"), Syntax: doc.YAML, Telltales: "GOOSE_MODE GOOSE_PROVIDER", Read: readSettings,
		}),
		product.Format(agentconfig.Settings{
			Name: "goose-permissions", Paths: agentconfig.Under(product.UserPaths, "permission.yaml"), Syntax: doc.YAML, Read: readPermissions,
		}),
	}
}

func readSettings(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().NoSandbox(layer.Subject.At, nil)
	layer.Switches(root, switches...)
	layer.Values().Endpoint(root.Get("OPENAI_HOST"), fact.ForModel)
	layer.Values().Endpoint(root.Get("ANTHROPIC_HOST"), fact.ForModel)
	layer.Values().Endpoint(root.Get("otel_exporter_otlp_endpoint"), fact.ForTelemetry)
	servers := mcp.Dialect{Command: "cmd", Env: "envs", URL: "uri", EnvNames: "env_keys", Enabled: "enabled"}
	for _, extension := range root.Get("extensions").Members() {
		// The rest are built in.
		if cmp.Or(extension.Get("cmd"), extension.Get("uri")) != nil {
			servers.ReadServer(layer, extension.Key, extension)
		}
	}
}

func readPermissions(layer agentconfig.Layer, root *doc.Node) {
	for _, allowed := range root.Get("user", "always_allow").Items() {
		extension, tool, _ := strings.Cut(allowed.Text(), "__")
		if cmp.Or(tool, extension) == "shell" {
			layer.Grants().Command(fact.Allow, fact.AnyCommand(), allowed.Text(), allowed.Origin().WithFix(remedy.MoveTo.With("ask_before")))
		} else if tool != "" {
			layer.Grants().Tool(fact.Allow, extension, tool, allowed.Origin())
		}
	}
}

// program tells the agent from the migration tool of the same name.
func program() analyzers.Program {
	return product.Program(agentconfig.CommandLine{
		Shared: []string{"goose"}, Signs: "session run+--text run+--instructions run+--recipe --with-extension --with-builtin --with-streamable-http-extension",
		Flags: map[string]agentconfig.Flag{
			"--text -t":         {Arity: argv.OneValue},
			"--instructions -i": {Arity: argv.OneValue},
			"--with-streamable-http-extension": {Arity: argv.OneValue, Read: func(layer agentconfig.Layer, option agentconfig.Option) {
				address := option.Node("")
				address.Value, _, _ = strings.Cut(address.Value, " ") // options follow
				layer.Values().Endpoint(address, fact.ForMCP)
			}},
			"--with-extension": {Arity: argv.OneValue, Read: func(layer agentconfig.Layer, option agentconfig.Option) {
				layer.Runs().Command("extension", option.Node(""), nil)
			}},
		},
	})
}
