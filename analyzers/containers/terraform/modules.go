package terraform

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/terraform/plan"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// An agentModule is one of Coder's registry that installs an agent. The table follows their source up to August 2026.
type agentModule struct {
	name, program string
	// release is the input that pins the agent.
	release string
	// variables are inputs that become the workspace's, as "input=NAME".
	variables string
	// settings is the input that holds a file of the agent's, in a format.
	settings string
	format   fact.Format
	// start states how the module starts the agent.
	start func(call)
}

func agentModules() []agentModule {
	return []agentModule{
		{
			name: "claude-code", program: "claude", release: "claude_code_version", settings: "managed_settings", format: "claude-settings", start: call.startClaude,
			variables: "claude_api_key=CLAUDE_API_KEY anthropic_api_key=ANTHROPIC_API_KEY claude_code_oauth_token=CLAUDE_CODE_OAUTH_TOKEN anthropic_base_url=ANTHROPIC_BASE_URL",
		},
		{name: "codex", program: "codex", release: "codex_version", variables: "openai_api_key=OPENAI_API_KEY", settings: "base_config_toml", format: "codex-config", start: call.startCodex},
		{
			name: "gemini", program: "gemini", release: "gemini_version", variables: "gemini_api_key=GEMINI_API_KEY", settings: "gemini_settings_json", format: "gemini-settings",
			start: func(c call) { c.flagIf("enable_yolo_mode", false, "--yolo") },
		},
		{name: "copilot", program: "copilot", release: "copilot_version", variables: "github_token=GITHUB_TOKEN", start: func(c call) { c.flagIf("allow_all_tools", false, "--allow-all-tools") }},
		{name: "cursor-cli", program: "cursor-agent", variables: "api_key=CURSOR_API_KEY", start: func(c call) { c.flagIf("force", true, "--force") }},
		{name: "opencode", program: "opencode", release: "opencode_version", variables: "auth_json=auth_json", settings: "config_json", format: "opencode-config"},
		{name: "sourcegraph-amp", program: "amp", variables: "amp_api_key=AMP_API_KEY", settings: "base_amp_config", format: "amp-settings"},
		{name: "goose", program: "goose"},
		{name: "aider", program: "aider", variables: "api_key=api_key ai_api_key=ai_api_key", start: call.startAider},
		{name: "amazon-q"},
		{name: "auggie", variables: "augment_session_token=AUGMENT_SESSION_AUTH"},
	}
}

// A call is a use of such a module.
type call struct {
	*stack
	*plan.Resource
	agentModule
	subject *fact.Subject
}

// readRegistryModule reads a module that is given a workspace.
func (s *stack) readRegistryModule(w container.Workload, r *plan.Resource) {
	source := r.Get("source")
	address, _, _ := strings.Cut(source.Text(), "?")
	for _, known := range agentModules() {
		if strings.Contains(address, "coder") && strings.Contains(address+"/", "/"+known.name+"/") && !r.IsLocal() {
			call{stack: s, Resource: r, agentModule: known, subject: w.Subject}.read(w)
			return
		}
	}
	if s.isRead[r] = r.IsLocal(); !r.IsLocal() && knowledge.NamesAgentProduct(address) {
		w.NamedFor(address, source.Origin())
	}
}

func (c call) read(w container.Workload) {
	agent, isKnown := knowledge.AgentWhere(func(each knowledge.Agent) bool {
		return slices.Contains(each.Programs, c.program) || slices.Contains(each.SharedPrograms, c.program)
	})
	use := &fact.AgentUse{Origin: c.Get("source").Origin(), Agent: cmp.Or(agent, knowledge.AnyAgent), Release: fact.ExactRelease(c.Get(c.release).Text())}
	if c.subject.Add(use); !isKnown {
		c.subject.Add(&fact.Problem{Origin: use.Origin, Kind: fact.NotUnderstood, Reason: flaw.UnreadCommandLine})
	}
	for pair := range strings.FieldsSeq(c.variables) {
		input, name, _ := strings.Cut(pair, "=")
		c.variable(c.subject, name, c.Get(input).Text(), c.Get(input))
	}
	for _, script := range []string{"pre_install_script", "post_install_script", "experiment_pre_install_script", "experiment_post_install_script"} {
		c.runInWorkspace(w, c.Get(script))
	}
	c.embed(c.Get(c.settings), c.format)
	if c.name == "codex" {
		c.embed(cmp.Or(c.Get("mcp"), c.Get("additional_mcp_servers")), c.format)
	} else {
		c.embed(cmp.Or(c.Get("mcp"), c.Get("mcp_config")), mcp.FormatName)
	}
	if c.start != nil {
		c.start(c)
	}
}

func (c call) embed(settings *plan.Value, format fact.Format) {
	switch settings = settings.Decoded(); {
	case settings.IsEmpty():
	case settings.Kind == doc.Map:
		c.ctx.EmbedNode(format, c.subject, settings.Node())
	case len(settings.Pieces) == 1 && settings.IsUnknown(), !c.ctx.Embed(format, c.subject, c.script(settings)):
		c.subject.Add(&fact.Problem{Origin: settings.Origin(), Kind: fact.Unknown, Reason: flaw.ComputedInput.With(cmp.Or(settings.Key, c.settings))})
	}
}

// precedes reports whether the newest release that the call's constraint admits is before another.
func (c call) precedes(release fact.Release) bool {
	for constraint := range strings.SplitSeq(c.Get("version").Text(), ",") {
		version := strings.TrimLeft(constraint, " ~>=<v")
		parts := append(strings.Split(strings.TrimSpace(version), "."), "0", "0")
		operator := strings.Trim(strings.TrimSuffix(constraint, version), " v")
		if _, err := strconv.Atoi(parts[0]); err != nil || strings.HasPrefix(operator, ">") {
			continue
		}
		if operator == "~>" {
			parts[min(max(len(parts)-3, 1), 2)] = "999"
		}
		if highest := fact.Release(strings.Join(parts[:3], ".")); highest.Precedes(release) || operator == "<" && highest == release {
			return true
		}
	}
	return false
}

// launch reads the agent's command line, as an input or else the module itself makes it.
func (c call) launch(by *plan.Value, fix *fact.Fix, flags ...string) {
	origin := cmp.Or(by, c.Get("source")).Origin()
	line := []shell.Word{{Text: c.program, Origin: origin}}
	for _, flag := range flags {
		line = append(line, shell.Word{Text: flag, Origin: origin})
	}
	invocation := analyzers.Invocation{Words: line, Setting: analyzers.Setting{Dir: c.Dir, Phase: fact.PhaseGuest}}
	for _, stated := range c.subject.Collect(func() { c.ctx.Exec(c.subject, invocation) }) {
		stated.Source().Fix = fix
		if by.IsUnknown() {
			stated.Source().Condition = "`" + by.Key + "` is set"
		}
		if guard, isGuard := stated.(*fact.Safeguard); isGuard {
			guard.Detail = "the module, which passes `" + strings.Join(flags, " ") + "`"
			if by == nil {
				guard.State = fact.Implied
			}
		}
	}
}

// flagIf reports whether a switch gives the agent a flag.
func (c call) flagIf(input string, byDefault bool, flag string) bool {
	value := c.Get(input)
	isOn := value.True() || value.IsUnknown() || !value.Present() && byDefault
	if isOn {
		c.launch(value, remedy.Set.With(input+" = false"), flag)
	}
	return isOn
}

func (c call) startClaude() {
	const bypass = "--dangerously-skip-permissions"
	switch mode := c.Get("permission_mode"); {
	case c.precedes("3.2.2"):
		c.launch(nil, remedy.Set.With(`version = ">= 5.0.0"`), bypass)
	case c.flagIf("dangerously_skip_permissions", false, bypass):
	case mode.Text() == "bypassPermissions":
		c.launch(mode, remedy.Set.With(`permission_mode = "default"`), "--permission-mode", mode.Text())
	case c.precedes("4.0.1"):
		if prompt := c.Get("ai_prompt"); !prompt.IsEmpty() {
			c.launch(prompt, remedy.Remove.With("ai_prompt"), bypass)
		}
	case c.precedes("5.0.0"):
		c.flagIf("report_tasks", true, bypass)
	}
}

func (c call) startCodex() {
	if c.Get("base_config_toml").IsEmpty() && c.precedes("5.0.0") && !c.precedes("2.0.0") {
		c.launch(nil, remedy.SetIn.With(`approval_policy = "on-request"`, "base_config_toml"), "--sandbox", "workspace-write", "--ask-for-approval", "never")
	}
}

func (c call) startAider() {
	if !c.precedes("2.0.0") || !c.Get("task_prompt").IsEmpty() {
		c.launch(nil, remedy.UseClosedContainer, "--yes-always")
	}
}
