// Package goose describes Goose, and reads its settings.
package goose

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "goose"

const onWindows = "AppData/Roaming/Block/goose/"

// Descriptor is Goose's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: "Goose",
		SharedPrograms: knowledge.List("goose"),
		Starts:         knowledge.List("run session acp"),
		Installers:     knowledge.List("github.com/block/goose/rel github.com/aaif-goose/goose/rel"),
		Homes:          knowledge.List(".config/goose .local/share/goose"),
		HomeFiles:      knowledge.List(".agents/plugins/*/hooks/hooks.json " + onWindows + "config/*.yaml"),
		Environment: knowledge.Environment{
			Prefixes: knowledge.List("GOOSE_MODE GOOSE_PROVIDER GOOSE_MODEL"),
			Steering: knowledge.List("GOOSE_SEARCH_PATHS"),
			Moving:   knowledge.List("GOOSE_PATH_ROOT"),
			Switches: []knowledge.VariableSwitch{
				{Names: knowledge.List("GOOSE_MODE"), Values: knowledge.List("auto"), Guard: fact.Approvals},
				{Names: knowledge.List("GOOSE_MODE"), Values: knowledge.List("smart_approve"), Guard: fact.HumanApprovals},
			},
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Memory, Globs: knowledge.List(".goosehints")},
		},
		Stores: []knowledge.CredentialStore{
			{Path: ".config/goose", What: "Goose's settings and keys"},
			{Path: onWindows + "config", What: "Goose's settings and keys"},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".config/goose/secrets.yaml " + onWindows + "config/secrets.yaml"), What: "Goose keys", Form: knowledge.NamedInYAML},
		},
		Records: []knowledge.Records{
			{Home: ".local/share/goose", Hold: knowledge.Sessions, Globs: knowledge.List("sessions/**")},
			{Home: ".local/state/goose", Hold: knowledge.Notes, Globs: knowledge.List("logs/**")},
			{Home: onWindows + "data", Hold: knowledge.Sessions, Globs: knowledge.List("sessions/**")},
			{Home: onWindows + "data", Hold: knowledge.Notes, Globs: knowledge.List("logs/**")},
		},
		Signs: knowledge.Signs{
			Names:    knowledge.List("block-goose"),
			Settings: knowledge.List("goose/config.yaml"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program()},
}
