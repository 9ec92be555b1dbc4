package opencode_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
)

// usualSlips are what people write, from other agents' settings or another major version.
var usualSlips = []conform.Slip{
	`permissions={}`, `agent.a.permissions={}`, `agents.a.permissions=[]`, `permission="ask"`, `permission="Ask"`, `permission.webfetch={"*":"ask"}`,
	`permission.deny=["bash"]`, `mcpServers={}`, `mcp.a.command="a b"`, `mcp.a.type="stdio"`, `mcp.a.args=["b"]`, `mcp.b.type="http"`, `mcp.a.disabled=true`,
	`mcp.d={"command":"a","enabled":true}`, `mcp.servers={"d":{"type":"local","command":["a"]}}`, `mcp.timeout={"startup":1}`, `skills=["a"]`, `theme=1`,
	`model={"providerID":"a","model":"b"}`, `agent.a.tools=["bash"]`, `agent.a.color="red"`, `plugins=["a"]`, `lsp=true`, `formatter=false`,
}

func TestAcceptance(t *testing.T) {
	whole, random := conform.ReadSample(t, "whole"), rand.New(rand.NewPCG(1, 2))
	slips := append(slices.DeleteFunc(whole.Slips(), func(conform.Slip) bool { return random.IntN(5) < 3 }), usualSlips...)
	outcomes := conform.Ask(t, "acceptance", slips, func(slips []conform.Slip) []string {
		var machines []conform.Files
		for _, slip := range slips {
			machines = append(machines, install(whole.With(`instructions.0="canary"`, `username="canary"`, slip)))
		}
		return serve(t, "load", machines, nil)
	})
	var comparisons []conform.Comparison[bool]
	for i, slip := range slips {
		comparisons = append(comparisons, conform.Comparison[bool]{Question: string(slip), Theirs: outcomes[i] == "kept", Ours: !install(whole.With(slip)).IsRejected()})
	}
	conform.Agree(t, "acceptance", comparisons)
}
