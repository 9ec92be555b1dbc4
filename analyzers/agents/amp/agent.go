// Package amp describes Amp, and reads its settings.
package amp

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "amp"

// Descriptor is Amp's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: "Amp",
		SharedPrograms: knowledge.List("amp"),
		Starts:         knowledge.List("-x --execute --stream-json"),
		Packages:       knowledge.List("@sourcegraph/amp @ampcode/cli"),
		Libraries:      knowledge.List("npm:@sourcegraph/amp-sdk npm:@ampcode/sdk pypi:amp-sdk"),
		Installers:     knowledge.List("ampcode.com/install"),
		Extensions:     knowledge.List("sourcegraph.amp"),
		Marks:          knowledge.List("ampcode"),
		Homes:          knowledge.List(".config/amp .local/share/amp"),
		HomeFiles:      knowledge.List(".config/amp/plugins/*.{js,ts} .config/amp/plugins/*/index.{js,ts}"),
		ProjectDirs:    knowledge.List(".amp"),
		ManagedDirs:    product.ManagedPaths,
		Environment: knowledge.Environment{
			Prefixes:  knowledge.List("AMP_API_KEY AMP_SETTINGS_FILE"),
			ModelKeys: knowledge.List("AMP_API_KEY"),
			Endpoints: knowledge.List("AMP_URL"),
			Moving:    knowledge.List("AMP_SETTINGS_FILE"),
		},
		Stores: []knowledge.CredentialStore{
			{Path: ".local/share/amp", What: "the Amp login"},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".local/share/amp/secrets.json"), What: "Amp login", Home: ".local/share/amp", Form: knowledge.EveryValue},
			{Paths: knowledge.List(".amp/oauth/*.json"), ForServers: true},
		},
		Records: []knowledge.Records{
			{Home: ".local/share/amp", Hold: knowledge.Sessions, Globs: knowledge.List("threads/* history.jsonl")},
		},
		Signs: knowledge.Signs{
			Flags:    knowledge.List("--dangerously-allow-all"),
			SDKs:     knowledge.List("@sourcegraph/amp-sdk @ampcode/sdk amp_sdk"),
			Settings: knowledge.List("amp/settings.json"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program()},
}
