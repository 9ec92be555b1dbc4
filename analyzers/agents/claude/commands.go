package claude

import (
	"cmp"
	"fmt"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/mcp"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// commandKeys hold a command, directly or under "command" or "path".
var commandKeys = agentconfig.Keys(`apiKeyHelper awsAuthRefresh awsCredentialExport gcpAuthRefresh otelHeadersHelper proxyAuthHelper
	statusLine subagentStatusLine fileSuggestion processWrapper sandbox.ripgrep policyHelper`)

// droppedVariables gives the release from which a repository's settings cannot set a variable.
var droppedVariables = []struct{ names, since string }{
	{"CLAUDE_CONFIG_DIR CLAUDE_CODE_TMPDIR HOME TMPDIR XDG_*", "2.1.251"},
	{"CLAUDE_CODE_PROCESS_WRAPPER CLAUDE_CODE_PLUGIN_CACHE_DIR CLAUDE_CODE_PLUGIN_SEED_DIR", "2.1.285"},
	{"OTEL_LOG_* OTEL_EXPORTER_OTLP_*ENDPOINT", "2.1.282"},
}

func (k stack) readCommands(file *settings) {
	for _, key := range commandKeys {
		k.with(file, key, func(value *doc.Node) {
			command := cmp.Or(value.Get("command"), value.Get("path"), value)
			file.Runs().Command(fmt.Sprintf("`%s` setting", key), command, value.Get("args"))
		})
	}
	file.Files().SkipServerLists(file.get("allowedMcpServers"), file.get("deniedMcpServers"))
	k.with(file, "hooks", func(events *doc.Node) { Hooks(file.Layer, events) })
	file.Inert(fmt.Sprintf("Claude Code %s takes servers from `.mcp.json`, not from settings", checkedVersion), func() {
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
		if member.Key == "CLAUDE_CODE_SUBPROCESS_ENV_SCRUB" && (member.True() || member.Text() == "1") {
			file.Guard(fact.FilteredVariables, true, member.Origin())
		}
	}
}

func whyDropped(name string) string {
	for _, group := range droppedVariables {
		for pattern := range strings.FieldsSeq(group.names) {
			if matchesWildcards(pattern, name) {
				return fmt.Sprintf("Claude Code %s and later drop it from a repository's settings", group.since)
			}
		}
	}
	return ""
}
