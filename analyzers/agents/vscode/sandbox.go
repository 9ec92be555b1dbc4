package vscode

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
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
	s.Inert(idle, s.readFileSystems)
	s.readNetwork(enabled, isOn)
}

func (s settings) readFileSystems() {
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

func (s settings) readNetwork(enabled *doc.Node, isOn bool) {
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
