package copilot

import (
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// HooksFormat names the hook files that the CLI, the cloud agent and VS Code share.
const HooksFormat fact.Format = "copilot-hooks"

const (
	ownEvents = `sessionStart sessionEnd userPromptSubmitted userPromptTransformed preToolUse preMcpToolCall permissionRequest postToolUse
		postToolUseFailure preCompact agentStop subagentStart subagentStop errorOccurred notification`
	// editorEvents are the names that VS Code uses.
	editorEvents = `SessionStart SessionEnd UserPromptSubmit PreToolUse PreMcpToolCall PermissionRequest PostToolUse PostToolUseFailure PreCompact
		SubagentStart SubagentStop Stop ErrorOccurred Notification`
)

var hookDialect = hooks.Dialect{
	Events:   ownEvents + " " + editorEvents,
	Foreign:  map[string]string{"stop": "agentStop", "AgentStop": "Stop", "userPromptSubmit": "userPromptSubmitted", "UserPromptSubmitted": "UserPromptSubmit"},
	Commands: "command exec bash powershell windows linux osx",
}

func hookFiles() analyzers.Format {
	format := product.Format(agentconfig.Settings{
		Name: HooksFormat, Syntax: doc.JSONC, Read: ReadHooks,
		Paths:     append(agentconfig.Under(product.ManagedPaths, "policy.d/*.json"), ".github/hooks/**/*.json", ".copilot/hooks/**/*.json"),
		Telltales: "hooks.userPromptSubmitted hooks.errorOccurred hooks.agentStop",
	})
	format.Analyze = func(ctx *analyzers.Context, file *analyzers.File) {
		// Scripts keep their data in the folders below.
		if strings.EqualFold(path.Base(file.Dir()), "hooks") || mayHoldHooks(file) {
			readHookFile(product.Open(ctx, file), file)
		}
	}
	return format
}

func mayHoldHooks(file *analyzers.File) bool {
	return has.Any(file.Text, `"hooks"`, `\u00`) && !agentconfig.IsList(file.Text)
}

// readHookFile reads even a file that the CLI passes over, since VS Code may not.
func readHookFile(layer agentconfig.Layer, file *analyzers.File) {
	root, _ := layer.Ctx.ParseSettings(layer.Subject, file, doc.JSONC)
	if root != nil && !isPlainJSON(file) {
		layer.Ineffective(fact.StatedAt(file.Start()).WithFix(remedy.WritePlainJSON), flaw.NotPlainJSON)
	}
	for _, misfit := range hookFileForm.Check(root) {
		problem := dropped(misfit)
		problem.Kind = fact.Ineffective
		layer.Subject.Add(problem)
	}
	ReadHooks(layer, root)
}

// ReadHooks states what the hooks of a file run.
func ReadHooks(layer agentconfig.Layer, root *doc.Node) {
	for _, handler := range hookDialect.Read(layer, root.Get("hooks")) {
		// Under these names in lower case a matcher is a regular expression, which "*" is not.
		const toolEvents = "preToolUse permissionRequest"
		matcher := handler.Matcher
		isEmpty := matcher.Is(doc.String) && matcher.Text() == "" && has.Field(strings.ToLower(toolEvents), strings.ToLower(handler.Event))
		if isEmpty || has.Field(toolEvents, handler.Event) && strings.HasPrefix(matcher.Text(), "*") {
			layer.Ineffective(matcher.Origin().WithFix(remedy.SetItTo.With(`".*"`)), flaw.MatcherNotExpression.With(matcher.Text()))
		}
	}
}

func readHookDirectories(layer agentconfig.Layer, list *doc.Node) {
	follower := agentconfig.Follower{Layer: layer, Format: HooksFormat, Extension: ".json", Deep: true}
	for _, dir := range list.Items() {
		for _, file := range follower.Files(dir.Text(), dir.Origin()) {
			if mayHoldHooks(file) {
				readHookFile(layer, file)
			}
		}
	}
}
