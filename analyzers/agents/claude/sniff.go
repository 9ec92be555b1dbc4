package claude

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

var (
	// markers are cheap to look for. A text with none of them is not parsed.
	markers = []string{
		"claude-code-settings", `"Bash`, `"Read(`, `"Edit(`, `"WebFetch`, `"defaultMode"`, `"sandbox"`, `"hooks"`, `"statusLine"`,
		`"apiKeyHelper"`, `"enabledPlugins"`, `"enableAllProjectMcpServers"`, `"allowManaged`, `"disableBypassPermissionsMode"`,
		`"ANTHROPIC_`, `"skipDangerousModePermissionPrompt"`,
	}
	// telltales are keys that no other product's settings have.
	telltales = agentconfig.Keys(`apiKeyHelper enableAllProjectMcpServers skipDangerousModePermissionPrompt permissions.defaultMode
		permissions.disableBypassPermissionsMode sandbox.allowUnsandboxedCommands sandbox.autoAllowBashIfSandboxed sandbox.excludedCommands
		sandbox.failIfUnavailable sandbox.network.allowManagedDomainsOnly includeCoAuthoredBy alwaysThinkingEnabled`)
	// usualKeys are shared with other products, so that they count only when a file has no others.
	usualKeys = strings.Fields(`$schema permissions sandbox hooks env model statusLine enabledPlugins extraKnownMarketplaces
		outputStyle effortLevel language attribution cleanupPeriodDays`)
)

// looksLikeSettings recognises settings away from their usual path, as in a dotfiles repository.
func looksLikeSettings(text string) bool {
	// A search that starts with a quote stops at every string.
	isThere := func(marker string) bool { return strings.Contains(text, marker[1:]) && strings.Contains(text, marker) }
	if agentconfig.IsList(text) || !slices.ContainsFunc(markers, isThere) {
		return false
	}
	root := agentconfig.Glance(text)
	switch {
	case root.Get("properties").Present():
		return false // a schema of the settings
	case strings.Contains(root.Get("$schema").Text(), "claude-code-settings"), hasManagedKeys(root), hasAny(root, telltales), hasOwnRules(root):
		return true
	case slices.ContainsFunc(root.Members(), func(member *doc.Node) bool { return !slices.Contains(usualKeys, member.Key) }):
		return false
	}
	return hasOwnHooks(root) || root.Get("sandbox", "enabled").Present() && hasAny(root, agentconfig.Keys("sandbox.network sandbox.filesystem")) ||
		slices.ContainsFunc(root.Get("env").Members(), func(variable *doc.Node) bool { return strings.HasPrefix(variable.Key, "ANTHROPIC_") })
}

func hasAny(root *doc.Node, keys []agentconfig.Key) bool {
	return slices.ContainsFunc(keys, func(key agentconfig.Key) bool { return root.Get(key.Levels()...).Present() })
}

func hasManagedKeys(root *doc.Node) bool { return hasAny(root, managedOnly) }

// hasOwnRules tells Claude Code's rules from Cursor's, which say Shell and give WebFetch a bare host.
func hasOwnRules(root *doc.Node) bool {
	var written []string
	for _, list := range ruleLists {
		written = append(written, root.Get("permissions", list.key).Texts()...)
	}
	starts := func(prefixes ...string) bool {
		return slices.ContainsFunc(written, func(text string) bool { return has.AnyPrefix(text, prefixes...) })
	}
	return starts("Bash", "Read(", "Edit(", "WebFetch(domain:") && !starts("Shell(", "Mcp(") && !root.Get("version").Present()
}

func hasOwnHooks(root *doc.Node) bool {
	events := root.Get("hooks").Members()
	return len(events) > 0 && !slices.ContainsFunc(events, func(event *doc.Node) bool {
		return !isEvent(event.Key) || slices.ContainsFunc(event.OneOrMany(), func(group *doc.Node) bool { return !group.Get("hooks").Is(doc.List) })
	})
}
