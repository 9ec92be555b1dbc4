// Package droid describes Factory Droid, and reads its settings.
package droid

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Descriptor is Factory Droid's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: knowledge.Droid, Title: "Factory Droid",
		SharedPrograms: knowledge.List("droid"),
		Starts:         knowledge.List("exec daemon --auto"),
		Packages:       knowledge.List("@factory/cli"),
		Libraries:      knowledge.List("npm:@factory/droid-sdk pypi:droid-sdk"),
		Installers:     knowledge.List("app.factory.ai/cli"),
		Marks:          knowledge.List("factory-droid"),
		Homes:          knowledge.List(".factory"),
		HomeFiles:      knowledge.List(".factory/droids/*.md"),
		ManagedDirs:    product.ManagedPaths,
		UserSettings:   ".factory/settings.json",
		Environment: knowledge.Environment{
			Prefixes:  knowledge.List("FACTORY_API_KEY FACTORY_DROID_"),
			ModelKeys: knowledge.List("FACTORY_API_KEY"),
			Endpoints: knowledge.List("FACTORY_API_BASE_URL"),
			Steering:  knowledge.List("FACTORY_APPEND_SYSTEM_PROMPT"),
			Moving:    knowledge.List("FACTORY_HOME_OVERRIDE FACTORY_RUNTIME_SETTINGS_PATH"),
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Prose, Globs: knowledge.List(".factory/{droids,commands,output-styles}/**/*.md")},
		},
		Stores: []knowledge.CredentialStore{
			{Path: ".factory", What: "Factory Droid's state and login", Harmless: knowledge.List("*.md droids commands skills plugins hooks")},
		},
		// Each is encrypted with a key that lies beside it.
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".factory/auth.v2.file"), What: "Factory login", Home: ".factory", Form: knowledge.WholeFile},
			{Paths: knowledge.List(".factory/mcp-oauth.v2.file"), ForServers: true, Form: knowledge.WholeFile},
		},
		Records: []knowledge.Records{
			{Home: ".factory", Hold: knowledge.Sessions, Globs: knowledge.List("sessions/**/*.jsonl state/history.json history.json")},
			{Home: ".factory", Hold: knowledge.Notes, Globs: knowledge.List("logs/*")},
		},
		Signs: knowledge.Signs{
			Names:    knowledge.List("droid-action"),
			Flags:    knowledge.List("--skip-permissions-unsafe"),
			SDKs:     knowledge.List("@factory/droid-sdk"),
			Settings: knowledge.List(".factory/settings.json .factory/mcp.json .factory/hooks.json"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program()},
	Actions: []agentconfig.Action{
		{
			// Factory-AI/droid-action at 9547b0c (2026-08-21).
			Names: knowledge.List("droid-action"), ChecksActor: true,
			Openers: []agentconfig.Opener{{Input: "allowed_non_write_users", Needs: "github_token"}, {Input: "allowed_bots"}},
			Prompts: knowledge.List("instructions droid_args"), Configuration: knowledge.List("settings"),
			Keys:     []agentconfig.ActionKey{{Input: "factory_api_key", Variable: "FACTORY_API_KEY"}, {Input: "github_token", Variable: "GITHUB_TOKEN"}},
			Switches: []agentconfig.Switch{agentconfig.PublicLog("show_full_output")},
		},
	},
}
