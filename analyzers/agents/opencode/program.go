package opencode

import (
	"maps"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// CommandLine makes the reader of its flags, given those that only it has.
func (f Fork) CommandLine(line agentconfig.CommandLine) analyzers.Program {
	maps.Copy(line.Flags, map[string]agentconfig.Flag{
		"--dangerously-skip-permissions": agentconfig.TurnsOff(fact.Approvals),
		"--yolo":                         agentconfig.TurnsOff(fact.Approvals),
		"--auto":                         agentconfig.TurnsOff(fact.Approvals),
		"--prompt":                       {Arity: argv.OneValue},
		"--title":                        {Arity: argv.OneValue},
		"--hostname":                     {Arity: argv.OneValue},
		"--port":                         {Arity: argv.OneValue},
		"--cors":                         agentconfig.Lists(argv.OneValue, trustOrigin),
		"--password -p":                  agentconfig.TakesSecret(),
	})
	line.Read = readListener
	return f.Program(line)
}

func readListener(layer agentconfig.Layer, options []agentconfig.Option) {
	given := map[string]agentconfig.Option{}
	for _, option := range options {
		given[option.Name] = option
	}
	if host := given["--hostname"]; host.Value() != "" {
		listen(layer, host.Value(), given["--port"].Value(), host.Origin)
	} else if announced := given["--mdns"]; announced.Name != "" && !announced.Node("").False() {
		listen(layer, "", given["--port"].Value(), announced.Origin)
	}
}
