package opencode

import (
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var askFirst = remedy.SetAndAllowCommands.With(`"permission": {"bash": "ask"}`)

var actions = map[string]fact.Effect{"allow": fact.Allow, "ask": fact.Ask, "deny": fact.Deny}

// readApprovals reads the file's own permissions. Without a rule that covers it, a command is allowed.
func readApprovals(layer agentconfig.Layer, root *doc.Node) {
	origin := fact.DefaultedAt(layer.OriginOf(root, "permission.bash").At).WithFix(askFirst)
	layer.Guard(fact.Approvals, false, origin)
	if shell := root.Get("tools", "bash"); shell.False() {
		layer.Guard(fact.Approvals, true, shell.Origin())
		layer.Subject.Add(&fact.ToolPath{Origin: shell.Origin(), Tool: fact.ToolShell, Enforcer: fact.ByDisabling})
	}
	readPermissions(layer, root.Get("permission"))
}

// A rule is one action for a tool and a pattern, either of which may be "*".
type rule struct {
	tool, pattern string
	effect        fact.Effect
	node          *doc.Node
}

// rulesOf lists the rules in the order written.
func rulesOf(permission *doc.Node) []rule {
	var rules []rule
	add := func(tool, pattern string, node *doc.Node) {
		if effect, known := actions[node.Text()]; known {
			rules = append(rules, rule{tool: tool, pattern: pattern, effect: effect, node: node})
		}
	}
	add("*", "*", permission)
	for _, tool := range permission.Members() {
		add(tool.Key, "*", tool)
		for _, pattern := range tool.Members() {
			add(tool.Key, pattern.Key, pattern)
		}
	}
	return rules
}

// readPermissions states a permission block, in which the last rule that matches wins.
func readPermissions(layer agentconfig.Layer, permission *doc.Node) {
	rules := rulesOf(permission)
	lastCatchAll := map[string]int{}
	for i, each := range rules {
		if each.pattern == "*" {
			lastCatchAll[each.tool] = i + 1
		}
	}
	for i, each := range rules {
		winner := max(lastCatchAll[each.tool], lastCatchAll["*"]) - 1
		switch {
		case winner <= i:
			each.state(layer)
		case each.effect != fact.Allow && rules[winner].effect != fact.Deny && rules[winner].effect != each.effect:
			origin := each.node.Origin().WithFix(remedy.MoveCatchAllUp)
			origin.Via = []fact.Related{{Position: rules[winner].node.Position(), Label: "the rule that wins"}}
			layer.Ineffective(origin, flaw.OverriddenByCatchAll.With(each.node.Key))
		}
	}
	if last := max(lastCatchAll["bash"], lastCatchAll["*"]) - 1; last >= 0 {
		stateApprovals(layer, rules[last], permission.Get("bash"))
	}
}

// stateApprovals states what becomes of a command that no narrower rule matches.
func stateApprovals(layer agentconfig.Layer, last rule, shell *doc.Node) {
	origin := last.node.Origin().WithFix(askFirst)
	if last.effect == fact.Allow && last.tool == "bash" && len(shell.Members()) > 1 {
		// Other patterns still ask or deny.
		layer.Grants().Command(fact.Allow, fact.AnyCommand(), "*", origin.WithFix(remedy.MakeCatchAllAsk))
		origin = fact.DefaultedAt(origin.At).WithFix(askFirst)
	}
	layer.Guard(fact.Approvals, last.effect != fact.Allow, origin)
}

func (r rule) state(layer agentconfig.Layer) {
	origin := r.node.Origin()
	switch {
	case r.tool == "bash" && r.pattern != "*":
		layer.Grants().Command(r.effect, agentconfig.GlobPattern(r.pattern), r.pattern, origin)
	case r.tool == "external_directory" && r.pattern == "*":
		layer.Guard(fact.ConfinedWrites, r.effect != fact.Allow, origin.WithFix(remedy.AskAndAllowDirectories))
	case r.tool == "external_directory":
		layer.Grants().Glob(r.pattern, origin, r.effect, fact.Write)
	case r.tool == "read" && r.pattern != "*":
		layer.Grants().Glob(r.pattern, origin, r.effect, fact.Read)
	case r.tool == "edit" && r.pattern != "*":
		layer.Grants().Glob(r.pattern, origin, r.effect, fact.Write)
	case r.tool == "webfetch" && r.pattern == "*" && r.effect == fact.Deny:
		layer.Subject.Add(&fact.ToolPath{Origin: origin, Tool: fact.ToolWeb, Enforcer: fact.ByDisabling})
	case r.tool == "webfetch" && r.pattern == "*" && r.effect == fact.Allow:
		// It only repeats the default.
		layer.Grants().Host("*", fact.DefaultedAt(origin.At).WithFix(remedy.MakeToolAsk.With("webfetch")), fact.Allow, agentconfig.Fetches())
	}
}
