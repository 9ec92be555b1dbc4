package claude

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Program reads the flags of the claude command into the subject that runs it.
var Program = analyzers.Program{Names: []string{"claude", "claude-code"}, Read: readCommandLine}

var grammar = argv.Grammar{Mixed: true, Flags: argv.Flags{
	argv.ManyValues: "--allowedTools,--allowed-tools --disallowedTools,--disallowed-tools --add-dir --mcp-config",
	// The text of a prompt may look like a flag.
	argv.OneValue: "--permission-mode --settings --agents --plugin-url --system-prompt --append-system-prompt --append-subagent-system-prompt",
}}

func readCommandLine(ctx *analyzers.Context, subject *fact.Subject, command analyzers.Invocation) {
	layer := Layer(ctx, subject, command.Dir)
	options, _ := grammar.Parse(command.Words[1:])
	for _, option := range options {
		layer.From(option.Origin, func() { readOption(layer, agentconfig.Option(option)) })
	}
}

func readOption(layer agentconfig.Layer, option agentconfig.Option) {
	switch option.Name {
	case "--dangerously-skip-permissions":
		Mode(layer, modeBypass, option.WithFix("Remove `--dangerously-skip-permissions`; use `--permission-mode dontAsk` with `--allowedTools`."))
	case "--permission-mode":
		Mode(layer, option.Value(), option.WithFix("Use `--permission-mode dontAsk` with `--allowedTools`."))
	case "--enable-auto-mode":
		Mode(layer, modeAuto, option.Removal())
	case "--allow-dangerously-skip-permissions":
		layer.Loophole(fact.BypassOffered, option.Name, option.Removal(), "Approvals can be switched off during the session.").Minor = true
	case "--dangerously-load-development-channels":
		layer.Loophole(fact.AutoTrust, option.Name, option.Removal(), "A channel that no allowlist names can push messages into the session.")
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
		layer.PathRule(layer.Path(value.Text), value.WithFix("Narrow `--add-dir` to what the task needs."), fact.Allow, fact.Write)
	case "--settings":
		readNested(layer, settingsFormat, value)
	case "--mcp-config":
		readNested(layer, mcp.FormatName, value)
	case "--agents":
		document, err := doc.Parse(layer.Ctx.Text(value.Text, value.At), doc.JSON)
		if err != nil {
			layer.Unknown(value.Origin, "The subagents of this flag are not written out as JSON, so they were not read.")
		}
		for _, definition := range document.Root().Members() {
			Subagent(layer, definition)
		}
	case "--plugin-url":
		origin := value.WithFix("Fetch the plugin, check its digest, and pass it with `--plugin-dir`.")
		layer.Subject.Add(&fact.Package{Origin: origin, Spec: value.Text, Phase: fact.PhaseSession})
	}
}

func readRuleFlag(layer agentconfig.Layer, effect fact.Effect, value shell.Word) {
	ruleReader{Layer: layer, effect: effect, base: layer.Project()}.readAll(value.Text, value.At, value.State == fact.Unresolved)
}

// readNested reads a flag's value, which is JSON or the name of a file.
func readNested(layer agentconfig.Layer, format fact.Format, value shell.Word) {
	if strings.HasPrefix(strings.TrimSpace(value.Text), "{") {
		if value.State == fact.Unresolved && agentconfig.Glance(value.Text) == nil {
			layer.Unknown(value.Origin, "The JSON of this flag is put together at run time, so it was not read.")
		} else {
			layer.Ctx.Embed(format, layer.Subject, layer.Ctx.Text(value.Text, value.At))
		}
		return
	}
	place := layer.Path(value.Text)
	name, inside := place.InCheckout()
	if !inside || place.HasUnknownPart() {
		layer.Unknown(value.Origin, "`%s` is not a file of the checkout, so it was not read.", value.Text)
		return
	}
	if file := layer.Require(name, format, value.Origin); file != nil {
		layer.Ctx.Embed(format, layer.Subject, file.Source)
	}
}

// Subagent states what the definition of a subagent approves and starts.
func Subagent(layer agentconfig.Layer, definition *doc.Node) {
	mode := definition.Get("permissionMode")
	Mode(layer, mode.Text(), mode.Origin().WithFix("Remove `permissionMode`, so that the subagent asks as its parent does."))
	Hooks(layer, definition.Get("hooks"))
	// A list holds names of known servers, and mappings that declare new ones.
	for _, servers := range definition.Get("mcpServers").OneOrMany() {
		mcp.Claude.Read(layer, servers)
	}
}
