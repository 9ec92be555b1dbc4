package vscode

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/srt"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var sandboxHoles = []agentconfig.Switch{
	{Key: keyRetry, Weak: "true", Default: "true", Guard: fact.NoUnsandboxedRetry, Fix: remedy.Set.With(`"` + string(keyRetry) + `": false`)},
	{
		Key: "chat.agent.sandbox.retryWithAllowNetworkRequests", Weak: "true",
		Opens: hole.RetryWithNetwork, Fix: remedy.SetItTo.With("false"),
	},
}

// sandboxOpenings count wherever the sandbox is turned on.
var sandboxOpenings = []agentconfig.Switch{
	{Key: "chat.agent.sandbox.network.allowLocalNetwork", Weak: "true", Guard: fact.NoPrivateRanges},
	{Key: "chat.agent.sandbox.fileSystem.allowDevToolAccess", Weak: "true", Guard: fact.PrivateCache, Fix: remedy.SetItTo.With("false")},
	{Key: "chat.agent.sandbox.mcpServers", Weak: "false", Opens: hole.ServersUnsandboxed},
	{Key: "chat.agent.sandbox.lspServers", Weak: "false", Opens: hole.LanguageServersUnsandboxed},
	{Key: "chat.agent.sandbox.credentials.authenticategit", Weak: "true", Opens: hole.SignedInThroughProxy.With("git"), Fix: remedy.SetItTo.With("false")},
	{Key: "chat.agent.sandbox.credentials.authenticategh", Weak: "true", Opens: hole.SignedInThroughProxy.With("gh"), Fix: remedy.SetItTo.With("false")},
}

func (s settings) readSandbox() {
	turnOn := remedy.Set.With(`"` + string(keySandbox) + `": "on"`)
	s.Defaults().NoSandbox(s.root.At, turnOn)
	var enabled *doc.Node
	for _, key := range sandboxKeys {
		enabled = cmp.Or(enabled, s.get(key))
	}
	isOn := enabled.True() || enabled.Text() == "allowNetwork"
	if isOn || enabled.False() {
		s.Guard(fact.AgentSandbox, isOn, enabled.Origin().WithFix(turnOn))
	}
	if isOn {
		s.Guard(fact.HiddenCredentials, true, fact.DefaultedAt(enabled.Position()))
		s.Switches(s.root, sandboxHoles...)
	}
	// The user's settings, out of sight, may turn the sandbox on.
	idle := ""
	if enabled.False() {
		idle = "the sandbox is off"
	}
	s.Inert(idle, func() {
		s.readFileSystems()
		s.Weaknesses(s.readOpenings)
	})
	if cmp.Or(s.get(keyOutbound), s.get(keyHosts), s.get(keyBlocked)) != nil {
		s.readNetwork(enabled, isOn)
	} else {
		s.readEarlierNetwork(enabled, isOn)
	}
}

func (s settings) readOpenings() {
	s.Switches(s.root, sandboxOpenings...)
	runtime := srt.Sandbox{Layer: s.Layer, Block: s.get(keyRuntime), Base: s.Project()}
	runtime.FlatKeys = false
	runtime.Read()
}

func (s settings) readFileSystems() {
	paths := s.get(keyPaths)
	s.Grants().Shares(paths.Get("readonlyPaths"), fact.Read)
	s.Grants().Shares(paths.Get("readwritePaths"), fact.Write)
	s.readDenied(keyPaths, paths.Get("deniedPaths"), fact.Read)
	s.readDenied(keyPaths, paths.Get("deniedPaths"), fact.Write)
	for _, key := range fileSystems {
		rules := s.get(key)
		s.Grants().Opens(rules.Get("allowRead"), fact.Read)
		s.Grants().Opens(rules.Get("allowWrite"), fact.Write)
		s.readDenied(key, rules.Get("denyRead"), fact.Read)
		s.readDenied(key, rules.Get("denyWrite"), fact.Write)
	}
}

func (s settings) readDenied(key agentconfig.Key, list *doc.Node, access fact.Access) {
	for _, item := range list.Items() {
		if strings.HasSuffix(string(key), ".linux") && strings.Contains(item.Text(), "*") {
			s.Ineffective(item.Origin().WithFix(remedy.ListFilesByName), flaw.PathWildcard.With(item.Text()))
		} else {
			s.Grants().Glob(item.Text(), item.Origin(), fact.Deny, access)
		}
	}
}

// readNetwork reads the keys under chat.agent.sandbox.network. Their lists narrow an open network, and only a user may set them.
func (s settings) readNetwork(enabled *doc.Node, isOn bool) {
	outbound := cmp.Or(s.get(keyOutbound), s.get(keyNetwork))
	allowed, denied := cmp.Or(s.get(keyHosts), s.get(keyAllowed)), cmp.Or(s.get(keyBlocked), s.get(keyDenied))
	isUsers := s.Subject.Kind == fact.KindAgent && !s.Subject.Scope.FromRepository()
	readLists := func() {
		s.Grants().Hosts(allowed, fact.Allow, agentconfig.HostSyntax{URLs: true})
		s.Grants().Hosts(denied, fact.Deny, agentconfig.HostSyntax{URLs: true})
	}
	if isUsers {
		readLists()
	} else {
		s.Inert("VS Code takes this key only from the user's settings", readLists)
	}
	for _, list := range []*doc.Node{allowed, denied} {
		if !isUsers && len(list.Items()) > 0 {
			s.Ineffective(list.Origin().WithFix(remedy.MoveToUserOrManaged), flaw.KeyOnlyFrom.With("VS Code", list.Key, "the user's settings"))
		}
	}
	origin := fact.DefaultedAt(enabled.Position())
	if outbound.Present() {
		origin = outbound.Origin()
	}
	if isListed := isUsers && len(allowed.Items()) > 0; isOn && isListed {
		s.Guard(fact.EgressDenied, true, allowed.Origin())
	} else if isOn {
		s.Guard(fact.EgressDenied, outbound.False(), origin.WithFix(remedy.Set.With(`"`+string(keyOutbound)+`": false`)))
	}
}

// readEarlierNetwork reads the keys from before those, whose lists bind only a network that is closed.
func (s settings) readEarlierNetwork(enabled *doc.Node, isOn bool) {
	closeIt := remedy.Set.With(`"` + string(keyNetwork) + `": false`)
	isolated := s.get(keyNetwork).False() && enabled.Text() != "allowNetwork"
	switch {
	case enabled.Text() == "allowNetwork":
		s.Guard(fact.EgressDenied, false, enabled.Origin().WithFix(remedy.SetItToWith.With(`"on"`, `"`+string(keyNetwork)+`": false`)))
	case isOn && s.get(keyNetwork).Present():
		s.Guard(fact.EgressDenied, isolated, s.get(keyNetwork).Origin().WithFix(closeIt))
	case isOn:
		s.Guard(fact.EgressDenied, false, fact.DefaultedAt(enabled.Position()).WithFix(closeIt))
	}
	allowed, denied, unbound := s.get(keyAllowed), s.get(keyDenied), ""
	if !isolated && !s.get(keyFilter).True() {
		unbound = "no network filter is on"
	}
	s.Inert(unbound, func() {
		s.Grants().Hosts(allowed, fact.Allow, agentconfig.HostSyntax{URLs: true})
		s.Grants().Hosts(denied, fact.Deny, agentconfig.HostSyntax{URLs: true})
	})
	for _, list := range []*doc.Node{allowed, denied} {
		if unbound != "" && len(list.Items()) > 0 {
			s.Ineffective(list.Origin().WithFix(closeIt), flaw.UnboundSetting.With(list.Key, string(keyNetwork), string(keyFilter)))
		}
	}
}
