package gemini

import (
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// conditionOf says when a rule applies, unless that is in every ordinary session.
func conditionOf(written *doc.Node, effect fact.Effect) string {
	switch modes, interactive := written.Get("modes").Texts(), written.Get("interactive"); {
	case len(modes) > 0 && !slices.Contains(modes, "default"):
		return "the approval mode is `" + agentconfig.ShortName(strings.Join(modes, "` or `")) + "`"
	case written.Get("subagent") != nil:
		return "the subagent `" + agentconfig.ShortName(written.Get("subagent").Text()) + "` calls the tool"
	case written.Get("toolAnnotations") != nil:
		return "the tool has these annotations"
	case interactive.False():
		return unattended
	case interactive.True() && effect == fact.Deny:
		return "someone attends the session"
	}
	return ""
}

func (r *ranking) readRule(layer agentconfig.Layer, written *doc.Node, tier priority) {
	effect, isKnown := decisions[written.Get("decision").Text()]
	if !isKnown {
		return
	}
	number, _ := strconv.ParseFloat(written.Get("priority").Text(), 64)
	ranked := rule{layer: layer, effect: effect, priority: tier + priority(number), decision: written.Get("decision")}
	if condition := conditionOf(written, effect); condition != "" {
		ranked.isLoose = true
		layer.When(condition, func() { r.readCalls(ranked, written) })
	} else {
		r.readCalls(ranked, written)
	}
}

func (r *ranking) readCalls(ranked rule, written *doc.Node) {
	origin, tools := fact.StatedAt(written.OriginOf("toolName").At), written.Get("toolName").Texts()
	if written.Get("toolName") == nil {
		tools = []string{"*"}
	}
	prefix, expression, arguments := written.Get("commandPrefix"), written.Get("commandRegex"), written.Get("argsPattern")
	onCommands := prefix.Is(doc.List) || prefix.Text()+expression.Text() != ""
	onShell := written.Get("mcpName") == nil && (slices.Contains(tools, shellTool) || slices.Contains(tools, "*"))
	switch {
	case written.Get("mcpName") != nil:
		ranked.isLoose = ranked.isLoose || arguments != nil
		for _, tool := range tools {
			r.server(ranked, written.Get("mcpName").Text(), tool, origin)
		}
	case onCommands && !onShell:
		fix := remedy.Set.With("toolName = " + strconv.Quote(shellTool))
		ranked.layer.Ineffective(origin.WithFix(fix), flaw.CommandOfOtherTool).Moot = ranked.effect == fact.Allow
	case prefix.Is(doc.List) || prefix.Text() != "":
		for _, each := range prefix.OneOrMany() {
			if each.Text() != "" {
				r.commands(ranked, each.Text(), each.Text(), each.Origin())
			}
		}
	case onCommands:
		r.readExpression(ranked, expression)
	case arguments.Text() == "":
		for _, tool := range written.Get("toolName").OneOrMany() {
			reportCall(ranked.layer, tool, ranked.effect)
		}
		for _, tool := range tools {
			r.tool(ranked, tool, origin)
		}
	case !reportDropped(ranked, arguments) && ranked.effect == fact.Allow && onShell:
		ranked.calls, ranked.isLoose = fact.CommandPattern{shellTool, "*"}, true
		r.add(ranked, arguments.Position(), func() { ranked.layer.Unknown(arguments.Origin(), flaw.UnknownArgsPattern) })
	}
}

// readExpression reads a `commandRegex`, which is matched from the start of the command, inside the JSON of the call.
func (r *ranking) readExpression(ranked rule, expression *doc.Node) {
	layer, text, isMoot := ranked.layer, expression.Text(), ranked.effect == fact.Allow
	// An anchor spoils only its own alternative, so an approval with several may still match.
	isSpoilt := !isMoot || !strings.Contains(text, "|")
	switch {
	case reportDropped(ranked, expression):
	case isSpoilt && strings.HasPrefix(text, "^"):
		layer.Ineffective(expression.Origin().WithFix(remedy.RemoveCaret), flaw.AnchoredCommandRegex).Moot = isMoot
	case isSpoilt && strings.HasSuffix(text, "$") && !strings.HasSuffix(text, `\$`):
		layer.Ineffective(expression.Origin().WithFix(remedy.WriteInstead.With(`"`, "$")), flaw.EndAnchoredCommandRegex).Moot = isMoot
	default:
		if whole, isWhole := strings.CutSuffix(text, `"`); isWhole && !strings.HasSuffix(whole, `\`) {
			text = whole + "$"
		}
		stated := layer.Subject.Collect(func() {
			layer.Grants().Expression(ranked.effect, "^(?:"+text+")", expression.Text(), expression.Origin())
		})
		for _, each := range stated {
			ranked.calls, ranked.facts = fact.CommandPattern{shellTool, "*"}, []fact.Fact{each}
			if command, isRule := each.(*fact.CommandRule); isRule {
				ranked.calls = slices.Concat(ranked.calls[:1], command.Pattern)
			}
			ranked.at, ranked.isLoose = expression.Position(), true
			r.rules = append(r.rules, ranked)
		}
	}
}

const maxExpression = 2048

// reportDropped reports an expression that is no RE2, or that the program fears may be slow.
func reportDropped(ranked rule, expression *doc.Node) bool {
	text := expression.Text()
	if len(text) <= maxExpression && !repeatsRepeat(text) {
		if !ranked.layer.Ctx.Afford(expression.At, maxExpression) {
			return true
		}
		if _, err := syntax.Parse(text, syntax.Perl); err == nil {
			return false
		}
	}
	ranked.layer.Ineffective(expression.Origin().WithFix(remedy.SimplifyExpression), flaw.DroppedExpression).Moot = ranked.effect == fact.Allow
	return true
}

// repeatsRepeat reports whether a repeat stands in a group, and a repeated group ends after it. Like the program, it minds no escapes.
func repeatsRepeat(text string) bool {
	inGroup, hasRepeat := false, false
	for i, c := range text {
		switch isRepeat := strings.ContainsRune("*+?{", c); {
		case isRepeat && hasRepeat && text[i-1] == ')':
			return true
		case isRepeat:
			hasRepeat = hasRepeat || inGroup
		case c == '(' || c == ')':
			inGroup = c == '('
		}
	}
	return false
}
