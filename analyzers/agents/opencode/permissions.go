package opencode

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

var askFirst = remedy.SetAndAllowCommands.With(`"permission": {"bash": "ask"}`)

const outside = "external_directory"

// readPermissions states some rules, and reports whether a command that only a catch-all matches is then stopped.
// wasStopped is that answer for what lies under them.
func readPermissions(layer agentconfig.Layer, rules []rule, wasStopped bool) bool {
	tools := []string{"bash", outside, "read", "edit", "webfetch"}
	for _, each := range rules {
		tools = append(tools, each.tool)
	}
	for _, tool := range slices.Compact(slices.Sorted(slices.Values(tools))) {
		if len(rules) == 0 || !layer.Ctx.Afford(rules[0].node.At, passSteps(rules)*(1+len(tool)/bytesPerStep)) {
			break
		}
		readTool(layer, tool, slices.DeleteFunc(slices.Clone(rules), func(each rule) bool { return !each.isFor(tool) }))
	}
	last := catchAll(rules, "bash")
	if last == nil {
		return wasStopped
	}
	origin := last.node.Origin().WithFix(askFirst)
	isOneOfSeveral := slices.ContainsFunc(rules, func(each rule) bool { return each.tool == "bash" && each.node != last.node })
	switch {
	case last.effect != fact.Allow:
	case last.isSwitch() && !wasStopped:
		origin.State = fact.Defaulted // it only repeats what holds
	case last.isSwitch():
		origin.Fix = remedy.RemoveFrom.With(last.tool, "tools")
	case last.tool == "bash" && isOneOfSeveral:
		// Other patterns still ask or deny.
		layer.Grants().Command(fact.Allow, fact.AnyCommand(), "*", origin.WithFix(remedy.MakeCatchAllAsk))
		origin.State = fact.Defaulted
	}
	layer.Guard(fact.Approvals, last.effect != fact.Allow, origin)
	return last.effect != fact.Allow
}

const bytesPerStep = 32

// passSteps is what one look at each rule costs.
func passSteps(rules []rule) (steps int) {
	for _, each := range rules {
		steps += 1 + (len(each.tool)+len(each.pattern))/bytesPerStep
	}
	return steps
}

// readTool states those of a tool's rules that no later one undoes.
func readTool(layer agentconfig.Layer, tool string, rules []rule) {
	for i, each := range rules {
		if !layer.Ctx.Afford(each.node.At, passSteps(rules[i:])) {
			return
		}
		var winner *rule
		origin := each.node.Origin()
		for j, later := range rules[i+1:] {
			if later.covers(each) {
				winner = &rules[i+1+j]
			} else if each.effect != fact.Allow && later.effect == fact.Allow && later.mayOverlap(each) {
				origin.Condition = "no later rule allows it"
			}
		}
		switch {
		case winner != nil:
			each.reportLoss(layer, tool, *winner)
		case each.pattern == "*":
			each.stateCatchAll(layer, tool, i == len(rules)-1)
		case tool == "bash":
			layer.Grants().Command(each.effect, agentconfig.GlobPattern(each.pattern), each.pattern, origin)
		case tool == outside || tool == "read" || tool == "edit":
			each.statePath(layer, tool, origin)
		}
	}
}

func (r rule) reportLoss(layer agentconfig.Layer, tool string, winner rule) {
	// A rule for several tools is meant to have exceptions.
	if r.tool != tool || r.effect == fact.Allow || winner.effect == fact.Deny || winner.effect == r.effect || r.isSwitch() && winner.isSwitch() {
		return
	}
	origin, reason := r.node.Origin().WithFix(remedy.MoveCatchAllUp), flaw.OverriddenByCatchAll.With(r.node.Key)
	if winner.pattern != "*" {
		origin.Fix, reason = remedy.MoveBelow.With(winner.pattern), flaw.OverriddenByLaterRule.With(r.node.Key, winner.pattern)
	} else if r.isSwitch() {
		origin.Fix = remedy.AddUnder.With(`"`+tool+`": "deny"`, "permission")
	}
	origin.Via = []fact.Related{{Position: winner.node.Position(), Label: "the rule that wins"}}
	layer.Ineffective(origin, reason)
}

func (r rule) stateCatchAll(layer agentconfig.Layer, tool string, isLast bool) {
	origin := r.node.Origin()
	switch isRemoved := r.effect == fact.Deny && isLast; {
	case tool == outside && r.tool != outside:
		layer.Guard(fact.ConfinedWrites, r.effect != fact.Allow, origin.WithFix(remedy.AddAfter.With(`"`+outside+`": "ask"`, r.tool)))
	case tool == outside:
		layer.Guard(fact.ConfinedWrites, r.effect != fact.Allow, origin.WithFix(remedy.AskAndAllowDirectories))
	case tool == "bash" && isRemoved:
		layer.Subject.Add(&fact.ToolPath{Origin: origin, Tool: fact.ToolShell, Enforcer: fact.ByDisabling})
	case tool == "edit" && isRemoved:
		layer.Subject.Add(&fact.NoEdits{Origin: origin})
	case tool == "webfetch" && isRemoved:
		layer.Subject.Add(&fact.ToolPath{Origin: origin, Tool: fact.ToolWeb, Enforcer: fact.ByDisabling})
	case tool == "webfetch" && r.tool == tool && r.effect == fact.Allow && !r.isSwitch():
		// It only repeats the default.
		layer.Grants().Host("*", fact.DefaultedAt(origin.At).WithFix(remedy.MakeToolAsk.With("webfetch")), fact.Allow, agentconfig.Fetches())
	}
}

// statePath states a rule about files. `read` and `edit` see a path from the top of the checkout, and
// `external_directory` sees a directory with "/*" after it. In both "*" matches slashes too.
func (r rule) statePath(layer agentconfig.Layer, tool string, origin fact.Origin) {
	glob, reason, fix := r.pattern, flaw.AbsoluteFileRule.With(tool, r.pattern), remedy.MoveToOutside
	isDead := has.AnyPrefix(glob, "/", "~", "$HOME")
	if tool == outside {
		isDead, reason, fix = !strings.HasSuffix(glob, "*"), flaw.DirectoryRuleWithoutStar.With(glob), remedy.EndWithStar
	}
	switch {
	case isDead && r.effect != fact.Allow && r.tool == tool:
		// Unless it is allowed too, a path outside the checkout still asks.
		layer.Ineffective(r.node.Origin().WithFix(fix), reason).Moot = r.effect == fact.Ask
		return
	case isDead:
		origin.Inert = "the pattern matches no path"
	case tool != outside && r.effect != fact.Allow && strings.HasPrefix(glob, "**/"):
		glob = "*/" + glob
	case tool != outside && r.effect != fact.Allow && strings.HasPrefix(glob, "*"):
		glob = "**/" + glob
	}
	if tool == "read" || tool == outside && r.effect != fact.Allow {
		layer.Grants().Glob(glob, origin, r.effect, fact.Read)
	}
	if tool != "read" {
		layer.Grants().Glob(glob, origin, r.effect, fact.Write)
	}
}
