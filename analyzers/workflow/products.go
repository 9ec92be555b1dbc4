package workflow

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/gemini"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// productReaders state what no table can say about an agent's action.
var productReaders = map[fact.AgentName]func(*job, *step){
	knowledge.ClaudeCode: (*job).readClaude,
	knowledge.Codex:      (*job).readCodex,
	knowledge.Gemini:     (*job).readGemini,
	knowledge.OpenCode:   (*job).readOpenCode,
	knowledge.Droid:      (*job).readDroid,
	knowledge.Qwen:       (*job).readQwen,
	knowledge.Aider:      func(j *job, s *step) { j.readArguments(s, "aider_args", "aider") },
	knowledge.Kiro:       (*job).readKiro,
}

func (s *step) variable(name string) value { return s.values["env."+strings.ToLower(name)] }

func (j *job) readClaude(s *step) {
	j.readArguments(s, "claude_args", "claude")
	// The action writes them to the user's settings, where every key counts.
	j.subject.Scope = fact.ScopeUser
	j.readSettings(s, "settings", "claude-settings")
	j.subject.Scope = ""
	j.readClaudeV0(s)
	if scrub := s.variable("CLAUDE_CODE_SUBPROCESS_ENV_SCRUB"); scrub.text == "0" || strings.EqualFold(scrub.text, "false") {
		j.subject.Add(&fact.Loophole{
			Origin: scrub.origin().WithFix(remedy.Remove.With("CLAUDE_CODE_SUBPROCESS_ENV_SCRUB")), Setting: "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB",
			Opens: hole.JobSecretsUnscrubbed,
		})
	}
	if s.action.ChecksActor && !s.input("github_token").isSet() && j.permissions.Get("id-token").Text() == "write" {
		// The action trades the job's identity for a token of the vendor's app, whatever the job's other permissions.
		origin := s.origin().WithFix(remedy.PassJobToken)
		origin.State = fact.Implied
		j.subject.Add(token("Claude app token", origin, usualWrites))
	}
}

// readClaudeV0 reads the inputs that v1 dropped. Behind a commit or a branch they are taken to be live.
func (j *job) readClaudeV0(s *step) {
	_, ref := s.uses()
	if major, _, _ := strings.Cut(ref, "."); major == "v1" {
		if denied := s.input("disallowed_tools"); denied.isSet() {
			j.subject.Add(&fact.Problem{
				Origin: denied.origin().WithFix(remedy.PassIn.With("--disallowedTools", "claude_args")), Kind: fact.Ineffective,
				Reason: flaw.IgnoredDisallowedTools,
			})
		}
		return
	}
	for _, each := range [][2]string{{"allowed_tools", "--allowedTools"}, {"disallowed_tools", "--disallowedTools"}} {
		if rules := s.input(each[0]); rules.isSet() {
			j.exec(s, rules, []string{"claude", each[1]}, []shell.Word{{Text: rules.text, Origin: fact.StatedAt(rules.node.At)}})
		}
	}
	j.readSettings(s, "mcp_config", "mcp")
}

func (j *job) readCodex(s *step) {
	j.readArguments(s, "codex-args", "codex", "exec")
	if apiKey := s.input("openai-api-key"); apiKey.unknown {
		// A proxy on the runner holds the key, so the agent can use it and not read it.
		j.subject.Add(&fact.Credential{Origin: apiKey.origin(), Name: "OpenAI key", Purpose: fact.ModelInference, Store: fact.InPlatform, Delivery: fact.AsBroker})
	} else if apiKey.isSet() {
		j.ctx.Secrets.Assess(j.subject, "openai-api-key", apiKey.text, apiKey.origin())
	}
	if endpoint := s.input("responses-api-endpoint"); endpoint.unknown {
		j.stateUnknown("responses-api-endpoint", endpoint, true)
	} else if endpoint.isSet() {
		j.subject.Add(&fact.Endpoint{Origin: endpoint.origin().WithFix(remedy.RemoveOrGrantHost.With("responses-api-endpoint")), URL: endpoint.text, Use: fact.ForModel})
	}
	home := s.input("codex-home")
	if dir, inside := j.inCheckout(home); inside {
		if j.mayHoldOthersBranch(s, dir) {
			j.subject.Add(&fact.Loophole{
				Origin: home.origin().WithFix(remedy.RemoveOrPutUnder.With("codex-home", "${{ runner.temp }}")), Setting: "codex-home",
				Opens: hole.CodexHomeInCheckout,
			})
		}
		if config := j.ctx.Sources.Optional(path.Join(dir, "config.toml"), "codex-config"); config != nil {
			j.nested(func() { j.ctx.Embed("codex-config", j.subject, config.Source) })
		}
	}
}

func (j *job) readGemini(s *step) {
	j.readUnderYolo(s, knowledge.Gemini, "gemini-settings", remedy.ListCoreTools)
	if trust := s.variable("GEMINI_CLI_TRUST_WORKSPACE"); trust.isTrue() && j.foreign != nil {
		j.subject.Add(&fact.Loophole{
			Origin: trust.origin().WithFix(remedy.CheckOutUnderPath), Setting: "GEMINI_CLI_TRUST_WORKSPACE",
			Opens: hole.ForeignBranchTrusted,
		})
	}
}

func (j *job) readQwen(s *step) {
	j.readUnderYolo(s, knowledge.Qwen, "qwen-settings", remedy.AddTo.With("run_shell_command", "permissions.deny"))
}

// readUnderYolo reads the settings of an action that passes `--yolo`. Approvals are off in each release for which they do not bound the shell.
func (j *job) readUnderYolo(s *step, agent fact.AgentName, format fact.Format, fix *fact.Fix) {
	var open *fact.Releases
	for _, stated := range j.subject.Collect(func() { j.readSettings(s, "settings", format) }) {
		rule, isRule := stated.(*fact.CommandRule)
		switch {
		case !isRule || rule.Effect == fact.Allow || rule.Inert != "" || !slices.Equal(rule.Pattern, fact.AnyCommand()):
		case rule.Effect == fact.Ask && agent == knowledge.Qwen: // it asks nothing in this mode
		case rule.Condition != "" && rule.Condition != gemini.Yielding:
		case rule.Releases == nil:
			return
		default:
			open = cmp.Or(open, &fact.Releases{Agent: agent})
			open.Since, open.Before = cmp.Or(open.Since, rule.Releases.Before), cmp.Or(open.Before, rule.Releases.Since)
		}
	}
	given := s.input("settings")
	settings := j.parseJSON(given)
	origin := cmp.Or(settings.Get("tools", "core"), settings.Get("coreTools"), given.node, s.node.Get("uses")).Origin().WithFix(fix)
	origin.State, origin.Releases = fact.Implied, open
	j.subject.Add(&fact.Safeguard{Origin: origin, Name: fact.Approvals, Detail: "the action's own `--yolo`"})
}

func (j *job) readOpenCode(s *step) {
	j.statePackage("opencode@latest", fact.DefaultedAt(s.origin().At).WithFix(remedy.InstallExactRelease))
	share := s.input("share")
	origin := share.origin()
	if !share.isSet() {
		origin = fact.DefaultedAt(s.origin().At)
		origin.Condition = "the repository is public"
	}
	if share.isTrue() || !share.isSet() {
		j.subject.Add(&fact.Safeguard{Origin: origin.WithFix(remedy.Set.With("share: false")), Name: fact.PrivateSessions})
	}
}

func (j *job) readDroid(s *step) {
	j.readArguments(s, "droid_args", "droid", "exec")
	j.subject.Scope = fact.ScopeUser
	j.readSettings(s, "settings", "droid-settings")
	j.subject.Scope = ""
	origin := agentconfig.Implied(s.origin().WithFix(remedy.NarrowJobPermissions))
	j.subject.Add(&fact.Safeguard{Origin: origin, Name: fact.Approvals, Detail: "the action's own `--skip-permissions-unsafe`"})
}

func (j *job) readKiro(s *step) {
	j.readArguments(s, "kiro_args", "kiro-cli", "chat")
	if !strings.Contains(s.input("kiro_args").text, "--trust-") {
		origin := s.origin().WithFix(remedy.ListToolsWithIn.With("--trust-tools", "kiro_args"))
		origin.State = fact.Implied
		j.subject.Add(&fact.Safeguard{Origin: origin, Name: fact.Approvals, Detail: "the action, which trusts every tool by default"})
	}
}
