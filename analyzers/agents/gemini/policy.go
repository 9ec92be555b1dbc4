package gemini

import (
	"io/fs"
	"path"
	"slices"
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
