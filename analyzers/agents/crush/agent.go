// Package crush describes Crush, and reads its settings.
package crush

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "crush"

// Descriptor is Crush's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: "Crush",
		SharedPrograms: knowledge.List("crush"),
		Starts:         knowledge.List("run --yolo -y"),
		Packages:       knowledge.List("@charmland/crush"),
		Homes:          knowledge.List(".config/crush .local/share/crush"),
		HomeFiles:      knowledge.List(".config/crush/crushrc"),
		ProjectDirs:    knowledge.List(".crush"),
		ManagedDirs:    knowledge.List("etc/crush"),
		Environment: knowledge.Environment{
			Prefixes:  knowledge.List("CRUSH_GLOBAL_ CRUSH_DISABLE_"),
			ModelKeys: knowledge.List("HYPER_API_KEY"),
			Endpoints: knowledge.List("CATWALK_URL HYPER_URL"),
			Moving:    knowledge.List("CRUSH_GLOBAL_DATA CRUSH_SKILLS_DIR"),
			Mover:     knowledge.Mover{Variable: "CRUSH_GLOBAL_CONFIG", Home: ".config/crush"},
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Prose, Globs: knowledge.List("CRUSH.md CRUSH.local.md {.crush,.config/crush}/commands/**/*.md")},
		},
		Stores: []knowledge.CredentialStore{
			{Path: stateDir, What: "Crush's state and logins"},
			{Path: windowsStateDir, What: "Crush's state and logins"},
		},
		Logins: []knowledge.Login{loginIn(stateDir), loginIn(windowsStateDir)},
		Records: []knowledge.Records{
			{Hold: knowledge.Sessions, Globs: knowledge.List(".crush/crush.db .crush/crush.db-wal")},
			{Hold: knowledge.Notes, Globs: knowledge.List(".crush/logs/*")},
		},
		Signs: knowledge.Signs{
			Settings: knowledge.List("crush.json crushrc"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program()},
}

func loginIn(dir string) knowledge.Login {
	return knowledge.Login{Paths: []string{dir + "/crush.json"}, What: "Crush login", Home: dir, Keys: "api_key access_token refresh_token"}
}
