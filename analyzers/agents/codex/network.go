package codex

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var networkSwitches = []agentconfig.Switch{
	{Key: "allow_local_binding", Weak: "true", Guard: fact.NoPrivateRanges},
	{Key: "dangerously_allow_all_unix_sockets", Weak: "true", Guard: fact.FilteredSockets},
}

// readNetwork states what sandboxed commands reach, given the setting that
// grants them the network and the tables that configure the proxy.
func (c config) readNetwork(grant *doc.Node, tables ...*doc.Node) {
	proxy := c.effective("features.network_proxy")
	filtered := proxy.True() || proxy.Get("enabled").True()
	if grant.Present() {
		fix := remedy.CloseOrProxyNetwork.With(grant.Key+" = false", "features.network_proxy", "domains")
		c.Guard(fact.EgressDenied, !grant.True() || filtered, grant.Origin().WithFix(fix))
	}
	idle := ""
	if !grant.True() {
		idle = "commands are not granted the network"
	} else if !filtered {
		idle = "`features.network_proxy` is off"
	}
	for _, table := range tables {
		c.Inert(idle, func() { readProxy(c.Layer, table) })
		if domains := table.Get("domains"); grant.True() && !filtered && len(domains.Members()) > 0 {
			c.Ineffective(domains.Origin().WithFix(remedy.TurnOnUnder.With("network_proxy", "[features]")),
				flaw.DomainsWithoutProxy)
		}
	}
}

func readProxy(layer agentconfig.Layer, table *doc.Node) {
	if !table.Is(doc.Map) {
		return
	}
	for _, domain := range table.Get("domains").Members() {
		if effect := fact.Effect(domain.Text()); effect == fact.Allow || effect == fact.Deny {
			layer.Grants().Host(domain.Key, domain.Origin(), effect, agentconfig.HostSyntax{})
		}
	}
	layer.Grants().Hosts(table.Get("allowed_domains"), fact.Allow, agentconfig.HostSyntax{})
	for _, socket := range table.Get("allow_unix_sockets").Items() {
		layer.Subject.Add(&fact.Socket{Origin: socket.Origin().WithFix(remedy.RemoveEntryOf.With("allow_unix_sockets")), Path: layer.Path(socket.Text())})
	}
	for _, socket := range table.Get("unix_sockets").Members() {
		if socket.Text() == "allow" {
			layer.Subject.Add(&fact.Socket{Origin: socket.Origin().WithFix(remedy.RemoveEntryOf.With("unix_sockets")), Path: layer.Path(socket.Key)})
		}
	}
	layer.Switches(table, networkSwitches...)
	if exposed := table.Get("dangerously_allow_non_loopback_proxy"); exposed.True() {
		port := "3128"
		if address := table.Get("proxy_url").Text(); strings.Count(address, ":") > 1 {
			port = address[strings.LastIndex(address, ":")+1:]
		}
		layer.Subject.Add(&fact.Listener{Origin: exposed.Origin().WithFix(remedy.Remove.With(exposed.Key)), Port: port})
	}
}
