// Package knowledge holds tables of what is known about the world outside a
// target: agents, paths, hosts, variables and commands.
package knowledge

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// The agents and editors that bulkhead knows.
const (
	ClaudeCode     fact.AgentName = "claude"
	Codex          fact.AgentName = "codex"
	Gemini         fact.AgentName = "gemini"
	Cursor         fact.AgentName = "cursor"
	VSCode         fact.AgentName = "vscode"
	Copilot        fact.AgentName = "copilot"
	OpenCode       fact.AgentName = "opencode"
	Windsurf       fact.AgentName = "windsurf"
	Cline          fact.AgentName = "cline"
	Roo            fact.AgentName = "roo"
	Kiro           fact.AgentName = "kiro"
	Amp            fact.AgentName = "amp"
	Aider          fact.AgentName = "aider"
	Goose          fact.AgentName = "goose"
	Zed            fact.AgentName = "zed"
	Continue       fact.AgentName = "continue"
	OpenHands      fact.AgentName = "openhands"
	SandboxRuntime fact.AgentName = "srt"
	// AnyAgent owns files that many agents read, such as AGENTS.md.
	AnyAgent fact.AgentName = "any"
)

// Agent is what gives a coding agent away.
type Agent struct {
	Name  fact.AgentName
	Title string
	// Programs are executables whose name alone shows the agent.
	Programs []string
	// Packages install it, from npm or PyPI.
	Packages []string
	// Marks are words in a workload's or image's name. Words that other products share are left out.
	Marks []string
	// Variables are prefixes of variables that only the agent reads.
	Variables []string
	// Homes are its state directories, relative to a user's home.
	Homes []string
}

// Agents lists the known agents.
var Agents = []Agent{
	{
		Name: ClaudeCode, Title: "Claude Code", Programs: words("claude claude-code"), Packages: words("@anthropic-ai/claude-code"),
		Marks: words("claude claudebox claudecode"), Variables: words("CLAUDE_CODE_ CLAUDE_CONFIG_DIR"), Homes: words(".claude"),
	},
	{
		Name: Codex, Title: "Codex", Programs: words("codex"), Packages: words("@openai/codex"),
		Marks: words("codex"), Variables: words("CODEX_HOME CODEX_API_KEY"), Homes: words(".codex"),
	},
	{
		Name: Gemini, Title: "Gemini CLI", Programs: words("gemini"), Packages: words("@google/gemini-cli"),
		Marks: words("gemini-cli"), Variables: words("GEMINI_CLI_ GEMINI_SANDBOX"), Homes: words(".gemini"),
	},
	{
		Name: Cursor, Title: "Cursor", Programs: words("cursor-agent"),
		Marks: words("cursor-agent cursor-cli"), Variables: words("CURSOR_API_KEY CURSOR_CONFIG_DIR"), Homes: words(".cursor .config/cursor"),
	},
	{Name: VSCode, Title: "VS Code"},
	{
		Name: Copilot, Title: "Copilot CLI", Packages: words("@github/copilot"),
		Marks: words("copilot-cli"), Variables: words("COPILOT_HOME COPILOT_ALLOW_ALL COPILOT_GITHUB_TOKEN"), Homes: words(".copilot .config/github-copilot"),
	},
	{
		Name: OpenCode, Title: "OpenCode", Programs: words("opencode"), Packages: words("opencode-ai"),
		Marks: words("opencode"), Variables: words("OPENCODE_"), Homes: words(".config/opencode .local/share/opencode"),
	},
	{Name: Windsurf, Title: "Windsurf", Marks: words("windsurf"), Homes: words(".codeium")},
	{Name: Cline, Title: "Cline", Programs: words("cline"), Packages: words("cline"), Marks: words("cline"), Homes: words(".cline")},
	{Name: Roo, Title: "Roo Code", Marks: words("roo-code")},
	{Name: Kiro, Title: "Kiro", Programs: words("kiro-cli"), Marks: words("kiro"), Variables: words("KIRO_API_KEY"), Homes: words(".kiro")},
	{
		Name: Amp, Title: "Amp", Packages: words("@sourcegraph/amp @ampcode/cli"),
		Marks: words("ampcode"), Variables: words("AMP_API_KEY AMP_SETTINGS_FILE"), Homes: words(".config/amp .local/share/amp"),
	},
	{
		Name: Aider, Title: "Aider", Programs: words("aider"), Packages: words("aider-chat aider-install"),
		Marks: words("aider"), Variables: words("AIDER_"), Homes: words(".aider"),
	},
	{Name: Goose, Title: "Goose", Variables: words("GOOSE_MODE GOOSE_PROVIDER GOOSE_MODEL"), Homes: words(".config/goose .local/share/goose")},
	{Name: Zed, Title: "Zed"},
	{Name: Continue, Title: "Continue", Packages: words("@continuedev/cli"), Homes: words(".continue")},
	{
		Name: OpenHands, Title: "OpenHands", Programs: words("openhands"), Packages: words("openhands-ai"),
		Marks: words("openhands opendevin"), Homes: words(".openhands"),
	},
	{Name: SandboxRuntime, Title: "sandbox-runtime"},
	{
		Name: AnyAgent, Title: "any agent", Packages: words("@qwen-code/qwen-code @mariozechner/pi-coding-agent"),
		Marks: words("coding-agent code-agent swe-agent agentbox agent-sandbox"),
	},
}

// AgentTitle returns an agent's product name.
func AgentTitle(name fact.AgentName) string {
	if i := slices.IndexFunc(Agents, func(agent Agent) bool { return agent.Name == name }); i >= 0 {
		return Agents[i].Title
	}
	return string(name)
}

// AgentOfProgram returns the agent that an executable's base name shows.
func AgentOfProgram(program string) (fact.AgentName, bool) {
	return agentWhere(func(agent Agent) bool { return slices.Contains(agent.Programs, program) })
}

// AgentOfPackage returns the agent that a package, named without its version, installs.
func AgentOfPackage(name string) (fact.AgentName, bool) {
	return agentWhere(func(agent Agent) bool { return slices.Contains(agent.Packages, name) })
}

// AgentOfVariable returns the agent that reads a variable.
func AgentOfVariable(name string) (fact.AgentName, bool) {
	return agentWhere(func(agent Agent) bool { return has.AnyPrefix(name, agent.Variables...) })
}

// AgentOfName returns the agent that a workload's or image's name shows. The bare word "agent" shows none.
func AgentOfName(name string) (fact.AgentName, bool) {
	parts := strings.FieldsFunc(strings.ToLower(name), func(r rune) bool { return r < 'a' || r > 'z' })
	joined := "-" + strings.Join(parts, "-") + "-"
	return agentWhere(func(agent Agent) bool {
		return slices.ContainsFunc(agent.Marks, func(mark string) bool { return strings.Contains(joined, "-"+mark+"-") })
	})
}

func agentWhere(shows func(Agent) bool) (fact.AgentName, bool) {
	if i := slices.IndexFunc(Agents, shows); i >= 0 {
		return Agents[i].Name, true
	}
	return "", false
}

// projectDirs are where a project keeps settings for an agent, beside those that are named like a home's.
var projectDirs = words(".agents .claude-plugin .clinerules .devcontainer .opencode .roo .vscode .windsurf .zed")

// HoldsAgentSettings reports whether a directory is, or lies in, one where an agent looks for settings.
func HoldsAgentSettings(dir string) bool {
	isAbove := func(settings string) bool { return strings.Contains("/"+strings.ToLower(dir)+"/", "/"+settings+"/") }
	_, isHome := agentWhere(func(agent Agent) bool { return slices.ContainsFunc(agent.Homes, isAbove) })
	return isHome || slices.ContainsFunc(projectDirs, isAbove)
}
