// Package common describes what many agents share, and those that have no descriptor of their own.
package common

import (
	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/instructions"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/plugins"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// Descriptor is that of any agent.
var Descriptor = agentconfig.Descriptor{
	Agent: knowledge.Agent{
		Name: knowledge.AnyAgent, Title: "any agent",
		Libraries:   knowledge.List("npm:@augmentcode/auggie-sdk pypi:auggie-sdk pypi:sweagent pypi:mini-swe-agent"),
		Marks:       knowledge.List("coding-agent code-agent swe-agent agentbox agent-sandbox"),
		ProjectDirs: knowledge.List(".agents .devcontainer"),
		HomeFiles: append(agentconfig.Under(knowledge.ApplicationDirs, "Claude/claude_desktop_config.json", "{Code*,VSCodium,Cursor,Windsurf,Kiro}/User/globalStorage/*/settings/*mcp_settings.json"),
			".mcp.json", ".env", ".agents/skills/*/SKILL.md", "AppData/Local/Packages/Claude_*/LocalCache/Roaming/Claude/claude_desktop_config.json"),
		Environment: knowledge.Environment{
			ModelKeys: knowledge.List(`CLAUDE_API_KEY OPENROUTER_API_KEY AWS_BEARER_TOKEN_BEDROCK AZURE_OPENAI_API_KEY DEEPSEEK_API_KEY GROQ_API_KEY MISTRAL_API_KEY
MOONSHOT_API_KEY XAI_API_KEY ZHIPU_API_KEY`),
		},
		Instructions: []knowledge.Instructions{
			{Role: knowledge.Skill, Globs: knowledge.List("SKILL.md skill.md")},
			{Role: knowledge.Memory, Globs: knowledge.List("AGENTS.md AGENT.md QWEN.md")},
			{Role: knowledge.Prose, Globs: knowledge.List(".rules WARP.md .junie/guidelines.md .{agent,agents,amazonq,augment,trae}/{rules,skills,workflows,commands}/**/*.md")},
		},
		Logins: []knowledge.Login{
			{Paths: knowledge.List(".mcp-auth/*/*_tokens.json"), ForServers: true},
		},
		Signs: knowledge.Signs{
			Names: knowledge.List("auggie swe-agent coding-agent coding-agents"),
			SDKs:  knowledge.List("sweagent minisweagent @augmentcode/auggie-sdk auggie_sdk"),
		},
	},
	Formats: func() []analyzers.Format {
		return []analyzers.Format{mcp.Format, instructions.Format(), instructions.GeminiCommand, plugins.Format, plugins.Marketplace}
	},
}
