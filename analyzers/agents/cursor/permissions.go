package cursor

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// readAllowlists reads what the editor runs without asking.
func readAllowlists(layer agentconfig.Layer, root *doc.Node) {
	for _, entry := range root.Get("terminalAllowlist").Items() {
		if strings.TrimSpace(entry.Text()) != "" {
			layer.Grants().Command(fact.Allow, agentconfig.ColonPattern(entry.Text()), entry.Text(), entry.Origin())
		}
	}
	for _, entry := range root.Get("mcpAllowlist").Items() {
		if server, tool, isWhole := strings.Cut(entry.Text(), ":"); isWhole {
			layer.Grants().Tool(fact.Allow, server, tool, entry.Origin().WithFix(remedy.NameEachToolAs.With("docs:search")))
		}
	}
	if hints := root.Get("autoRun", "allow_instructions"); len(hints.OneOrMany()) > 0 && layer.Subject.Scope.FromRepository() {
		origin := hints.Origin().WithFix(remedy.Remove.With("allow_instructions"))
		layer.Guard(fact.HumanApprovals, false, origin).Detail = "the repository's hints on what to allow"
	}
}

var cliSwitches = []agentconfig.Switch{
	{Key: "approvalMode", Weak: "unrestricted", Guard: fact.Approvals, Fix: remedy.Set.With(`"approvalMode": "allowlist"`)},
	{Key: "approvalMode", Weak: "auto-review", Guard: fact.HumanApprovals, Fix: remedy.Set.With(`"approvalMode": "allowlist"`)},
	{Key: "sandbox.mode", Weak: "disabled", Guard: fact.AgentSandbox, Fix: remedy.Set.With(`"mode": "enabled"`)},
	{Key: "sandbox.networkAccess", Weak: "allow_all enabled", Guard: fact.EgressDenied, OnlyWeak: true, Fix: remedy.Remove.With("networkAccess")},
}

func readCLI(layer agentconfig.Layer, root *doc.Node) {
	layer.Defaults().Asks()
	layer.NearMisses(root, agentconfig.Keys("permissions.deny"))
	for _, effect := range []fact.Effect{fact.Allow, fact.Deny} {
		for _, rule := range root.Get("permissions", string(effect)).Items() {
			readRule(layer, effect, rule)
		}
	}
	if !layer.Subject.Scope.FromRepository() {
		layer.Switches(root, cliSwitches...)
		return
	}
	const checkedVersion = "Cursor 3.23"
	layer.Ignored(checkedVersion+" takes only `permissions` from a project's `cli.json`", func() { layer.Switches(root, cliSwitches...) })
	for _, value := range []*doc.Node{root.Get("approvalMode"), root.Get("sandbox", "mode")} {
		if value.Text() == "allowlist" || value.Text() == "enabled" {
			layer.Ineffective(value.Origin().WithFix(remedy.MoveTo.With("~/.cursor/cli-config.json")), flaw.OnlyPermissionsFromProject.With(checkedVersion))
		}
	}
}

func readRule(layer agentconfig.Layer, effect fact.Effect, rule *doc.Node) {
	tool, specifier := agentconfig.CutCall(rule.Text())
	origin := rule.Origin()
	switch tool {
	case "Shell":
		layer.Grants().Command(effect, agentconfig.ColonPattern(specifier), rule.Text(), origin)
	case "Read":
		layer.Grants().Glob(specifier, origin, effect, fact.Read)
	case "Write":
		layer.Grants().Glob(specifier, origin, effect, fact.Write)
	case "WebFetch":
		layer.Grants().Host(cmp.Or(specifier, "*"), origin, effect, agentconfig.Fetches())
	case "Mcp":
		server, name, _ := strings.Cut(specifier, ":")
		layer.Grants().Tool(effect, server, name, origin)
	case "Bash", "Edit":
		own := map[string]string{"Bash": "Shell", "Edit": "Write"}[tool]
		layer.Ineffective(origin.WithFix(remedy.WriteAs.With(own+"("+specifier+")")),
			flaw.UnknownCursorTool.With(tool)).Moot = effect == fact.Allow
	}
}
