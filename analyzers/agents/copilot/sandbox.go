package copilot

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

func turnOff(key, parent string) *fact.Fix { return remedy.SetUnder.With(`"`+key+`": false`, parent) }

var (
	sandboxSwitch = agentconfig.Switch{Key: "sandbox.enabled", Weak: "false", Guard: fact.AgentSandbox, Fix: remedy.Set.With(`"sandbox": {"enabled": true}`)}
	sandboxHoles  = []agentconfig.Switch{
		{Key: "sandbox.allowBypass", Weak: "true", Default: "true", Guard: fact.NoUnsandboxedRetry, Fix: turnOff("allowBypass", "sandbox")},
		{Key: "sandbox.allowDevToolAccess", Weak: "true", Default: "true", Guard: fact.PrivateCache, Fix: turnOff("allowDevToolAccess", "sandbox")},
		{Key: "sandbox.sandboxMcpServers", Weak: "false", Opens: hole.ServersUnsandboxed, Fix: remedy.Remove.With("sandboxMcpServers")},
		{Key: "sandbox.sandboxLspServers", Weak: "false", Opens: hole.LanguageServersUnsandboxed, Fix: remedy.Remove.With("sandboxLspServers")},
	}
	localNetwork = agentconfig.Switch{
		Key: "sandbox.userPolicy.network.allowLocalNetwork", Weak: "true", Default: "true",
		Guard: fact.NoPrivateRanges, Fix: turnOff("allowLocalNetwork", "sandbox.userPolicy.network"),
	}
	// learningMode is the administrator's alone, and for Windows.
	learningMode = agentconfig.Switch{Key: "sandbox.learningMode", Weak: "allow", Opens: hole.FilesUnconfined}
)

func readSandbox(layer agentconfig.Layer, root *doc.Node) {
	whileSandboxed(layer, root, func() {
		readLimits(layer, root)
		files := root.Get("sandbox", "userPolicy", "filesystem")
		layer.Grants().Shares(files.Get("readwritePaths"), fact.Write)
		layer.Grants().Shares(files.Get("readonlyPaths"), fact.Read)
	})
}

// readSandboxFloor reads the administrator's sandbox, which can only tighten the user's. So it grants no path, and a weak value yields.
func readSandboxFloor(layer agentconfig.Layer, root *doc.Node) {
	for _, stated := range layer.Subject.Collect(func() {
		whileSandboxed(layer, root, func() {
			readLimits(layer, root)
			layer.Switches(root, learningMode)
		})
	}) {
		if guard, isGuard := stated.(*fact.Safeguard); isGuard && !guard.On && guard.State != fact.Defaulted {
			guard.Scope = ""
		}
	}
}

func whileSandboxed(layer agentconfig.Layer, root *doc.Node, read func()) {
	layer.Switches(root, sandboxSwitch)
	enabled := layer.Get(root, sandboxSwitch.Key)
	if !enabled.True() {
		layer.When("a flag or other settings turn the sandbox on", read)
		return
	}
	read()
	layer.Covers(enabled.Origin(), fact.ToolFiles, fact.ToolWeb)
	if !root.Get("sandbox", "sandboxMcpServers").False() {
		layer.Covers(enabled.Origin(), fact.ToolMCP)
	}
}

func readLimits(layer agentconfig.Layer, root *doc.Node) {
	layer.Switches(root, sandboxHoles...)
	readNetwork(layer, root)
	readCredentials(layer, root)
	policy := root.Get("sandbox", "userPolicy")
	for _, denied := range policy.Get("filesystem", "deniedPaths").Items() {
		layer.Grants().Glob(denied.Text(), denied.Origin(), fact.Deny, fact.Read)
		layer.Grants().Glob(denied.Text(), denied.Origin(), fact.Deny, fact.Write)
	}
	if keychain := cmp.Or(policy.Get("seatbelt"), policy.Get("experimental", "seatbelt")).Get("keychainAccess"); keychain.True() {
		layer.Subject.Add(&fact.PathRule{
			Origin: keychain.Origin().WithFix(remedy.Remove.With("keychainAccess")), Effect: fact.Allow, Access: fact.Read, Path: fact.Home + "/Library/Keychains", Shared: true,
		})
	}
	if old := root.Get("sandbox", "allowDevToolCaches"); old.False() {
		layer.Ineffective(old.Origin().WithFix(remedy.Rename.With("allowDevToolAccess").By(old.Renamed("allowDevToolAccess"))),
			flaw.MisspeltSetting.With(old.Key, "allowDevToolAccess"))
	}
}

func readNetwork(layer agentconfig.Layer, root *doc.Node) {
	network := root.Get("sandbox", "userPolicy", "network")
	if network.Get("allowLocalNetwork").Present() {
		layer.Switches(root, localNetwork)
	} else {
		layer.During(since(opensLocalNetwork), func() { layer.Switches(root, localNetwork) })
	}
	layer.Values().Endpoint(network.Get("proxy", "url"), fact.ForProxy)
	if password := network.Get("proxy", "password"); password.Present() {
		layer.Values().Secret(password)
	}
	allowed, blocked := network.Get("allowedHosts"), network.Get("blockedHosts")
	switch outbound := network.Get("allowOutbound"); {
	case outbound.False():
		layer.Guard(fact.EgressDenied, true, outbound.Origin())
	case slices.Contains(blocked.Texts(), "*"):
		layer.Guard(fact.EgressDenied, true, blocked.Origin())
	default:
		layer.Grants().Hosts(allowed, fact.Allow, agentconfig.HostSyntax{})
		origin := layer.OriginOf(root, "sandbox.userPolicy.network.allowedHosts").WithFix(remedy.FillHostList.With("allowedHosts"))
		layer.Guard(fact.EgressDenied, len(allowed.Items()) > 0, origin)
	}
	for _, host := range blocked.Items() {
		written := host.Text()
		// A blocked name takes those below it along.
		if isBareHost(written) && !strings.ContainsAny(written, "*:") && strings.Trim(written, "0123456789.") != "" {
			written = "**." + written
		}
		layer.Grants().Host(written, host.Origin(), fact.Deny, agentconfig.HostSyntax{})
	}
}

func readCredentials(layer agentconfig.Layer, root *doc.Node) {
	for _, tool := range []struct {
		name     string
		unmasked fact.Remark
	}{{"git", hole.GitCredentialsInSandbox}, {"gh", hole.GitHubTokenInSandbox}} {
		setting := `"auth": {"` + tool.name + `": false}`
		signsIn := agentconfig.Switch{
			Key: agentconfig.Key("sandbox.auth." + tool.name), Weak: "true", Default: "true", Opens: tool.unmasked, Fix: remedy.SetUnder.With(setting, "sandbox"),
		}
		layer.During(before(masksCredentials), func() { layer.Switches(root, signsIn) })
		signsIn.Opens = hole.SignedInThroughProxy.With(tool.name)
		layer.During(since(masksCredentials), func() { layer.Switches(root, signsIn) })
		if old := root.Get("sandbox", tool.name+"Auth"); old.False() {
			layer.Ineffective(old.Origin().WithFix(remedy.WriteAs.With(setting)), flaw.RetiredAuthKey.With(old.Key))
		}
	}
	for _, masked := range root.Get("sandbox", "credentials", "envVars").Members() {
		withhold(layer, masked.Key, masked.Origin())
	}
}

func withhold(layer agentconfig.Layer, name string, origin fact.Origin) {
	layer.Subject.Add(&fact.Variable{Origin: origin, Name: name, Supply: fact.Withheld})
}
