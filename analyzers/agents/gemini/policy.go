package gemini

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

const policyFormat fact.Format = "gemini-policy"

var decisions = map[string]fact.Effect{"allow": fact.Allow, "ask_user": fact.Ask, "deny": fact.Deny}

func looksLikePolicy(text string) bool {
	return strings.Contains(text, "[[rule]]") && strings.Contains(text, "decision") && has.Any(text, "toolName", "mcpName")
}

func readPolicyFile(layer agentconfig.Layer, root *doc.Node) {
	if !layer.Subject.Scope.FromRepository() {
		readPolicy(layer, root)
		return
	}
	layer.Inert(checkedVersion+" does not load a repository's `.gemini/policies`", func() { readPolicy(layer, root) })
	rules := root.Get("rule").Items()
	if i := slices.IndexFunc(rules, func(rule *doc.Node) bool { return rule.Get("decision").Text() == "deny" }); i >= 0 {
		layer.Ineffective(rules[i].OriginOf("decision").WithFix(remedy.NameOrMovePolicyFile.With("policyPaths", "~/.gemini/policies")),
			flaw.PoliciesNotLoaded.With(checkedVersion))
	}
}

// followPolicies reads the policy files and directories that settings or flags name.
func followPolicies(layer agentconfig.Layer, named ...*doc.Node) {
	policies := agentconfig.Follower{Layer: layer, Format: policyFormat, Extension: ".toml"}
	for _, place := range named {
		for _, file := range policies.Files(place.Text(), place.Origin()) {
			root, _ := layer.Ctx.ParseSettings(layer.Subject, file, doc.TOML)
			readPolicy(layer, root)
		}
	}
}

func priority(rule *doc.Node) int64 {
	number, _ := rule.Get("priority").Int()
	return number
}

func readPolicy(layer agentconfig.Layer, root *doc.Node) {
	// The highest priority wins, whatever it decides.
	widest := int64(-1)
	for _, rule := range root.Get("rule").Items() {
		if rule.Get("decision").Text() == "allow" && coversShell(rule) && narrowing(rule) == nil && rule.Get("modes") == nil {
			widest = max(widest, priority(rule))
		}
	}
	for _, rule := range root.Get("rule").Items() {
		effect, known := decisions[rule.Get("decision").Text()]
		switch modes := rule.Get("modes").Texts(); {
		case !known:
			layer.Rejected(fact.StatedAt(rule.OriginOf("decision").At), flaw.InvalidRuleDecision)
		case effect != fact.Allow && coversShell(rule) && priority(rule) < widest:
			layer.Ineffective(rule.OriginOf("decision").WithFix(remedy.RaisePriority.With(strconv.FormatInt(widest, 10))),
				flaw.OutrankedRule)
		case len(modes) > 0 && !slices.Contains(modes, "default"):
			layer.When("the approval mode is `"+agentconfig.ShortName(strings.Join(modes, "` or `"))+"`", func() { readPolicyRule(layer, rule, effect) })
		default:
			readPolicyRule(layer, rule, effect)
		}
	}
}

func narrowing(rule *doc.Node) *doc.Node {
	return cmp.Or(rule.Get("commandPrefix"), rule.Get("commandRegex"), rule.Get("argsPattern"), rule.Get("toolAnnotations"))
}

func coversShell(rule *doc.Node) bool {
	tools := rule.Get("toolName").Texts()
	return rule.Get("mcpName") == nil && (len(tools) == 0 || slices.Contains(tools, "*") || slices.ContainsFunc(tools, isShell))
}

func readPolicyRule(layer agentconfig.Layer, rule *doc.Node, effect fact.Effect) {
	origin := fact.StatedAt(rule.OriginOf("toolName").At)
	tools := rule.Get("toolName").Texts()
	if len(tools) == 0 {
		tools = []string{"*"}
	}
	switch expression := rule.Get("commandRegex"); {
	case rule.Get("mcpName") != nil:
		for _, tool := range tools {
			layer.Grants().Tool(effect, rule.Get("mcpName").Text(), tool, origin)
		}
	case rule.Get("commandPrefix") != nil:
		layer.Grants().Prefixes(rule.Get("commandPrefix"), effect)
	case strings.HasPrefix(expression.Text(), "^"):
		layer.Ineffective(expression.Origin().WithFix(remedy.RemoveCaret),
			flaw.AnchoredCommandRegex).Moot = effect == fact.Allow
	case expression != nil:
		layer.Grants().Expression(effect, "^(?:"+expression.Text()+")", expression.Text(), expression.Origin())
	case narrowing(rule) == nil:
		for _, tool := range tools {
			readToolRule(layer, effect, tool, origin)
		}
	case effect == fact.Allow && coversShell(rule) && rule.Get("argsPattern") != nil:
		layer.Unknown(rule.OriginOf("argsPattern"), flaw.UnknownArgsPattern)
	}
}
