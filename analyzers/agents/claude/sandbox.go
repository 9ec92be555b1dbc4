package claude

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/srt"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

const (
	keySandbox agentconfig.Key = "sandbox.enabled"
	keyRetry   agentconfig.Key = "sandbox.allowUnsandboxedCommands"
	keyCovers  agentconfig.Key = "sandbox.network.covers"
	keyPreset  agentconfig.Key = "sandbox.credentials.preset"

	// coversAll turns the sandbox on, on macOS alone.
	coversAll = "everything"
)

var (
	sandboxSwitch = agentconfig.Switch{
		Key: keySandbox, Weak: "false", Guard: fact.AgentSandbox, Fix: remedy.Set.With(`"sandbox": {"enabled": true}`),
	}
	retrySwitch = agentconfig.Switch{
		Key: keyRetry, Weak: "true", Guard: fact.NoUnsandboxedRetry, Fix: remedy.SetUnder.With(`"allowUnsandboxedCommands": false`, "sandbox"),
	}
	failureSwitch = agentconfig.Switch{
		Key: "sandbox.failIfUnavailable", Weak: "false", Fix: remedy.SetUnder.With(`"failIfUnavailable": true`, "sandbox"),
		Opens: hole.SandboxOptional,
	}
	limitsSwitch       = agentconfig.Switch{Key: "sandbox.limits", Weak: "network", Opens: hole.FilesUnconfined}
	repositoriesSwitch = agentconfig.Switch{Key: "sandbox.allowNewRepositories", Weak: "true", Opens: hole.NewRepositoriesWritable}
)

func (k stack) readSandbox(file *settings) {
	block := file.get("sandbox")
	k.switches(file, sandboxSwitch)
	file.Inert(k.whySandboxIsOff(), func() {
		k.switches(file, retrySwitch, failureSwitch, limitsSwitch, repositoriesSwitch)
		k.with(file, "sandbox.excludedCommands", func(commands *doc.Node) { readExcluded(file, commands) })
		ignored := func(key agentconfig.Key) string { return k.ignored(file, "sandbox."+key) }
		shared := srt.Sandbox{Layer: file.Layer, Block: block, Base: file.base(), WhyIgnored: ignored}
		shared.Read()
		k.readSandboxLists(file, shared)
	})
	if enabled, _ := k.decide(keySandbox); enabled == nil && k.whySandboxIsOff() != "" && hasAny(file.root, sandboxProtective) {
		file.Ineffective(block.Origin().WithFix(remedy.AddUnder.With(`"enabled": true`, "sandbox")),
			flaw.SandboxNeverEnabled)
	}
}

// whySandboxIsOff is empty where other settings, out of sight, may well turn it on.
func (k stack) whySandboxIsOff() string {
	covers, _ := k.decide(keyCovers)
	if enabled, _ := k.decide(keySandbox); enabled.True() || enabled == nil && (!k.complete || k.isEnabledBelow || covers.Text() == coversAll) {
		return ""
	}
	return "the sandbox is not enabled"
}

func readExcluded(file *settings, commands *doc.Node) {
	for _, item := range commands.OneOrMany() {
		if parsed, ok := parseRule("Bash(" + item.Text() + ")"); ok && strings.TrimSpace(item.Text()) != "" {
			file.Subject.Add(&fact.CommandRule{
				Origin: item.Origin().WithFix(remedy.SandboxExcludedCommand.With("excludedCommands")),
				Effect: fact.Unsandboxed, Pattern: agentconfig.GlobPattern(cmp.Or(parsed.specifier, "*")), Written: item.Text(),
			})
		}
	}
}

// stateDefaults says what follows from the keys that no file of the stack has.
func (k stack) stateDefaults() {
	enabled, enabler := k.decide(keySandbox)
	home := k.own[0]
	if slices.Contains(k.own, enabler) {
		home = enabler
	}
	stated := home.Subject.Collect(func() {
		if enabled.True() {
			k.stateSandboxDefaults(home, enabler)
		}
		if !k.complete {
			return
		}
		if !enabled.True() {
			off := home.OriginOf(home.root, keySandbox)
			off.State = fact.Defaulted
			home.Set(sandboxSwitch, "false", off)
			origin := fact.DefaultedAt(home.OriginOf(home.root, keySandbox).At).WithFix(remedy.TurnSandboxOnWithHosts.With("sandbox.network.allowedDomains"))
			home.Guard(fact.EgressDenied, false, origin)
		}
		if !slices.ContainsFunc(k.all, func(file *settings) bool { return file.Subject.Lacks(fact.Approvals) }) {
			home.Guard(fact.Approvals, true, fact.DefaultedAt(home.OriginOf(home.root, keyMode).At))
		}
	})
	home.voidIfRejected(stated)
}

func (k stack) stateSandboxDefaults(home, enabler *settings) {
	implied := fact.Origin{At: enabler.get(keySandbox).Position(), State: fact.Implied}
	k.stateCredentials(home, enabler.get("sandbox"), implied)
	home.Subject.Add(k.egressGuard(implied))
	if home != enabler {
		return // the fleet's own stack states the rest
	}
	if k.confinesFiles() {
		home.Guard(fact.ConfinedWrites, true, implied)
	}
	for _, absent := range []struct {
		agentconfig.Switch
		value string
	}{
		{retrySwitch, "true"},
		{failureSwitch, "false"},
		{agentconfig.Switch{Key: "sandbox.network.allowAllUnixSockets", Guard: fact.FilteredSockets}, "false"},
		{agentconfig.Switch{Key: "sandbox.network.allowLocalBinding", Guard: fact.NoLoopback}, "false"},
	} {
		if value, _ := k.decide(absent.Key); value == nil {
			home.Set(absent.Switch, absent.value, home.OriginOf(home.root, absent.Key))
		}
	}
}

func (k stack) confinesFiles() bool {
	limits, _ := k.decide(limitsSwitch.Key)
	return !k.isOn("sandbox.filesystem.disabled") && limits.Text() != limitsSwitch.Weak
}

// stateCredentials says whether sandboxed commands can read the SSH and cloud keys.
func (k stack) stateCredentials(home *settings, block *doc.Node, implied fact.Origin) {
	subjects := make([]*fact.Subject, len(k.all))
	for i, file := range k.all {
		subjects[i] = file.Subject
	}
	byRules := srt.CredentialGuard(block, subjects...)
	preset, _ := k.decide(keyPreset)
	switch {
	case k.isOn("permissions.blockReadsOutsideWorkingDirectories"):
		home.Guard(fact.HiddenCredentials, true, implied)
	case byRules.On || !k.confinesFiles() || slices.ContainsFunc(k.all, liftsPreset):
		home.Subject.Add(byRules)
	case preset.Text() == "none":
		home.Guard(fact.HiddenCredentials, false, preset.Origin().WithFix(remedy.Remove.With("credentials.preset")))
	default:
		home.During(before(hidesCredentials), func() { home.Subject.Add(byRules) })
		home.During(since(hidesCredentials), func() { home.Guard(fact.HiddenCredentials, true, implied) })
	}
}

// liftsPreset reports settings that open a store again, or that ask for the scrubbing under which Linux has no preset.
func liftsPreset(file *settings) bool {
	return !file.scope().FromRepository() && (isAffirmed(file.root.Get("env", scrubVariable)) ||
		slices.ContainsFunc(file.get("sandbox.filesystem.allowRead").Texts(), func(path string) bool { return has.Any(path, "/.ssh", "/.aws") }))
}

// egressGuard says whether a sandboxed command needs approval to reach an unlisted host.
func (k stack) egressGuard(implied fact.Origin) *fact.Safeguard {
	mode, _ := k.decide(keyMode)
	strict := k.isOn("sandbox.network.strictAllowlist") || k.isOn("sandbox.network.allowManagedDomainsOnly")
	if mode.Text() != modeBypass || strict || k.disables(modeBypass) {
		return &fact.Safeguard{Origin: implied, Name: fact.EgressDenied, On: true}
	}
	if stated, _ := k.decide("sandbox.network.strictAllowlist"); stated.False() {
		implied.At = stated.Position()
	}
	return &fact.Safeguard{
		Origin: implied.WithFix(remedy.SetUnder.With(`"strictAllowlist": true`, "sandbox.network")), Name: fact.EgressDenied,
		Detail: "`bypassPermissions`, which lets unlisted hosts through",
	}
}
