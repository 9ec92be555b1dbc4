package gemini

import (
	"cmp"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var turnSandboxOn = remedy.Set.With(`"tools": {"sandbox": true}`)

// readSandbox reads both sandboxes: the one around the whole program, and the newer one around single tools.
func readSandbox(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().NoSandbox(layer.OriginOf(root, "tools.sandbox").At, turnSandboxOn)
	whole, perTool := root.Get("tools", "sandbox"), root.Get("security", "toolSandboxing")
	enabled := cmp.Or(whole.Get("enabled"), whole)
	switch {
	case enabled.Text() != "" && !enabled.False() && enabled.Text() != "0":
		readWholeSandbox(layer, whole, enabled.Origin())
	case perTool.True():
		layer.Guard(fact.AgentSandbox, true, perTool.Origin())
		layer.Guard(fact.EgressDenied, true, fact.DefaultedAt(perTool.Position()))
	case enabled.Text() != "":
		layer.Guard(fact.AgentSandbox, false, enabled.Origin().WithFix(turnSandboxOn))
	}
	if network := root.Get("tools", "sandboxNetworkAccess"); network.True() {
		layer.Guard(fact.EgressDenied, false, network.Origin().WithFix(remedy.Remove.With("sandboxNetworkAccess")))
	}
	layer.Grants().Opens(root.Get("tools", "sandboxAllowedPaths"), fact.Write)
}

func readWholeSandbox(layer agentconfig.Layer, sandbox *doc.Node, enabled fact.Origin) {
	layer.Guard(fact.AgentSandbox, true, enabled)
	layer.Covers(enabled, fact.ToolFiles, fact.ToolHooks, fact.ToolMCP, fact.ToolWeb)
	layer.Guard(fact.EgressDenied, sandbox.Get("networkAccess").False(),
		sandbox.OriginOf("networkAccess").WithFix(remedy.WriteKeyAs.With("sandbox", `{"enabled": true, "networkAccess": false}`)))
	// A container is handed ~/.gemini and the gcloud login, and the default Seatbelt profile reads the disk.
	layer.Guard(fact.HiddenCredentials, false, fact.DefaultedAt(enabled.At).WithFix(remedy.RunWithoutCloudLogin))
	if image := sandbox.Get("image"); image.Text() != "" {
		layer.Subject.Add(&fact.Image{Origin: image.Origin(), Reference: image.Text()})
	}
	for _, allowed := range sandbox.Get("allowedPaths").Items() {
		origin := allowed.Origin().WithFix(remedy.RemoveEntryOf.With("allowedPaths"))
		layer.Subject.Add(&fact.Mount{Origin: origin, From: layer.Path(allowed.Text()), Target: allowed.Text(), Access: fact.Read})
	}
}
