package workflow

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// An agentAction is a published action that runs a coding agent.
type agentAction struct {
	// names leave out the owner, so that a fork is read like its original.
	names []string
	agent fact.AgentName
	// checksActor marks an action that refuses whoever has no write access, unless an opener says otherwise.
	checksActor bool
	openers     []opener
	// restoresSettings marks an action that takes the agent's settings from the base branch of a pull request.
	restoresSettings bool

	// The remaining fields name inputs.
	prompts []string
	keys    []key
	// configuration is text that the agent can read, with any secret that is pasted into it.
	configuration []string
	switches      []agentconfig.Switch
	packages      []string
	// version chooses the release of the agent, which is the newest without it.
	version string
}

// An opener is an input that lists further accounts that may start the agent.
type opener struct {
	input string
	// needs is an input without which it is ignored.
	needs string
}

func publicLog(input agentconfig.Key) agentconfig.Switch {
	return agentconfig.Switch{Key: input, Weak: "true", Guard: fact.PrivateSessions, OnlyWeak: true, Fix: remedy.Remove.With(string(input))}
}

var (
	claudePrompts       = words("prompt direct_prompt override_prompt custom_instructions system_prompt append_system_prompt claude_args")
	claudeConfiguration = words("settings mcp_config claude_env")
	claudeKeys          = []key{
		{"anthropic_api_key", "ANTHROPIC_API_KEY"}, {"claude_code_oauth_token", "CLAUDE_CODE_OAUTH_TOKEN"},
		{"github_token", runToken}, {"ssh_signing_key", "SSH_SIGNING_KEY"},
	}
)

var agentActions = []agentAction{
	{
		// anthropics/claude-code-action at 24dcd50 (2026-08-22), with the inputs of v0.
		names: words("claude-code-action"), agent: knowledge.ClaudeCode, checksActor: true, restoresSettings: true,
		openers: []opener{{input: "allowed_non_write_users", needs: "github_token"}, {input: "allowed_bots"}},
		prompts: claudePrompts, keys: claudeKeys, configuration: claudeConfiguration, packages: words("plugins plugin_marketplaces"),
		switches: []agentconfig.Switch{publicLog("show_full_output"), publicLog("display_report")},
	},
	{
		// The same commit.
		names: words("claude-code-base-action claude-code-action/base-action"), agent: knowledge.ClaudeCode,
		prompts: claudePrompts, keys: claudeKeys, configuration: claudeConfiguration, packages: words("plugins plugin_marketplaces"),
		switches: []agentconfig.Switch{publicLog("show_full_output")},
	},
	{
		// openai/codex-action at 9cdb6f3 (2026-05-14).
		names: words("codex-action"), agent: knowledge.Codex, checksActor: true, openers: []opener{{input: "allow-users"}, {input: "allow-bots"}, {input: "allow-bot-users"}},
		prompts: words("prompt"), configuration: words("codex-args"), version: "codex-version",
		switches: []agentconfig.Switch{
			{Key: "sandbox", Weak: "danger-full-access", Guard: fact.AgentSandbox, Fix: remedy.SetEither.With("sandbox: workspace-write", "read-only")},
			{Key: "permission-profile", Weak: ":danger-full-access", Guard: fact.AgentSandbox, Fix: remedy.Set.With(`permission-profile: ":workspace"`)},
			{Key: "safety-strategy", Weak: "unsafe", Guard: fact.NoSudo, OnlyWeak: true, Fix: remedy.SetOnUnixRunner.With("safety-strategy: drop-sudo")},
			{
				Key: "safety-strategy", Weak: "read-only", Fix: remedy.SetWith.With("safety-strategy: drop-sudo", "sandbox: read-only"),
				Opens: hole.SudoKept,
			},
		},
	},
	{
		// google-github-actions/run-gemini-cli at 3ca2577 (2026-04-27).
		names: words("run-gemini-cli gemini-cli-action"), agent: knowledge.Gemini,
		prompts: words("prompt"), configuration: words("settings"), packages: words("extensions"), version: "gemini_cli_version",
		keys:     []key{{"gemini_api_key", "GEMINI_API_KEY"}, {"google_api_key", "GOOGLE_API_KEY"}},
		switches: []agentconfig.Switch{publicLog("gemini_debug"), publicLog("upload_artifacts")},
	},
	{
		// anomalyco/opencode, github/action.yml at 0347377.
		names: words("opencode/github"), agent: knowledge.OpenCode, checksActor: true, prompts: words("prompt"),
	},
	{
		// kirodotdev-labs/kiro-action; not confirmed against its source.
		names: words("kiro-action"), agent: knowledge.Kiro, prompts: words("prompt kiro_args"), keys: []key{{"kiro_api_key", "KIRO_API_KEY"}},
	},
}

// agentActionOf returns the action that a `uses` names, whatever its case and ref, or nil.
func agentActionOf(uses string) *agentAction {
	name, _, _ := strings.Cut(strings.ToLower(strings.TrimSpace(uses)), "@")
	owner, name, _ := strings.Cut(strings.TrimPrefix(name, "https://github.com/"), "/")
	i := slices.IndexFunc(agentActions, func(action agentAction) bool { return slices.Contains(action.names, name) })
	if i < 0 || owner == "." {
		return nil
	}
	return &agentActions[i]
}
