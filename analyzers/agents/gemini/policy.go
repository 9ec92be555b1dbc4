package gemini

import (
	"io/fs"
	"path"
	"regexp/syntax"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

const policyFormat fact.Format = "gemini-policy"

const (
	userPolicies = "~/.gemini/policies"
	unattended   = "nobody attends the session"
)

var (
	decisions = map[string]fact.Effect{"allow": fact.Allow, "ask_user": fact.Ask, "deny": fact.Deny}

	names      = form.Either(form.Filled, form.ListOf(form.Filled))
	prefixes   = form.Either(form.String, form.Strings)
	modes      = form.ListOf(form.OneOf("default autoEdit yolo plan"))
	policyForm = form.Object(form.Fields{
		"rule": form.ListOf(form.Object(form.Fields{
			"toolName!": names, "decision!": form.OneOf("allow deny ask_user"), "priority!": form.Whole(0, int(tierSize)-1),
			"mcpName subagent": form.Filled, "argsPattern commandRegex denyMessage deny_message": form.String,
			"commandPrefix": prefixes, "modes": modes, "toolAnnotations": form.Mapping,
			"interactive allowRedirection allow_redirection allowCommandSubstitution allow_command_substitution": form.Bool,
		})),
		"safety_checker": form.ListOf(form.Object(form.Fields{
			"toolName!": names, "checker!": form.Object(form.Fields{"type!": form.OneOf("in-process external"), "name!": form.String}),
			"mcpName": form.Filled, "argsPattern commandRegex": form.String, "commandPrefix": prefixes, "modes": modes, "priority": form.Number,
		})),
	})
)

func decisionOf(effect fact.Effect) string {
	if effect == fact.Ask {
		return "ask_user"
	}
	return string(effect)
}

func looksLikePolicy(text string) bool {
	return strings.Contains(text, "[[rule]]") && strings.Contains(text, "decision") && has.Any(text, "toolName", "mcpName")
}

func analyzePolicy(ctx *analyzers.Context, file *analyzers.File) {
	var rules ranking
	layer := product.Open(ctx, file)
	if layer.Subject.Scope.FromRepository() {
		var written []*doc.Node
		layer.Inert(checkedVersion+" does not load a repository's `.gemini/policies`", func() { written = rules.readFile(layer, file, userTier).Get("rule").Items() })
		if i := slices.IndexFunc(written, func(rule *doc.Node) bool { return rule.Get("decision").Text() == "deny" }); i >= 0 {
			layer.Ineffective(written[i].OriginOf("decision").WithFix(remedy.NameOrMovePolicyFile.With("policyPaths", userPolicies)),
				flaw.PoliciesNotLoaded.With(checkedVersion))
		}
		return
	}
	if !file.Sniffed && leadsDirectory(ctx, file) {
		rules.follow(layer, userTier, directory(file.Dir(), file.Start()))
	} else {
		rules.readFile(layer, file, userTier)
	}
	rules.settle()
}

// leadsDirectory reports whether a file is the first of several. That one reads the others, so that all their rules are ranked together.
func leadsDirectory(ctx *analyzers.Context, file *analyzers.File) bool {
	entries, _ := fs.ReadDir(ctx.Tree, file.Dir())
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return path.Ext(entry.Name()) != ".toml" })
	return len(entries) > 1 && entries[0].Name() == path.Base(file.Path)
}

// directory names a directory of the target as a setting would.
func directory(dir string, at fact.Position) []*doc.Node {
	return []*doc.Node{{Kind: doc.String, At: at, Value: string(fact.HostPath(dir, "."))}}
}

// follow reads the policy files and directories that settings or flags name.
func (r *ranking) follow(layer agentconfig.Layer, tier priority, places []*doc.Node) {
	policies := agentconfig.Follower{Layer: layer, Format: policyFormat, Extension: ".toml"}
	for _, place := range places {
		if isUsersOwn(layer, place) {
			continue
		}
		for _, file := range policies.Files(place.Text(), place.Origin()) {
			r.readFile(layer, file, tier)
		}
	}
}

func isUsersOwn(layer agentconfig.Layer, place *doc.Node) bool {
	return layer.Path(place.Text()) == layer.Path(userPolicies)
}

func (r *ranking) readFile(layer agentconfig.Layer, file *analyzers.File, tier priority) *doc.Node {
	root, _ := layer.Ctx.ParseSettings(layer.Subject, file, doc.TOML)
	if file.Name() == "sandbox.toml" {
		readSandboxPolicy(layer, root)
	}
	layer.NearMisses(root, agentconfig.Keys("rule"))
	inExtension := layer.Ctx.Exists(path.Join(file.Dir(), "..", manifestName))
	read := func(into *ranking) {
		for _, written := range root.Get("rule").Items() {
			if inExtension && (written.Get("decision").Text() == "allow" || slices.Contains(written.Get("modes").Texts(), "yolo")) {
				layer.Inert(checkedVersion+" takes no such rule from an extension", func() { new(ranking).readRule(layer, written, tier) })
			} else {
				into.readRule(layer, written, tier)
			}
		}
	}
	const dropped = title + " loads no rule of this file"
	misfits := policyForm.Check(root)
	isUnnamed := func(misfit form.Misfit) bool { return misfit.Fault == form.MissingKey && misfit.Key == "rule.toolName" }
	switch others := slices.DeleteFunc(slices.Clone(misfits), isUnnamed); {
	case len(misfits) == 0:
		read(r)
	case len(others) == 0:
		layer.During(since(toolNamed), func() { reportMisfit(layer, misfits[0]) })
		until(layer, toolNamed, dropped, func() { read(new(ranking)) })
	default:
		for _, misfit := range others {
			reportMisfit(layer, misfit)
		}
		layer.Ignored(dropped, func() { read(new(ranking)) })
	}
	return root
}

func reportMisfit(layer agentconfig.Layer, misfit form.Misfit) {
	misfit.Key = strings.TrimPrefix(misfit.Key, "rule.")
	problem := misfit.Refusal(title)
	switch {
	case misfit.Key == "decision":
		problem.Reason = flaw.InvalidRuleDecision
	case misfit.Fault == form.MissingKey:
		problem.Reason = flaw.PolicyLacksKey.With(misfit.Key)
	default:
		problem.Reason = flaw.PolicyValueRefused.With(misfit.Key, misfit.Wants)
	}
	layer.Subject.Add(problem)
}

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
