package cursor

import (
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var (
	hosts      = agentconfig.HostSyntax{WildcardCoversApex: true, URLs: true, Ranges: true}
	protective = agentconfig.Keys("readBoundary disableTmpWrite networkPolicy.default networkPolicy.deny")
	switches   = []agentconfig.Switch{
		{Key: "readBoundary", Weak: "system", Default: "system", Guard: fact.HiddenCredentials, Fix: remedy.Set.With(`"readBoundary": "workspace"`)},
		{Key: "enableSharedBuildCache", Weak: "true", Guard: fact.PrivateCache},
		{Key: "networkPolicy.default", Weak: "allow", Default: "deny", Guard: fact.EgressDenied, Fix: remedy.SetAndListHosts.With(`"default": "deny"`, "allow")},
	}
)

func readSandbox(layer agentconfig.Layer, root *doc.Node) {
	layer.NearMisses(root, protective)
	if kind := root.Get("type"); kind.Text() == "insecure_none" {
		layer.Guard(fact.AgentSandbox, false, kind.Origin().WithFix(remedy.Set.With(`"type": "workspace_readwrite"`)))
		layer.Ignored("the sandbox is off", func() { readLimits(layer, root) })
		return
	}
	stated := layer.Subject.Collect(func() {
		layer.Guard(fact.AgentSandbox, true, layer.OriginOf(root, "type"))
		readLimits(layer, root)
	})
	// No file says whether the sandbox is in use, so its protections earn no credit.
	for _, each := range stated {
		if guard, isGuard := each.(*fact.Safeguard); isGuard && guard.On {
			guard.Condition = "the run mode chosen in the editor uses the sandbox"
		}
	}
}

func readLimits(layer agentconfig.Layer, root *doc.Node) {
	layer.Switches(root, switches...)
	unwritten := ""
	if root.Get("type").Text() == "workspace_readonly" {
		unwritten = "the sandbox is read-only"
	}
	layer.Inert(unwritten, func() { layer.Grants().Shares(root.Get("additionalReadwritePaths"), fact.Write) })
	layer.Grants().Shares(root.Get("additionalReadonlyPaths"), fact.Read)
	layer.Grants().Shares(root.Get("additionalReadPaths"), fact.Read)
	layer.Grants().Hosts(root.Get("networkPolicy", "allow"), fact.Allow, hosts)
	layer.Grants().Hosts(root.Get("networkPolicy", "deny"), fact.Deny, hosts)
}
