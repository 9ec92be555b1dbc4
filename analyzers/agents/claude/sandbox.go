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
)

const (
	keySandbox agentconfig.Key = "sandbox.enabled"
	keyRetry   agentconfig.Key = "sandbox.allowUnsandboxedCommands"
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
)

func (k stack) readSandbox(file *settings) {
	block := file.get("sandbox")
	k.switches(file, sandboxSwitch)
	file.Inert(k.whySandboxIsOff(), func() {
		k.switches(file, retrySwitch, failureSwitch)
		k.with(file, "sandbox.excludedCommands", func(commands *doc.Node) { readExcluded(file, commands) })
		ignored := func(key agentconfig.Key) string { return k.ignored(file, "sandbox."+key) }
		srt.Sandbox{Layer: file.Layer, Block: block, Base: file.base(), WhyIgnored: ignored}.Read()
	})
	if enabled, _ := k.decide(keySandbox); k.complete && enabled == nil && hasAny(block, srt.Protective) {
		file.Ineffective(block.Origin().WithFix(remedy.AddUnder.With(`"enabled": true`, "sandbox")),
			flaw.SandboxNeverEnabled)
	}
}

// whySandboxIsOff is empty where other settings, out of sight, may well turn it on.
func (k stack) whySandboxIsOff() string {
	if enabled, _ := k.decide(keySandbox); enabled.True() || enabled == nil && !k.complete {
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
		if enabled == nil {
			home.Set(sandboxSwitch, "false", home.OriginOf(home.root, keySandbox))
		}
		if !enabled.True() {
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
	block := enabler.get("sandbox")
	implied := fact.Origin{At: enabler.get(keySandbox).Position(), State: fact.Implied}
	subjects := make([]*fact.Subject, len(k.all))
	for i, file := range k.all {
		subjects[i] = file.Subject
	}
	credentials := srt.CredentialGuard(block, subjects...)
	if k.isOn("permissions.blockReadsOutsideWorkingDirectories") {
		credentials = &fact.Safeguard{Origin: implied, Name: fact.HiddenCredentials, On: true}
	}
	home.Subject.Add(credentials, k.egressGuard(implied))
	if home != enabler {
		return // the fleet's own stack states the rest
	}
	if !k.isOn("sandbox.filesystem.disabled") {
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
