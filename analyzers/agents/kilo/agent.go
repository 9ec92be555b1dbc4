package kilo

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/opencode"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Descriptor is Kilo's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: knowledge.Kilo, Title: title,
		Programs:       knowledge.List("kilocode"),
		SharedPrograms: knowledge.List("kilo"),
		Starts:         knowledge.List("run serve acp --auto"),
		Packages:       knowledge.List("@kilocode/cli"),
		Libraries:      knowledge.List("npm:@kilocode/sdk"),
		Extensions:     knowledge.List("kilocode.kilo-code"),
		Marks:          knowledge.List("kilocode"),
		Homes:          knowledge.List(".config/kilo .local/share/kilo"),
		ProjectDirs:    fork.Dirs,
		ManagedDirs:    fork.ManagedPaths,
		Environment: knowledge.Environment{
			Prefixes:  knowledge.List("KILOCODE_ KILO_API_ KILO_CONFIG KILO_PERMISSION KILO_SERVER_ KILO_ORG_ID"),
			ModelKeys: knowledge.List("KILO_API_KEY KILO_AUTH_CONTENT"),
			Endpoints: knowledge.List("KILO_API_URL"),
			Steering:  knowledge.List("KILO_CONFIG_CONTENT KILO_PERMISSION KILO_BWRAP_PATH"),
			Moving:    knowledge.List("KILO_CONFIG"),
			Mover:     knowledge.Mover{Variable: "KILO_CONFIG_DIR", Home: ".config/kilo"},
			Switches: []knowledge.VariableSwitch{
				{Names: knowledge.List("KILO_PERMISSION"), Values: opencode.AllowingAll, Guard: fact.Approvals},
				{Names: knowledge.List("KILO_AUTO_SHARE"), Values: knowledge.List("1 true"), Guard: fact.PrivateSessions},
			},
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Skill, Globs: knowledge.List("{.kilo,.kilocode,.config/kilo}/{command,commands,workflows}/**/*.md")},
			{Role: knowledge.Subagent, Globs: knowledge.List("{.kilo,.kilocode,.config/kilo}/{agent,agents,mode,modes}/**/*.md")},
			{Role: knowledge.Prose, Globs: knowledge.List("{.kilo,.kilocode}/rules/**/*.md .kilocoderules")},
		},
		Stores: []knowledge.CredentialStore{
			{Path: ".local/share/kilo", What: "Kilo's state and logins"},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".local/share/kilo/auth.json"), What: "Kilo login", Home: ".local/share/kilo", Keys: "key access refresh token"},
			{Paths: knowledge.List(".local/share/kilo/mcp-auth.json"), ForServers: true},
		},
		Records: []knowledge.Records{
			{Home: ".local/share/kilo", Hold: knowledge.Sessions, Globs: knowledge.List("storage/*/** kilo*.db kilo*.db-wal")},
			{Home: ".local/share/kilo", Hold: knowledge.Notes, Globs: knowledge.List("log/** tool-output/**")},
		},
		Signs: knowledge.Signs{
			Names:    knowledge.List("kilocode"),
			SDKs:     knowledge.List("@kilocode/sdk"),
			Settings: knowledge.List("kilo.json kilo.jsonc"),
		},
	},
	Formats: formats,
	CommandLines: []analyzers.Program{fork.CommandLine(agentconfig.CommandLine{
		Names: []string{"kilocode"}, Shared: []string{"kilo"}, Signs: "run serve acp --auto --yolo --dangerously-skip-permissions",
		Flags: map[string]agentconfig.Flag{"--share": agentconfig.TurnsOff(fact.PrivateSessions)},
	})},
}
