package homes

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/machine/logins"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/transcripts"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

var (
	words = strings.Fields
	// inAgentHome are the settings, instructions and installed plugins in an agent's directory.
	inAgentHome = words(`*.json *.jsonc *.toml *.yaml *.yml *.md .env settings/* policies/* rules/** hooks/*.json windsurf/*.json data/settings/*.json
		agents/**/*.md agents/*.json commands/**/*.md commands/**/*.toml prompts/*.md skills/*/SKILL.md extensions/*/gemini-extension.json
		plugins/cache/*/*/*/.claude-plugin/plugin.json plugins/cache/*/*/*/hooks/hooks.json plugins/cache/*/*/*/.mcp.json`)
	inManagedDir = words("*.json *.jsonc *.toml *.md managed-settings.d/* policies/* policy.d/* rules/*")
)

func agentHomes() []string {
	return knowledge.OfAgents(func(agent knowledge.Agent) []string { return agent.Homes })
}

func managedDirs() []string {
	return knowledge.OfAgents(func(agent knowledge.Agent) []string { return agent.ManagedDirs })
}

func below(dirs, globs []string) []string {
	var joined []string
	for _, dir := range dirs {
		for _, glob := range globs {
			joined = append(joined, path.Join(dir, glob))
		}
	}
	return joined
}

// statePaths are the logins and records of a home.
func statePaths() []string { return slices.Concat(logins.HomePaths(), transcripts.HomePaths()) }

func settingsPaths() []string {
	inHome := knowledge.OfAgents(func(agent knowledge.Agent) []string { return agent.HomeFiles })
	// The settings of agents that have no reader are named.
	unread := below(words(". .aws .config/*"), knowledge.UnreadAgentSettings)
	return slices.Concat(inHome, unread, below(agentHomes(), inAgentHome))
}
