package claude

import (
	"fmt"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var (
	// managedOnly are the protections that only managed settings can ask for.
	managedOnly = agentconfig.Keys(`allowManagedPermissionRulesOnly allowManagedHooksOnly allowManagedMcpServersOnly
		strictKnownMarketplaces allowedMarketplaces blockedMarketplaces strictPluginOnlyCustomization disableCommandPluginSources disableSideloadFlags
		allowedChannelPlugins policyHelper forceRemoteSettingsRefresh requiredMinimumVersion requiredMaximumVersion sshHostAllowlist
		allowedProviders deniedModels disableLocalMcpServers sandbox.allowManagedExcludedCommandsOnly
		sandbox.filesystem.allowManagedReadPathsOnly sandbox.network.allowManagedDomainsOnly`)
	// trustedProtections and trustedWeakenings are not taken from a repository.
	trustedProtections = agentconfig.Keys(`sandbox.network.strictAllowlist autoMode.soft_deny autoMode.hard_deny autoMode.classifyAllShell
		processWrapper permissions.denyInsteadOfPrompting`)
	trustedWeakenings = agentconfig.Keys(`sandbox.filesystem.disabled sandbox.allowAppleEvents sandbox.allowNestedUserNamespaces
		sandbox.allowNewRepositories sandbox.ripgrep sandbox.credentials.allowPlaintextInject sandbox.credentials.preset
		customHeadersHelper sshHostCommands`)
	// coveredWeakenings are taken from a repository only where it has the sandbox cover everything.
	coveredWeakenings = agentconfig.Keys("sandbox.limits sandbox.network.allow sandbox.network.allowLocalPorts")
	// managedGrants open nothing outside managed settings.
	managedGrants = agentconfig.Keys("managedMcpServers")
	// trustedModes gives the release from which a repository cannot choose a mode.
	trustedModes = map[string]string{modeAuto: "2.1.142", modeBypass: string(distrustsBypass)}

	hookKeys = agentconfig.Keys("hooks statusLine subagentStatusLine fileSuggestion")
	// locks lists the keys that a managed switch takes from every other scope.
	locks = []struct {
		by   agentconfig.Key
		keys []agentconfig.Key
	}{
		{"allowManagedPermissionRulesOnly", agentconfig.Keys("permissions.allow permissions.ask permissions.deny")},
		{"allowManagedHooksOnly", hookKeys},
		{"sandbox.network.allowManagedDomainsOnly", agentconfig.Keys("sandbox.network.allowedDomains sandbox.network.allow sandbox.network.allowLocalPorts")},
		{"sandbox.allowManagedExcludedCommandsOnly", agentconfig.Keys("sandbox.excludedCommands")},
		{"sandbox.filesystem.allowManagedReadPathsOnly", agentconfig.Keys("sandbox.filesystem.allowRead")},
	}
	// adminRequired are dropped from a repository's settings once an administrator requires the sandbox (2.1.285).
	adminRequired = agentconfig.Keys(`sandbox.excludedCommands sandbox.ignoreViolations sandbox.filesystem.allowWrite sandbox.filesystem.allow
		sandbox.enableWeakerNestedSandbox sandbox.enableWeakerNetworkIsolation sandbox.network.allowedDomains
		sandbox.network.allowUnixSockets sandbox.network.allowAllUnixSockets sandbox.network.allowMachLookup
		sandbox.network.allowLocalBinding sandbox.network.httpProxyPort sandbox.network.socksProxyPort`)
)

// ignoredByScope says why the file cannot set a key, or returns "".
func (s *settings) ignoredByScope(key agentconfig.Key) string {
	switch {
	case s.scope() != fact.ScopeManaged && (slices.Contains(managedOnly, key) || slices.Contains(managedGrants, key)):
		return fmt.Sprintf("Claude Code %s takes it only from managed settings", current)
	case !s.scope().FromRepository():
		return ""
	case key == keyMode && trustedModes[s.get(key).Text()] != "":
		return fmt.Sprintf("Claude Code %s and later ignore this mode in a repository's settings", trustedModes[s.get(key).Text()])
	case slices.Contains(trustedProtections, key), slices.Contains(trustedWeakenings, key),
		slices.Contains(coveredWeakenings, key) && s.get(keyCovers).Text() != coversAll,
		key == "skipDangerousModePermissionPrompt" && s.scope() == fact.ScopeProject:
		return fmt.Sprintf("Claude Code %s ignores it in a repository's settings", current)
	}
	return ""
}

// lockedOut says which managed setting takes a key from the file, or returns "".
func (k stack) lockedOut(file *settings, key agentconfig.Key) string {
	if off, by := k.decide("disableAllHooks"); off.True() && slices.Contains(hookKeys, key) && (file.scope() != fact.ScopeManaged || by.scope() == fact.ScopeManaged) {
		return fmt.Sprintf("the %s settings have `disableAllHooks`", by.scope())
	}
	if file.scope() == fact.ScopeManaged {
		return ""
	}
	if k.isPinned(file, key) {
		return "the managed settings confine files"
	}
	for _, lock := range locks {
		if slices.Contains(lock.keys, key) && k.managed(lock.by).True() {
			return fmt.Sprintf("the managed settings have `%s`", lock.by)
		}
	}
	if key == "sandbox.network.allowedDomains" && file.scope().FromRepository() && k.managed("sandbox.network.strictAllowlist").True() {
		return "the managed settings have `sandbox.network.strictAllowlist`"
	}
	required := k.managed(keyRetry).False() || k.managed("sandbox.network.allowManagedDomainsOnly").True()
	if required && file.scope().FromRepository() && slices.Contains(adminRequired, key) {
		return "the managed settings require the sandbox, so Claude Code 2.1.285 and later drop it"
	}
	return ""
}

// isPinned reports a key that would lift all limits on files, where an administrator has set some.
func (k stack) isPinned(file *settings, key agentconfig.Key) bool {
	return file.scope() != fact.ScopeManaged && (key == "sandbox.filesystem.disabled" || key == limitsSwitch.Key) &&
		slices.ContainsFunc(k.all, func(other *settings) bool {
			return other.scope() == fact.ScopeManaged && (other.get("sandbox.filesystem").Present() || other.get(keyPreset).Text() == "standard")
		})
}

// managed returns the value that managed settings give a key, or nil.
func (k stack) managed(key agentconfig.Key) *doc.Node {
	if value, file := k.decide(key); file != nil && file.scope() == fact.ScopeManaged && !file.rejected {
		return value
	}
	return nil
}

// reportWrongScope reports each protection that the file cannot ask for.
func (s *settings) reportWrongScope() {
	for _, key := range slices.Concat(managedOnly, trustedProtections) {
		value := s.get(key)
		if !value.Present() || value.False() || s.ignoredByScope(key) == "" {
			continue
		}
		fix, reason := remedy.MoveToFileOrManaged.With("~/.claude/settings.json"), flaw.IgnoredInRepository
		if slices.Contains(managedOnly, key) {
			fix, reason = remedy.MoveTo.With("managed-settings.json"), flaw.ManagedOnly
		}
		s.Ineffective(value.Origin().WithFix(fix), reason.With(string(key), firstChecked))
	}
}
