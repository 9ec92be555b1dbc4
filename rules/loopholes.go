package rules

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/rules/wording"
)

// An effect is what the agent can do because of a loophole.
type effect struct {
	of   fact.Remark
	says wording.Sentence
	// minor marks one that hides or offers something rather than opening it.
	minor bool
}

func opens(of fact.Remark, says wording.Sentence) effect { return effect{of: of, says: says} }

func eases(of fact.Remark, says wording.Sentence) effect {
	return effect{of: of, says: says, minor: true}
}

// loopholes are those that one rule reports.
type loopholes []effect

func (l loopholes) find(code fact.Code) (effect, bool) {
	if i := slices.IndexFunc(l, func(each effect) bool { return each.of.Code == code }); i >= 0 {
		return l[i], true
	}
	return effect{}, false
}

// reportLoopholes reports each loophole of a list, a minor one as low.
func (p *Pass) reportLoopholes(list loopholes, severity finding.Severity) {
	for loophole := range fact.Of[fact.Loophole](p.Subject) {
		if known, isListed := list.find(loophole.Opens.Code); isListed {
			p.Report(loophole, lowIf(known.minor, severity), loophole.Setting, known.says.With(loophole.Opens.Values))
		}
	}
}

var allLoopholes = slices.Concat(
	autoTrust, guardsOff, bypassOffers, openFailures, openChannels, writablePolicies, writableHomes,
	sandboxHoles, exposedSecrets, plaintextStores, wideApprovals, escalations, relocatedSettings, metadataServices,
)

var autoTrust = loopholes{
	eases(hole.AnyServerStarts, "Any MCP server may start."),
	opens(hole.AutomaticTasksStart, "Tasks that run when a folder is opened start without asking, including any that a later commit adds."),
	opens(hole.DeclaredServersStart, "Every MCP server that the repository declares starts without approval."),
	opens(hole.EveryRepositoryTrusted, "Every folder is trusted, so any repository's settings, hooks and servers apply."),
	opens(hole.EveryWorkspaceTrusted, "Every folder is trusted, so its tasks, servers and settings apply as soon as it is opened."),
	opens(hole.ExtensionsManagedUnasked, "Extensions, which are code that runs outside the prompts, can be managed or given access unasked."),
	opens(hole.FolderAndServersTrustedUnasked, "The folder is trusted unasked, so its settings, hooks and servers apply."),
	opens(hole.FolderTrustedUnasked, "The folder is trusted unasked, so its hooks and settings apply."),
	opens(hole.ForeignBranchTrusted, "A pull request's branch is trusted, so its settings, hooks and servers take effect."),
	opens(hole.HooksRunUnreviewed, "Hooks run without review, a repository's included."),
	opens(hole.ProjectServersStart, "Every server in `.mcp.json` starts without approval, including any that a later commit adds."),
	eases(hole.RepositoryAddsKnownMarketplace, "Trusting the folder adds `{1}` as a source of plugins."),
	opens(hole.RepositoryAddsMarketplace, "Trusting the folder adds `{1}` as a source of plugins."),
	eases(hole.RepositoryEnablesOfficialPlugin, "The repository enables the plugin `{1}`, whose hooks and servers run outside the sandbox."),
	opens(hole.RepositoryEnablesPlugin, "The repository enables the plugin `{1}`, whose hooks and servers run outside the sandbox."),
	opens(hole.RepositoryInstallsPlugin, "The repository installs the plugin `{1}`, with its hooks and servers."),
	opens(hole.ServerToolsUnconfirmed, "Every tool of the MCP server `{1}` runs without confirmation."),
	opens(hole.ServersApprovedByName, "The repository approves its own MCP servers by name, whatever command a later commit gives them."),
	opens(hole.SteeredByAnyone, "Whoever reaches the agent's listener can steer it, with no token."),
	eases(hole.SteeredFromAfar, "Another device that is signed in as the user can steer the session."),
	opens(hole.TrustByVariable, "With `{1}`, the folder's own hooks, servers or settings load without the trust prompt."),
	opens(hole.TrustedParentFolder, "`{1}` is a trusted folder, and so is what lies below it."),
	opens(hole.TrustsAllBelow, "`{1}` is trusted as a whole, so a repository cloned below it can bring its own settings, hooks and servers."),
	opens(hole.UnlistedChannel, "A channel that no allowlist names can push messages into the session."),
}

var guardsOff = loopholes{
	opens(hole.BuiltInAskListDropped, "The built-in list of commands that always ask, such as `rm` and `curl`, is dropped."),
	opens(hole.BuiltInRulesReplaced, "This list replaces the built-in rules of auto mode."),
	opens(hole.CommandRulesSkipped, "The user's and the project's rules are not loaded, so commands that they forbid can run."),
	opens(hole.JobSecretsUnscrubbed, "The job's secrets are no longer kept from the commands that the agent runs."),
	eases(hole.ProjectGuardsSkipped, "This run skips rules or hooks with which the project's settings refuse actions."),
	opens(hole.ProjectSandboxSkipped, "This run skips the project's settings, so its commands run without the sandbox that they turn on."),
	eases(hole.SettingsSkipped, "The rules and hooks of every settings file are skipped, guards included."),
	opens(hole.UserHooksOff, "The repository switches off the user's own hooks, guards included."),
	opens(hole.UserHooksOffByName, "The repository switches off hooks by name, the user's own included."),
	eases(hole.UserPoliciesReplaced, "`policyPaths` replaces `~/.gemini/policies`, so the user's own rules no longer apply."),
	eases(hole.UserSettingsSkipped, "The user's own settings are not loaded, protections included."),
	eases(hole.ViolationsUnreported, "Some attempts to leave the sandbox are blocked without being reported."),
}

var bypassOffers = loopholes{
	eases(hole.BypassDiscarded, "The settings ask for approvals to be off. {1} takes `yolo` only as a flag, and discards it here."),
	eases(hole.BypassDuringSession, "Approvals can be switched off during the session."),
	opens(hole.BypassInEditor, "Approvals can be switched off during a session."),
	eases(hole.BypassWithoutWarning, "A session with approvals off starts without a warning."),
	eases(hole.FullAccessPermitted, "Users and trusted projects may still switch the sandbox off."),
	eases(hole.NeverAsks, "Codex never asks. It refuses what its sandbox forbids, so this matters only if the sandbox is switched off."),
	opens(hole.ShellInQuietMode, "The repository gives a shell to the `{1}` mode, which users expect to run no commands."),
}

var openFailures = loopholes{
	opens(hole.AllowlistOnlyWarns, "A request that the allowlist refuses is only logged, and still goes out."),
	opens(hole.HookFailsOpen, "If this {1} hook crashes or times out, the action goes ahead."),
	opens(hole.HookSwallowsErrors, "This {1} hook lets the action go ahead on any error, so input that breaks the check gets past it."),
	opens(hole.HostsOnlyReported, "A host that is not listed is only logged, and still reached."),
	opens(hole.LandlockOptional, "Where Landlock is unavailable, the sandbox starts without its file rules."),
	eases(hole.LandlockOptionalByDefault, "Where Landlock is unavailable, the sandbox starts without its file rules."),
	opens(hole.LoggedRuleBroken, "A request for `{1}` broke a rule that only logs, and went ahead."),
	opens(hole.MiddlewareFailsOpen, "When the middleware `{1}` fails, requests pass unchecked."),
	opens(hole.MountFlagsOptional, "Where a mount cannot be made read-only, the sandbox starts with it writable."),
	opens(hole.RuleOnlyAudits, "A request to `{1}` that breaks `{2}` is only logged, and still goes out."),
	opens(hole.SandboxOptional, "Where the sandbox cannot start, commands run without it."),
}

var openChannels = loopholes{
	opens(hole.AnyURLFetched, "Any URL is fetched unasked, so the agent can send data out in one."),
	eases(hole.EditingModeFetches, "The mode that approves edits also fetches any URL unasked, so the agent can send data out in one."),
	eases(hole.LiveWebSearch, "Web search fetches live pages, past the sandbox's network rules."),
	eases(hole.PagesDriveServer, "Pages of `{1}` may call the agent's server, and so run commands."),
	opens(hole.PortOpenToAll, "Port {1} is open to every host, so the agent can tunnel past the allow list."),
}

var writablePolicies = loopholes{
	opens(hole.EditsOwnApprovals, "The agent edits `{1}` without asking, and so can approve its own commands."),
	opens(hole.WritableAgentSettings, "`{1}` is writable, so a sandboxed command can leave settings or hooks that run outside the sandbox."),
	opens(hole.WritableSandboxSettings, "Sandboxed commands can rewrite the settings that confine them."),
	eases(hole.WritableSnapshot, "The agent can change the snapshot that later runs start from."),
}

// writableHomes are milder: an agent cannot log in without writing to its home, and its next start is confined as this one is.
var writableHomes = loopholes{
	opens(hole.WritableNextStart, "`{1}` is writable, so the agent can change the rules and hooks of its next start."),
}

var sandboxHoles = loopholes{
	opens(hole.AppleEventsAllowed, "Sandboxed commands can start and script macOS applications, which run unconfined."),
	opens(hole.ApplicationsOpened, "Sandboxed commands can have macOS open an application or a script, which runs unconfined."),
	opens(hole.EveryMachService, "Sandboxed commands can call every macOS service, the keychain and the launcher among them."),
	eases(hole.FewExtraSystemCalls, "The seccomp profile allows `{1...}`, which opens more of the kernel than an engine's own does."),
	opens(hole.FilesUnconfined, "Sandboxed commands can read and write every file that the user can."),
	opens(hole.GitConfigWritable, "Sandboxed commands can edit `.git/config`, and so choose programs that git later runs outside the sandbox."),
	opens(hole.LanguageServersUnsandboxed, "Language servers run outside the sandbox."),
	opens(hole.NewRepositoriesWritable, "Sandboxed commands can create a repository with hooks, which git later runs unconfined."),
	eases(hole.OwnTokenPasses, "A request without the stand-in for `{1}` still passes, so the agent can use a token of its own."),
	opens(hole.RetryWithNetwork, "The agent may ask to retry a blocked command with the network open."),
	eases(hole.ReverseDNSMatch, "Without `-n`, Squid matches an address by its reverse DNS name, which the owner of the address chooses."),
	opens(hole.ServersUnsandboxed, "MCP servers run outside the sandbox."),
	opens(hole.SharedProc, "Sandboxed commands share the outer `/proc`, so they can look into other processes."),
	eases(hole.SignedInThroughProxy, "Sandboxed `{1}` commands act as the user, through a proxy that keeps the token from them."),
	eases(hole.TerminalShared, "The sandbox keeps the caller's terminal, so where the kernel allows `TIOCSTI` the agent can type commands into the shell outside."),
	opens(hole.TrustServiceReachable, "Sandboxed commands can reach the macOS trust service, which can carry data past the proxy."),
	opens(hole.UninspectedCredential, "A credential goes to this endpoint in requests that nothing inspects, so the agent can use it for any operation."),
	opens(hole.UserNamespacesAllowed, "Sandboxed commands can create user namespaces, which opens more of the kernel to them."),
	opens(hole.WideSeccompProfile, "The seccomp profile allows `{1...}`, which opens more of the kernel than an engine's own does."),
}

var exposedSecrets = loopholes{
	eases(hole.CheckoutTokenKept, "A CI job's checkout left its token here, so an agent in the job can use it until the job ends."),
	opens(hole.GitCredentialsInSandbox, "Sandboxed commands receive the user's git credentials."),
	opens(hole.GitHubTokenInSandbox, "Sandboxed commands receive the user's GitHub token."),
	opens(hole.TokenLentByProxy, "`{1}` is exported for the sandbox, whose proxy can add it to the agent's requests, so the agent may act with all that it allows."),
	opens(hole.UsersBrowserDriven, "The agent drives the user's running browser, with every login in it."),
}

var plaintextStores = loopholes{
	opens(hole.LoginInPlainFile, "The login is kept in a plain file rather than the keychain."),
}

var wideApprovals = loopholes{
	opens(hole.ChainedCommandsApproved, "`{1}` is matched against the whole command line, so it also approves whatever is chained to it."),
	eases(hole.EditsAnywhere, "A rule for edits that names no path also approves them outside the checkout."),
}

var escalations = loopholes{
	opens(hole.FileCapabilities, "`/{1}` runs with `{2...}`, whoever starts it."),
	opens(hole.MadeSetuid, "`{1}` is made setuid, so whoever runs it gets its owner's rights."),
	opens(hole.PowerfulGroup, "The user is in the `{1}` group, whose members can {2}."),
	opens(hole.SetgidProgram, "`/{1}` is setgid, so a flaw or a feature in it lets the agent act as root's group."),
	opens(hole.SetuidProgram, "`/{1}` is setuid, so a flaw or a feature in it lets the agent act as {2}."),
	eases(hole.SudoKept, "The `read-only` strategy keeps sudo, so the agent can read the API key from the proxy's memory."),
}

var relocatedSettings = loopholes{
	opens(hole.CodexHomeInCheckout, "Codex's home is in the checkout, so the repository's files count as the user's own settings."),
	opens(hole.RepositoryChoosesShell, "Every command runs through `{1}`, which the repository chooses, whatever the rules approve."),
}

var metadataServices = loopholes{
	opens(hole.CloudRoleInReach, "The metadata service hands the guest's cloud credentials to any process, so the agent can use them and copy them out."),
}
