// Package hole lists the loopholes that products have. Package rules says which rule reports each, and how.
package hole

import "github.com/bulkhead-lint/bulkhead/internal/fact"

func named(code fact.Code) fact.Remark { return fact.Remark{Code: code} }

// Any format.
var (
	CommandRulesSkipped   = named("command-rules-skipped")
	ProjectGuardsSkipped  = named("project-guards-skipped")
	ProjectSandboxSkipped = named("project-sandbox-skipped")
	TrustsAllBelow        = named("trusts-all-below")
	UserHooksOff          = named("user-hooks-off")
	UserSettingsSkipped   = named("user-settings-skipped")
	WritableNextStart     = named("writable-next-start")
)

// Agents.
var (
	AnyServerStarts                 = named("any-server-starts")
	AnyURLFetched                   = named("any-url-fetched")
	AppleEventsAllowed              = named("apple-events-allowed")
	ApplicationsOpened              = named("applications-opened")
	AutomaticTasksStart             = named("automatic-tasks-start")
	BuiltInAskListDropped           = named("built-in-ask-list-dropped")
	BuiltInRulesReplaced            = named("built-in-rules-replaced")
	BypassDiscarded                 = named("bypass-discarded")
	BypassDuringSession             = named("bypass-during-session")
	BypassInEditor                  = named("bypass-in-editor")
	BypassWithoutWarning            = named("bypass-without-warning")
	ChainedCommandsApproved         = named("chained-commands-approved")
	DeclaredServersStart            = named("declared-servers-start")
	EditingModeFetches              = named("editing-mode-fetches")
	EditsAnywhere                   = named("edits-anywhere")
	EditsOwnApprovals               = named("edits-own-approvals")
	EveryMachService                = named("every-mach-service")
	EveryRepositoryTrusted          = named("every-repository-trusted")
	EveryWorkspaceTrusted           = named("every-workspace-trusted")
	ExtensionsManagedUnasked        = named("extensions-managed-unasked")
	FilesUnconfined                 = named("files-unconfined")
	FolderAndServersTrustedUnasked  = named("folder-and-servers-trusted-unasked")
	FolderTrustedUnasked            = named("folder-trusted-unasked")
	FullAccessPermitted             = named("full-access-permitted")
	GitConfigWritable               = named("git-config-writable")
	GitCredentialsInSandbox         = named("git-credentials-in-sandbox")
	GitHubTokenInSandbox            = named("github-token-in-sandbox")
	HookFailsOpen                   = named("hook-fails-open")
	HookSwallowsErrors              = named("hook-swallows-errors")
	HooksRunUnreviewed              = named("hooks-run-unreviewed")
	LanguageServersUnsandboxed      = named("language-servers-unsandboxed")
	LiveWebSearch                   = named("live-web-search")
	LoginInPlainFile                = named("login-in-plain-file")
	MountFlagsOptional              = named("mount-flags-optional")
	NeverAsks                       = named("never-asks")
	NewRepositoriesWritable         = named("new-repositories-writable")
	PagesDriveServer                = named("pages-drive-server")
	ProjectServersStart             = named("project-servers-start")
	RepositoryAddsKnownMarketplace  = named("repository-adds-known-marketplace")
	RepositoryAddsMarketplace       = named("repository-adds-marketplace")
	RepositoryChoosesShell          = named("repository-chooses-shell")
	RepositoryEnablesOfficialPlugin = named("repository-enables-official-plugin")
	RepositoryEnablesPlugin         = named("repository-enables-plugin")
	RepositoryInstallsPlugin        = named("repository-installs-plugin")
	RetryWithNetwork                = named("retry-with-network")
	SandboxOptional                 = named("sandbox-optional")
	ServerToolsUnconfirmed          = named("server-tools-unconfirmed")
	ServersApprovedByName           = named("servers-approved-by-name")
	ServersUnsandboxed              = named("servers-unsandboxed")
	SettingsSkipped                 = named("settings-skipped")
	SharedProc                      = named("shared-proc")
	ShellInQuietMode                = named("shell-in-quiet-mode")
	SignedInThroughProxy            = named("signed-in-through-proxy")
	SteeredByAnyone                 = named("steered-by-anyone")
	SteeredFromAfar                 = named("steered-from-afar")
	TerminalShared                  = named("terminal-shared")
	TokenLentByProxy                = named("token-lent-by-proxy")
	TrustServiceReachable           = named("trust-service-reachable")
	TrustedParentFolder             = named("trusted-parent-folder")
	UnlistedChannel                 = named("unlisted-channel")
	UserHooksOffByName              = named("user-hooks-off-by-name")
	UserNamespacesAllowed           = named("user-namespaces-allowed")
	UserPoliciesReplaced            = named("user-policies-replaced")
	UsersBrowserDriven              = named("users-browser-driven")
	ViolationsUnreported            = named("violations-unreported")
	WritableAgentSettings           = named("writable-agent-settings")
	WritableSandboxSettings         = named("writable-sandbox-settings")
	WritableSnapshot                = named("writable-snapshot")
)

// Containers and sandboxes.
var (
	CloudRoleInReach    = named("cloud-role-in-reach")
	FewExtraSystemCalls = named("few-extra-system-calls")
	WideSeccompProfile  = named("wide-seccomp-profile")
)

// Proxies and firewalls.
var (
	AllowlistOnlyWarns        = named("allowlist-only-warns")
	HostsOnlyReported         = named("hosts-only-reported")
	LandlockOptional          = named("landlock-optional")
	LandlockOptionalByDefault = named("landlock-optional-by-default")
	MiddlewareFailsOpen       = named("middleware-fails-open")
	OwnTokenPasses            = named("own-token-passes")
	PortOpenToAll             = named("port-open-to-all")
	ReverseDNSMatch           = named("reverse-dns-match")
	RuleOnlyAudits            = named("rule-only-audits")
	UninspectedCredential     = named("uninspected-credential")
)

// Scripts and launchers.
var (
	MadeSetuid = named("made-setuid")
)

// Workflows.
var (
	CodexHomeInCheckout  = named("codex-home-in-checkout")
	ForeignBranchTrusted = named("foreign-branch-trusted")
	JobSecretsUnscrubbed = named("job-secrets-unscrubbed")
	SudoKept             = named("sudo-kept")
)

// Policies.
var (
	TrustByVariable = named("trust-by-variable")
)

// Machines and images.
var (
	CheckoutTokenKept = named("checkout-token-kept")
	FileCapabilities  = named("file-capabilities")
	PowerfulGroup     = named("powerful-group")
	SetgidProgram     = named("setgid-program")
	SetuidProgram     = named("setuid-program")
)

// Logs.
var (
	LoggedRuleBroken = named("logged-rule-broken")
)
