package claude

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// commandKeys hold a command, directly or under "command" or "path".
var commandKeys = agentconfig.Keys(`apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh otelHeadersHelper proxyAuthHelper
	customHeadersHelper statusLine subagentStatusLine fileSuggestion processWrapper sandbox.ripgrep policyHelper`)

// commandForms are those of the keys that the program passes over when they have another.
var commandForms = map[agentconfig.Key]form.Form{
	"statusLine": commandForm, "subagentStatusLine": commandForm, "fileSuggestion": commandForm,
	"policyHelper": form.Object(form.Fields{"path!": form.String}),
}

const scrubVariable = "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB"

// droppedVariables are those that a repository's settings cannot set.
var droppedVariables = strings.Fields(scrubVariable + ` CLAUDE_CONFIG_DIR CLAUDE_CODE_TMPDIR HOME TMPDIR TMP XDG_*_HOME XDG_RUNTIME_DIR
	CLAUDE_CODE_PROCESS_WRAPPER CLAUDE_CODE_PLUGIN_CACHE_DIR CLAUDE_CODE_PLUGIN_SEED_DIR
	OTEL_LOG_* OTEL_EXPORTER_OTLP_*ENDPOINT BETA_TRACING_ENDPOINT`)

func (k stack) readCommands(file *settings) {
	for _, key := range commandKeys {
		k.with(file, key, func(value *doc.Node) {
			if wanted, isMapping := commandForms[key]; isMapping && !file.rejected && len(wanted.Check(value)) > 0 {
				return
			}
			command := cmp.Or(value.Get("command"), value.Get("path"), value)
			file.Runs().Command(fmt.Sprintf("`%s` setting", key), command, value.Get("args"))
		})
	}
	k.with(file, "sshHostCommands", func(hosts *doc.Node) {
		for _, host := range hosts.Items() {
			file.Runs().Command("`sshHostCommands` setting", host.Get("command"), nil)
		}
	})
	for _, market := range marketplaces(file.root).Members() {
		if helper := market.Get("source", "headersHelper"); helper.Is(doc.String) {
			file.Runs().Command("`headersHelper` of marketplace "+agentconfig.ShortName(market.Key), helper, nil)
		}
	}
	k.with(file, "managedMcpServers", func(servers *doc.Node) { mcp.Claude.Read(file.Layer, servers) })
	file.Files().SkipServerLists(file.get("allowedMcpServers"), file.get("deniedMcpServers"))
	k.with(file, "hooks", func(events *doc.Node) { readHooks(file.Layer, events, true) })
	file.Inert(fmt.Sprintf("Claude Code %s takes servers from `.mcp.json`, not from settings", current), func() {
		mcp.Claude.Read(file.Layer, file.get("mcpServers"))
	})
}

func (k stack) readEnv(file *settings) {
	for _, member := range file.get("env").Members() {
		variable := file.Values().Variable(member, "")
		if file.scope().FromRepository() {
			variable.Inert = whyDropped(member.Key)
			variable.Fix = remedy.LeaveVariableToUser.With(member.Key)
		}
		if member.Key != scrubVariable || !isAffirmed(member) {
			continue
		}
		if variable.Inert == "" {
			file.Guard(fact.FilteredVariables, true, member.Origin())
		} else {
			file.Ineffective(member.Origin().WithFix(remedy.MoveToFileOrManaged.With("~/.claude/settings.json")), flaw.DroppedVariable.With(member.Key))
		}
	}
}

func isAffirmed(variable *doc.Node) bool { return variable.True() || variable.Text() == "1" }

func whyDropped(name string) string {
	if slices.ContainsFunc(droppedVariables, func(pattern string) bool { return matchesWildcards(pattern, name) }) {
		return fmt.Sprintf("Claude Code %s drops it from a repository's settings", current)
	}
	return ""
}
