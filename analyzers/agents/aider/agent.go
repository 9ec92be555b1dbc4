// Package aider describes Aider, and reads its settings.
package aider

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName = knowledge.Aider

// Descriptor is Aider's.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: agentName, Title: "Aider",
		Programs:   knowledge.List("aider"),
		Packages:   knowledge.List("aider-chat aider-install"),
		Libraries:  knowledge.List("pypi:aider-chat"),
		Installers: knowledge.List("aider.chat/install"),
		Marks:      knowledge.List("aider"),
		Homes:      knowledge.List(".aider"),
		HomeFiles:  knowledge.List(".aider.conf.yml .aider.model.settings.yml .aider/oauth-keys.env"),
		Environment: knowledge.Environment{
			Prefixes:  knowledge.List("AIDER_"),
			Endpoints: knowledge.List("AIDER_OPENAI_API_BASE"),
			Steering:  knowledge.List("AIDER_LOAD AIDER_LINT_CMD AIDER_TEST_CMD AIDER_NOTIFICATIONS_COMMAND"),
			Switches: []knowledge.VariableSwitch{
				{Names: knowledge.List("AIDER_VERIFY_SSL"), Values: knowledge.Negative, Guard: fact.VerifiedTLS},
				{Names: knowledge.List("AIDER_YES_ALWAYS AIDER_YES"), Values: knowledge.Affirmative, Guard: fact.Approvals},
			},
		},
		Records: []knowledge.Records{
			{Hold: knowledge.Sessions, Globs: knowledge.List(".aider.chat.history.md .aider.input.history .aider.llm.history")},
		},
		Signs: knowledge.Signs{
			Names:    knowledge.List("aider"),
			Flags:    knowledge.List("--yes-always"),
			SDKs:     knowledge.List("aider.coders aider.main"),
			Settings: knowledge.List(".aider.conf.yml"),
		},
	},
	Formats:      formats,
	CommandLines: []analyzers.Program{program()},
	Actions: []agentconfig.Action{
		{
			// mirrajabi/aider-github-action at 71dc562, with the keys that its users pass to v1.1.0.
			Names: knowledge.List("aider-github-action"), Prompts: knowledge.List("aider_args"),
			Keys: []agentconfig.ActionKey{
				{Input: "openai_api_key", Variable: "OPENAI_API_KEY"}, {Input: "anthropic_api_key", Variable: "ANTHROPIC_API_KEY"},
				{Input: "gemini_api_key", Variable: "GEMINI_API_KEY"}, {Input: "openrouter_api_key", Variable: "OPENROUTER_API_KEY"},
			},
		},
	},
}
