// Package kiro describes Kiro, and reads its settings.
package kiro

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Descriptor is Kiro's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: knowledge.Kiro, Title: "Kiro",
		Programs:    knowledge.List("kiro-cli"),
		Starts:      knowledge.List("chat acp"),
		Installers:  knowledge.List("cli.kiro.dev/install"),
		Marks:       knowledge.List("kiro"),
		Homes:       knowledge.List(".kiro"),
		HomeFiles:   knowledge.List(".kiro/workspace-roots/*/permissions.yaml .kiro/hooks/*.hook .kiro/steering/**/*.md"),
		ManagedDirs: product.ManagedPaths,
		Environment: knowledge.Environment{
			Prefixes:  knowledge.List("KIRO_API_KEY"),
			ModelKeys: knowledge.List("KIRO_API_KEY"),
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Prose, Globs: knowledge.List(".kiro/agents/**/*.md"), FrontMatter: "kiro-agent"},
			{Role: knowledge.Prose, Globs: knowledge.List(".kiro/{steering,prompts}/**/*.md")},
		},
		Stores: []knowledge.CredentialStore{
			{Path: ".local/share/kiro-cli", What: "the Kiro login"},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".aws/sso/cache/kiro-auth-token*.json"), What: "Kiro login"},
		},
		Records: []knowledge.Records{
			{Home: ".kiro", Hold: knowledge.Sessions, Globs: knowledge.List("sessions/**")},
		},
		Signs: knowledge.Signs{
			Names:    knowledge.List("kiro-cli"),
			Flags:    knowledge.List("--trust-all-tools"),
			Settings: knowledge.List(".kiro/settings/mcp.json"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program()},
	Actions: []agentconfig.Action{
		{
			// kirodotdev-labs/kiro-action 0.2.1. Given a prompt, it checks no actor.
			Names: knowledge.List("kiro-action"), Prompts: knowledge.List("prompt kiro_args"), Keys: []agentconfig.ActionKey{{Input: "kiro_api_key", Variable: "KIRO_API_KEY"}},
		},
	},
}
