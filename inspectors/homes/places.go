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
	inHome = words(`.claude.json .mcp.json .srt-settings.json .aider.conf.yml .env .agents/skills/*/SKILL.md .config/zed/{settings,tasks}.json
		.vscode-server/data/Machine/settings.json .vscode-server/data/User/mcp.json`)
	// inApplicationDir are below ~/.config on Linux, and ~/Library/Application Support on macOS.
	inApplicationDir = words(`Claude/claude_desktop_config.json {Code*,VSCodium,Cursor,Windsurf,Kiro}/User/{settings,mcp}.json
		{Code*,VSCodium,Cursor}/User/globalStorage/*/settings/*mcp_settings.json`)

	// managedDirs hold the settings that an administrator imposes, from the root of a machine.
	managedDirs = []string{
		"etc/claude-code", "etc/codex", "etc/gemini-cli", "etc/cursor", "etc/opencode", "etc/github-copilot",
		"Library/Application Support/{ClaudeCode,GeminiCli,Cursor,opencode,GitHubCopilot}",
	}
	inManagedDir = words("*.json *.jsonc *.toml *.md managed-settings.d/* policies/* rules/*")
)

// Movers are the variables that move an agent's directory, with the name that it has in a home.
var Movers = []struct{ Variable, Home string }{
	{"CLAUDE_CONFIG_DIR", ".claude"}, {"CODEX_HOME", ".codex"}, {"COPILOT_HOME", ".copilot"},
	{"CURSOR_CONFIG_DIR", ".cursor"}, {"OPENCODE_CONFIG_DIR", ".config/opencode"}, {"GEMINI_CLI_HOME", "."},
}

func agentHomes() []string {
	var dirs []string
	for _, agent := range knowledge.Agents {
		dirs = append(dirs, agent.Homes...)
	}
	return dirs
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
	return slices.Concat(inHome, below(agentHomes(), inAgentHome), below([]string{".config", "Library/Application Support"}, inApplicationDir))
}
