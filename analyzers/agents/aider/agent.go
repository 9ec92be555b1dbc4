// Package aider describes Aider, and reads its settings.
package aider

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const agentName fact.AgentName = "aider"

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
}
