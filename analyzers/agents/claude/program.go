package claude

import (
	"cmp"
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Program reads the flags of the claude command into the subject that runs it.
var Program = analyzers.Program{Names: []string{"claude", "claude-code"}, Read: readCommandLine}

var grammar = argv.Grammar{Mixed: true, Flags: argv.Flags{
	argv.ManyValues: "--allowedTools,--allowed-tools --disallowedTools,--disallowed-tools --add-dir --mcp-config --tools",
	// The text of a prompt may look like a flag.
	argv.OneValue: "--output-format --permission-mode --settings --setting-sources --agents --plugin-url --system-prompt --append-system-prompt --append-subagent-system-prompt",
}}

func readCommandLine(ctx *analyzers.Context, subject *fact.Subject, command analyzers.Invocation) {
	layer := Layer(ctx, subject, command.Dir)
	options, _ := grammar.Parse(command.Words[1:])
	for _, option := range options {
		layer.From(option.Origin, func() { readOption(layer, agentconfig.Option(option)) })
	}
	readWithdrawals(layer, options)
	stateNoEdits(layer, deniedTools(options, command.Words[0].Condition), command.Words[0].Origin)
	last := func(name string) *argv.Option {
		for i := range slices.Backward(options) {
			if options[i].Name == name {
				return &options[i]
			}
		}
		return nil
	}
	if tools := cmp.Or(last("--tools"), last("--restricted")); tools != nil {
		layer.From(tools.Origin, func() { readTools(layer, tools) })
	}
	// With --verbose, both kinds of JSON hold every message and every tool's output.
	if format := last("--output-format"); format != nil && last("--verbose") != nil && subject.Kind == fact.KindJob && command.Printed &&
		strings.HasSuffix(format.Value().Text, "json") {
		layer.From(format.Origin, func() {
			layer.Guard(fact.PrivateSessions, false, format.WithFix(remedy.RedirectOutput)).Detail = "a transcript that is printed into the job's log"
		})
	}
}

// readWithdrawals states the flags that leave out the project's settings. Under --bare and --safe-mode, their rules and sandbox hold.
func readWithdrawals(layer agentconfig.Layer, options argv.Options) {
	var settings *fact.Withdrawal
	var sources []fact.Scope
	for _, option := range options {
		flag := &fact.Withdrawal{
			Origin: option.WithFix(remedy.RepeatProtections.With("--settings")), Flag: option.Name,
			Agent: knowledge.ClaudeCode, Dir: layer.Dir, Of: fact.AllSettings, GuardEvent: "PreToolUse",
		}
		switch {
		case option.Name == "--restricted":
			settings = flag
		case option.Name == "--setting-sources" && option.Value().State != fact.Unresolved:
			// An SDK's list arrives as one flag for each source.
			for source := range strings.SplitSeq(option.Value().Text, ",") {
				sources = append(sources, fact.Scope(strings.TrimSpace(source)))
			}
			flag.Keeps, settings = sources, flag
		case has.Field("--bare --safe-mode", option.Name):
			flag.Of = fact.AllHooks
			layer.From(flag.Origin, func() { layer.Subject.Add(flag) })
		}
	}
	if settings != nil {
		layer.From(settings.Origin, func() { layer.Subject.Add(settings) })
	}
}

// deniedTools lists what --disallowedTools names whenever the command runs.
func deniedTools(options argv.Options, when string) (denied []string) {
	for _, option := range options {
		for _, value := range option.Values {
			if option.Name == "--disallowedTools" && value.Condition == when {
				denied = append(denied, strings.FieldsFunc(value.Text, func(r rune) bool { return r == ',' || unicode.IsSpace(r) })...)
			}
		}
	}
	return denied
}

// readTools closes the shell, the web and files where a list of the tools on offer leaves them out. --restricted has an empty one.
func readTools(layer agentconfig.Layer, option *argv.Option) {
	offered := strings.Join(shell.Texts(option.Values), ",")
	if strings.Contains(offered, "default") || slices.ContainsFunc(option.Values, func(value shell.Word) bool { return value.State == fact.Unresolved }) {
		return
	}
	for _, name := range []string{"Bash", "WebFetch"} {
		if !strings.Contains(offered, name) && (name != "Bash" || !has.Any(offered, "PowerShell", "Monitor")) {
			layer.Subject.Add(&fact.ToolPath{Origin: option.Origin, Tool: wholeTools[name], Enforcer: fact.ByDisabling})
		}
	}
	if option.Name == "--tools" && !has.Any(offered, "Edit", "Write") {
		layer.Subject.Add(&fact.NoEdits{Origin: option.Origin})
		if !has.Any(offered, "Read", "Glob", "Grep", "LSP") {
			layer.Subject.Add(&fact.ToolPath{Origin: option.Origin, Tool: fact.ToolFiles, Enforcer: fact.ByDisabling})
		}
	}
}

func readOption(layer agentconfig.Layer, option agentconfig.Option) {
	switch option.Name {
	case "--dangerously-skip-permissions":
		Mode(layer, modeBypass, option.WithFix(remedy.RemoveAndUseWith.With("--dangerously-skip-permissions", "--permission-mode dontAsk", "--allowedTools")))
	case "--permission-mode":
		Mode(layer, option.Value(), option.WithFix(remedy.UseWith.With("--permission-mode dontAsk", "--allowedTools")))
	case "--enable-auto-mode":
		Mode(layer, modeAuto, option.Removal())
	case "--allow-dangerously-skip-permissions":
		layer.Loophole(option.Name, option.Removal(), hole.BypassDuringSession)
	case "--dangerously-load-development-channels":
		layer.Loophole(option.Name, option.Removal(), hole.UnlistedChannel)
	default:
		for _, value := range option.Values {
			readValue(layer, option.Name, value)
		}
	}
}

func readValue(layer agentconfig.Layer, flag string, value shell.Word) {
	switch flag {
	case "--allowedTools":
		readRuleFlag(layer, fact.Allow, value)
	case "--disallowedTools":
		readRuleFlag(layer, fact.Deny, value)
	case "--add-dir":
		layer.Grants().Path(layer.Path(value.Text), value.WithFix(remedy.Narrow.With("--add-dir")), fact.Allow, fact.Write)
	case "--settings":
		readNested(layer, settingsFormat, value)
	case "--mcp-config":
		readNested(layer, mcp.FormatName, value)
	case "--agents":
		document, err := doc.Parse(layer.Ctx.Sources.Word(value), doc.JSON)
		if err != nil {
			layer.Unknown(value.Origin, flaw.ComputedSubagents)
		}
		for _, definition := range document.Root().Members() {
			Subagent(layer, definition)
		}
	case "--plugin-url":
		origin := value.WithFix(remedy.CheckPluginDigest.With("--plugin-dir"))
		layer.Subject.Add(&fact.Package{Origin: origin, Spec: value.Text, Phase: fact.PhaseSession})
		layer.Ctx.List(fact.Component{Origin: origin, Kind: fact.PluginComponent, Spec: value.Text})
	}
}

func readRuleFlag(layer agentconfig.Layer, effect fact.Effect, value shell.Word) {
	ruleReader{Layer: layer, effect: effect, base: layer.Project(), writesAnywhere: true}.readAll(value.Text, value.At, value.State == fact.Unresolved)
}

// readNested reads a flag's value, which is JSON or the name of a file.
func readNested(layer agentconfig.Layer, format fact.Format, value shell.Word) {
	if strings.HasPrefix(strings.TrimSpace(value.Text), "{") {
		if value.State == fact.Unresolved && agentconfig.Glance(value.Text) == nil {
			layer.Unknown(value.Origin, flaw.ComputedJSONFlag)
		} else {
			layer.Ctx.Embed(format, layer.Subject, layer.Ctx.Sources.Word(value))
		}
		return
	}
	place := layer.Path(value.Text)
	name, inside := place.InCheckout()
	if !inside || place.HasUnknownPart() {
		layer.Unknown(value.Origin, flaw.FileOutsideCheckout.With(value.Text))
		return
	}
	if file := layer.Files().Require(name, format, value.Origin); file != nil {
		layer.Ctx.Embed(format, layer.Subject, file.Source)
	}
}

// Subagent states what the definition of a subagent approves and starts.
func Subagent(layer agentconfig.Layer, definition *doc.Node) {
	mode := definition.Get("permissionMode")
	Mode(layer, mode.Text(), mode.Origin().WithFix(remedy.AskAsParent.With("permissionMode")))
	Hooks(layer, definition.Get("hooks"))
	// A list holds names of known servers, and mappings that declare new ones.
	for _, servers := range definition.Get("mcpServers").OneOrMany() {
		mcp.Claude.Read(layer, servers)
	}
}
