package instructions

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A role says what an agent does with a file beyond reading its text.
type role int

const (
	prose    role = iota // nothing
	memory               // follows its @path imports
	skill                // approves its allowed-tools, runs its hooks and inline shell, attaches its @path files
	subagent             // takes a permission mode, hooks and servers from it
	modes                // takes the tool groups of its modes from it
)

// A kind is a set of instruction files that one agent treats alike.
type kind struct {
	agent fact.AgentName
	role  role
	// globs match the end of a path, and stand between spaces.
	globs string
}

// kinds are tried in order.
var kinds = []kind{
	{knowledge.ClaudeCode, skill, ".claude/skills/**/SKILL.md .claude/commands/**/*.md"},
	{knowledge.ClaudeCode, subagent, ".claude/agents/**/*.md"},
	{knowledge.ClaudeCode, memory, "CLAUDE.md CLAUDE.local.md .claude/rules/**/*.md"},
	{knowledge.AnyAgent, skill, "SKILL.md skill.md"},
	{knowledge.AnyAgent, memory, "AGENTS.md AGENT.md QWEN.md"},
	{knowledge.ClaudeCode, prose, ".claude/{skills,output-styles}/**/*.md"},
	{knowledge.Codex, prose, "AGENTS.override.md .codex/{prompts,skills}/**/*.md"},
	{knowledge.Gemini, memory, "GEMINI.md"},
	{knowledge.Gemini, subagent, ".gemini/agents/**/*.md"},
	{knowledge.Gemini, prose, ".gemini/{system,styleguide}.md .gemini/skills/**/*.md"},
	{knowledge.Cursor, prose, ".cursorrules .cursor/rules/**/*.mdc .cursor/{rules,commands,agents,skills}/**/*.md .cursor/BUGBOT.md"},
	{knowledge.VSCode, subagent, ".github/agents/**/*.md *.agent.md"},
	{knowledge.VSCode, prose, "copilot-instructions.md *.instructions.md *.prompt.md *.chatmode.md .github/skills/**/*.md"},
	{knowledge.OpenCode, skill, "{.opencode,opencode}/{command,commands}/**/*.md"},
	{knowledge.OpenCode, subagent, "{.opencode,opencode}/{agent,agents,mode,modes}/**/*.md"},
	{knowledge.Windsurf, prose, ".windsurfrules .windsurf/{rules,workflows}/**/*.md .devin/rules/**/*.md"},
	{knowledge.Cline, prose, ".clinerules .clinerules/**/*.md .clinerules/**/*.txt"},
	{knowledge.Roo, modes, ".roomodes"},
	{knowledge.Roo, prose, ".roorules .roorules-* .roo/{rules*,commands}/**/*.md .roo/rules*/**/*.txt"},
	{knowledge.Kiro, prose, ".kiro/{steering,prompts,agents}/**/*.md"},
	{knowledge.Goose, memory, ".goosehints"},
	{knowledge.Continue, prose, ".continuerules .continue/{rules,prompts}/**/*.md"},
	{knowledge.OpenHands, prose, ".openhands/{microagents,skills}/**/*.md"},
	{knowledge.AnyAgent, prose, ".rules WARP.md .junie/guidelines.md .{agent,agents,amazonq,augment,trae}/{rules,skills,workflows,commands}/**/*.md"},
}

// pluginKinds are read only beside a plugin's manifest, or when their front matter shows what they are.
var pluginKinds = []kind{
	{knowledge.ClaudeCode, skill, "commands/**/*.md"},
	{knowledge.ClaudeCode, subagent, "agents/**/*.md"},
}

func globsOf(table []kind) []string {
	var globs []string
	for _, each := range table {
		globs = append(globs, strings.Fields(each.globs)...)
	}
	return globs
}

func kindIn(table []kind, name string) (kind, bool) {
	name = analyzers.Fold(name)
	matches := func(glob string) bool { return doublestar.MatchUnvalidated("**/"+analyzers.Fold(glob), name) }
	for _, each := range table {
		if slices.ContainsFunc(strings.Fields(each.globs), matches) {
			return each, true
		}
	}
	return kind{agent: knowledge.AnyAgent}, false
}

// projectOf returns the directory above a file's last dot directory, such as
// ".claude". A file in none belongs to the target as a whole.
func projectOf(name string) string {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if strings.HasPrefix(path.Base(dir), ".") {
			return path.Dir(dir)
		}
	}
	return "."
}
