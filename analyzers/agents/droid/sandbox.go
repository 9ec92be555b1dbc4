package droid

import (
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/srt"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var (
	turnOn   = remedy.Set.With(`"sandbox": {"enabled": true}`)
	openings = []agentconfig.Switch{
		{Key: "network.allowAllUnixSockets", Weak: "true", Guard: fact.FilteredSockets},
		{Key: "network.allowLocalBinding", Weak: "true", Guard: fact.NoLoopback},
	}
)

// readSandbox takes the lists only beside `enabled`, as Droid does when another level's settings turn the sandbox on.
func readSandbox(layer agentconfig.Layer, root *doc.Node) {
	block := root.Get("sandbox")
	layer.Switches(root, agentconfig.Switch{Key: "sandbox.enabled", Weak: "false", Guard: fact.AgentSandbox, Fix: turnOn})
	if !block.Get("enabled").True() {
		layer.Defaults().NoSandbox(layer.Subject.At, turnOn)
		// A local file adds to the one beside it.
		if layer.Subject.Scope == fact.ScopeLocal {
			readLists(layer, block)
		} else {
			layer.Ignored("the sandbox is not enabled", func() { readLists(layer, block) })
		}
		return
	}
	enabled := agentconfig.Implied(block.Get("enabled").Origin())
	layer.Guard(fact.EgressDenied, true, enabled)
	layer.Guard(fact.ConfinedWrites, true, enabled)
	layer.Covers(enabled, fact.ToolFiles, fact.ToolHooks, fact.ToolWeb)
	if block.Get("mode").Text() == "whole-process" {
		layer.Covers(enabled, fact.ToolMCP)
	}
	readLists(layer, block)
	layer.Subject.Add(srt.CredentialGuard(block, layer.Subject))
}

func readLists(layer agentconfig.Layer, block *doc.Node) {
	layer.Switches(block, openings...)
	layer.Grants().Hosts(block.Get("network", "allowedDomains"), fact.Allow, agentconfig.HostSyntax{})
	for _, socket := range block.Get("network", "allowUnixSockets").Items() {
		layer.Subject.Add(&fact.Socket{Origin: socket.Origin().WithFix(remedy.RemoveEntryOf.With("allowUnixSockets")), Path: layer.Path(socket.Text())})
	}
	files := block.Get("filesystem")
	layer.Grants().Opens(files.Get("allowWrite"), fact.Write)
	layer.Grants().Opens(files.Get("allowRead"), fact.Read)
	for _, denied := range files.Get("denyRead").Items() {
		layer.Grants().Glob(denied.Text(), denied.Origin(), fact.Deny, fact.Read)
	}
	for _, denied := range files.Get("denyWrite").Items() {
		layer.Grants().Glob(denied.Text(), denied.Origin(), fact.Deny, fact.Write)
	}
}
