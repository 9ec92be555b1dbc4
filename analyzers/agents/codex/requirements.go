package codex

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/srt"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

const (
	requirementsFile = "/etc/codex/requirements.toml"
	requirementKeys  = `allowed_sandbox_modes allowed_approval_policies allowed_approvals_reviewers allowed_permission_profiles
		allowed_web_search_modes allow_managed_hooks_only`
)

// limitOf names the requirement that stands for a setting, which itself is ignored among the requirements.
var limitOf = map[string]string{
	"sandbox_mode": "allowed_sandbox_modes", "approval_policy": "allowed_approval_policies",
	"approvals_reviewer": "allowed_approvals_reviewers", "web_search": "allowed_web_search_modes",
}

// requirements are the administrator's limits. An absent key sets none.
type requirements struct{ config }

func readRequirements(layer agentconfig.Layer, root *doc.Node) {
	if len(root.Members()) == 0 {
		return
	}
	if layer.Subject.Scope != fact.ScopeManaged && strings.EqualFold(path.Base(path.Dir(root.At.Path)), ".codex") {
		layer.Ineffective(root.Children[0].Origin().WithFix(remedy.InstallFileAs.With(requirementsFile)),
			flaw.MisplacedRequirements)
		return
	}
	layer.Subject.Scope = fact.ScopeManaged
	r := requirements{config{Layer: layer, root: root}}
	r.NearMisses(root, agentconfig.Keys(requirementKeys))
	for _, member := range root.Members() {
		if limit := limitOf[member.Key]; limit != "" {
			r.Ineffective(member.Origin().WithFix(remedy.MoveTo.With("/etc/codex/managed_config.toml")), flaw.KeyReadElsewhere.With(member.Key, limit))
		}
	}
	misfits := requirementsForm().Check(root)
	// Only these two together give Codex a profile to fall back on.
	if allowed := r.get("allowed_permission_profiles"); allowed.Is(doc.Map) && r.get(keyProfile) == nil &&
		slices.ContainsFunc(confining, func(name string) bool { return !allowed.Get(name).True() }) {
		misfits = append(misfits, form.Misfit{Fault: form.MissingKey, Key: string(keyProfile), Wants: "an allowed profile", Found: allowed})
	}
	if r.refuse(misfits); len(misfits) == 0 {
		r.read()
	} else {
		r.Weaknesses(r.read)
	}
}

func (r requirements) read() {
	keepsSandbox := r.readSandboxLimits()
	r.readApprovalLimits(keepsSandbox)
	if network := r.get("experimental_network"); network.Get("enabled").True() {
		// The proxy filters only sandboxed commands.
		if keepsSandbox {
			r.Guard(fact.EgressDenied, true, network.OriginOf("enabled"))
		}
		readProxy(r.Layer, network)
		r.Grants().Hosts(network.Get("denied_domains"), fact.Deny, agentconfig.HostSyntax{})
	}
	for profile := range r.tables(r.get("permissions")) {
		read := func() {
			r.readFiles(profile)
			if !r.get("experimental_network.enabled").True() {
				r.readNetwork(profile.Get("network", "enabled"), profile.Get("network"))
			}
		}
		if r.allowsOnly(profile.Key) {
			read()
		} else {
			r.When(fmt.Sprintf("a session uses the permission profile `%s`", agentconfig.ShortName(profile.Key)), read)
		}
	}
	var rules []commandRule
	for _, rule := range r.get("rules.prefix_rules").Items() {
		var pattern pattern
		for _, element := range rule.Get("pattern").Items() {
			pattern = append(pattern, cmp.Or(element.Get("token"), element.Get("any_of")).Texts())
		}
		if effect := decisions[strings.TrimSuffix(rule.Get("decision").Text(), "-user")]; effect == fact.Ask || effect == fact.Deny {
			rules = append(rules, commandRule{pattern: pattern, effect: effect, origin: rule.Origin()})
		}
	}
	stateRules(r.Layer, rules)
	r.Files().SkipServerLists(r.get("mcp_servers"))
	r.readUserKeys()
	readHooks(r.Layer, r.get("hooks"))
}

// allowsOnly reports whether every session must use one profile.
func (r requirements) allowsOnly(profile string) bool {
	allowed := r.get("allowed_permission_profiles")
	return allowed.Get(profile).True() && !slices.ContainsFunc(allowed.Members(), func(other *doc.Node) bool { return other.True() && other.Key != profile })
}

// readSandboxLimits reports whether the sandbox must stay on. Any one of three limits sees to that.
func (r requirements) readSandboxLimits() bool {
	var keeper *doc.Node
	modes := []*doc.Node{r.get("allowed_sandbox_modes")}
	for _, hosts := range r.get("remote_sandbox_config").Items() {
		modes = append(modes, hosts.Get("allowed_sandbox_modes"))
	}
	offers := slices.DeleteFunc(slices.Clone(modes), func(list *doc.Node) bool { return !slices.Contains(list.Texts(), fullAccess) })
	if len(offers) == 0 {
		keeper = modes[0]
	}
	if profiles := r.get("allowed_permission_profiles"); profiles.Get(fullProfile).True() {
		offers = append(offers, profiles.Get(fullProfile))
	} else {
		keeper = cmp.Or(keeper, profiles)
	}
	hidden := r.get("permissions.filesystem.deny_read")
	for _, item := range hidden.Items() {
		r.Grants().Path(r.Path(item.Text()), item.Origin(), fact.Deny, fact.Read)
		keeper = cmp.Or(keeper, hidden)
	}
	if keeper == nil {
		for _, offer := range offers {
			r.Loophole(offer.Key, offer.Origin().WithFix(remedy.RemoveFromList.With(fullAccess)), hole.FullAccessPermitted)
		}
		return false
	}
	r.Guard(fact.AgentSandbox, true, keeper.Origin())
	if hidden.Present() && srt.HidesCredentials(r.Subject) {
		r.Guard(fact.HiddenCredentials, true, agentconfig.Implied(hidden.Origin()))
	}
	return true
}

// readApprovalLimits credits no policy but `untrusted` by itself, since the others ask only at the sandbox's edge.
func (r requirements) readApprovalLimits(keepsSandbox bool) {
	policies := r.get("allowed_approval_policies")
	if keepsSandbox || len(policies.Items()) == 1 && policies.Items()[0].Text() == untrusted {
		r.Guard(fact.Approvals, true, cmp.Or(policies, r.root.Children[0]).Origin())
	}
	reviewers := r.get("allowed_approvals_reviewers")
	if people := slices.Contains(reviewers.Texts(), "user"); reviewers.Present() && (!people || len(reviewers.Items()) == 1) {
		r.Guard(fact.HumanApprovals, people, reviewers.Origin().WithFix(remedy.AddToList.With("user")))
	}
}
