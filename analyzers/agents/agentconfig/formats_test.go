package agentconfig_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/builtin"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// problemsOf analyzes the file of a tree that has a name, and returns the kinds of its problems.
func problemsOf(tree fstest.MapFS, name string) (kinds []fact.ProblemKind) {
	ctx := analyzers.NewContext(&analyzers.Target{Tree: tree, Place: analyzers.Repository}, builtin.Registry())
	for _, format := range builtin.Registry().ByPath(name) {
		if file := ctx.Sources.Optional(name, format.Name); format.AnalyzeGroup != nil {
			format.AnalyzeGroup(ctx, []*analyzers.File{file})
		} else {
			format.Analyze(ctx, file)
		}
	}
	found, _ := analyzers.Finish(ctx)
	for _, subject := range found.Subjects {
		for problem := range fact.Of[fact.Problem](subject) {
			kinds = append(kinds, problem.Kind)
		}
	}
	return kinds
}

func numbered(count int, format string) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestFloodsOfAgentSettingsAreCutShort(t *testing.T) {
	for name, text := range map[string]string{
		".mcp.json":                       `{"a": {"command": "` + strings.Repeat("/ ", 1<<19) + `"}}`,
		"SKILL.md":                        strings.Repeat("!`a` ", 20_000),
		".cursor/cli.json":                `{"permissions": {"allow": ["Shell(` + strings.Repeat("a ", 1<<19) + `)"]}}`,
		".codex/rules/a.rules":            `a = ["b", "c"]` + "\nprefix_rule([" + strings.Repeat("a, ", 40) + "])",
		".codex/a.config.toml":            numbered(5000, "[permissions.p%d]\n"),
		".claude/settings.local.json":     `{"permissions": {"allow": [` + numbered(4000, `"Bash(a%d)",`) + `""], "deny": [` + numbered(4000, `"Bash(b%d)",`) + `""]}}`,
		"etc/gemini-cli/policies/a.toml":  numbered(1500, "[[rule]]\ntoolName = '*'\npriority = 1\ndecision = 'allow'\ncommandPrefix = 'a%[1]d'\n[[rule]]\ntoolName = '*'\npriority = 1\ndecision = 'deny'\ncommandPrefix = 'b%[1]d'\n"),
		".cursor/mcp.json":                `{"a": {"url": "https://example.com/?` + strings.Repeat("a=b&", 5000) + `"}}`,
		"CLAUDE.md":                       strings.Repeat("@a ", 20_000),
		".claude-plugin/marketplace.json": `{"plugins": [` + strings.Repeat("{},", 20_000) + "{}]}",
		".claude/settings.json":           `{"hooks": {"PreToolUse": [` + strings.Repeat(`{"matcher": "`+strings.Repeat("a|", 2000)+`", "hooks": [{}]},`, 100) + `{"hooks": []}]}}`,
		".vscode/settings.json":           `{"chat.tools.terminal.autoApprove": {` + numbered(200, `"/`+strings.Repeat("a", 900)+`%d/": true,`) + "}}",
		".vscode/tasks.json":              `{"command": "a", "args": [` + strings.Repeat(`"",`, 5000) + `], "tasks": [` + strings.Repeat(`{"runOptions": {"runOn": "folderOpen"}},`, 100) + "]}",
		".codex/config.toml":              "default_permissions = 'p'\n[permissions.p.filesystem]\n" + numbered(2000, "a%d = 'none of them'\n") + numbered(200, "[profiles.p%d]\ndefault_permissions = 'p'\n"),
	} {
		if got := problemsOf(fstest.MapFS{name: {Data: []byte(text)}}, name); !slices.Contains(got, fact.TooLarge) {
			t.Errorf("%s: got the problems %q", name, got[:min(len(got), 5)])
		}
	}
}

// FuzzAgentFiles gives one text to the readers that walk a syntax tree or cut up lines themselves.
func FuzzAgentFiles(f *testing.F) {
	f.Add("# nothing\n")
	f.Add("a = ['git', ['push', 'pull']]\nprefix_rule(a, decision = 'allow')\nnetwork_rule(host = 'example.com')\n")
	f.Add("default_permissions = 'p'\n[permissions.p]\nextends = ':workspace'\n[[rule]]\ndecision = 'allow'\ncommandRegex = 'a.*'\n")
	f.Add(`{"permissions": {"deny": ["Bash(a:*)"]}, "hooks": {"PreToolUse": [{"hooks": [{"command": "codex -c a.b=1 -c a=[1]"}]}]}}`)
	f.Add(`{"mcpServers": {"a": {"command": "a b", "url": "${A}?b=c"}}, "tasks": [{"command": "a", "runOptions": {"runOn": "folderOpen"}}], "plugin": ["a@1"]}`)
	names := strings.Fields(`.codex/rules/a.rules .codex/config.toml .codex/requirements.toml .gemini/policies/a.toml .gemini/settings.json .qwen/settings.json
		.claude/settings.json .claudeignore .mcp.json .vscode/tasks.json .vscode/settings.json .zed/tasks.json opencode.json .aider.conf.yml`)
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range names {
			got := problemsOf(fstest.MapFS{name: {Data: []byte(text)}}, name)
			if slices.Contains(got, "") {
				t.Errorf("%s: a problem has no kind", name)
			}
		}
	})
}
