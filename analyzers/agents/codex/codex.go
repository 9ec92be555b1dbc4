// Package codex reads the configuration, rules, hooks and flags of OpenAI
// Codex. conform/codex holds it to the program.
package codex

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/hooks"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const configFormat fact.Format = "codex-config"

var (
	systemDirs = []string{"etc/codex", "ProgramData/OpenAI/Codex"}
	product    = agentconfig.Product{
		Agent: knowledge.Codex, Dirs: []string{".codex"}, ManagedPaths: systemDirs,
		// The system's config.toml gives defaults that any user overrides.
		UserPaths: agentconfig.Under(systemDirs, "config.toml"),
	}
	allDirs = slices.Concat(product.Dirs, systemDirs)
)

func formats() []analyzers.Format {
	return []analyzers.Format{
		product.Format(agentconfig.Settings{
			Name: "codex-requirements", Paths: agentconfig.Under(allDirs, "requirements.toml"), Syntax: doc.TOML, Read: readRequirements,
			Telltales: requirementKeys,
		}),
		product.Format(agentconfig.Settings{
			Name: configFormat, Paths: agentconfig.Under(allDirs, "config.toml", "managed_config.toml"), Syntax: doc.TOML, Read: readConfig,
			Telltales: `sandbox_mode approval_policy sandbox_workspace_write shell_environment_policy default_permissions
				model_providers model_reasoning_effort mcp_servers`,
			Schema: "developers.openai.com/codex/config-schema",
		}),
		product.Format(agentconfig.Settings{
			Name: "codex-profile", Paths: []string{".codex/*.config.toml", ".codex/agents/*.toml"}, Syntax: doc.TOML, Read: readProfile,
		}),
		product.Format(agentconfig.Settings{
			Name: "codex-hooks", Paths: agentconfig.Under(allDirs, "hooks.json"), Syntax: doc.JSON,
			Read: readHooksFile,
		}),
		product.Format(agentconfig.Settings{
			Name: "codex-environment", Paths: []string{".codex/environments/*.toml"}, Syntax: doc.TOML, Read: readEnvironment,
		}),
		{
			Name: "codex-rules", Paths: agentconfig.Under(allDirs, "rules/*.rules"), Candidates: []string{"*.rules"},
			Sniff: func(text string) bool { return strings.Contains(text, prefixRule+"(") }, Analyze: analyzeRules,
		},
	}
}

var hookDialect = hooks.Dialect{
	Events: `SessionStart SessionEnd UserPromptSubmit PreToolUse PermissionRequest PostToolUse PreCompact PostCompact
		PreModelRequest PostModelRequest SubagentStart SubagentStop Stop Interrupt`,
	Foreign:  map[string]string{"BeforeTool": "PreToolUse", "beforeShellExecution": "PreToolUse"},
	Commands: "command commandWindows command_windows",
	Skipped:  "prompt agent",
}

// readHooksFile reads the hooks of a file that Codex drops too, so that one slip hides nothing.
func readHooksFile(layer agentconfig.Layer, root *doc.Node) {
	for _, misfit := range form.Object(form.Fields{"description": optional, "hooks": hooksForm()}).Closed().Check(root) {
		layer.Ineffective(misfit.Refusal(title).Origin, flaw.HooksFileDropped.With(misfit.Key))
	}
	readHooks(layer, root.Get("hooks"))
}

func readHooks(layer agentconfig.Layer, events *doc.Node) {
	for _, handler := range hookDialect.Read(layer, events) {
		matchesShell := slices.Contains([]string{"", "*", ".*", "Bash", "^Bash$"}, handler.Matcher.Text())
		if handler.Event == "PermissionRequest" && matchesShell && handler.AlwaysAllows(layer) {
			origin := handler.Node.OriginOf("command").WithFix(remedy.AllowByRuleNotHook)
			layer.Guard(fact.Approvals, false, origin).Detail = "a hook that grants every request"
		}
	}
}

// readEnvironment reads the scripts that the desktop app runs for each worktree.
func readEnvironment(layer agentconfig.Layer, root *doc.Node) {
	for _, stage := range []string{"setup", "cleanup"} {
		root.Get(stage).Walk(func(node *doc.Node) {
			if node.Key == "script" {
				layer.Runs().Command("worktree "+stage+" script", node, nil)
			}
		})
	}
}
