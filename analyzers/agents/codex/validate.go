package codex

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig/form"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

const title = "Codex"

var (
	protective = agentconfig.Keys(`sandbox_mode approval_policy approvals_reviewer default_permissions web_search features.network_proxy
		sandbox_workspace_write.network_access sandbox_workspace_write.exclude_slash_tmp sandbox_workspace_write.exclude_tmpdir_env_var
		shell_environment_policy.inherit shell_environment_policy.ignore_default_excludes shell_environment_policy.exclude
		shell_environment_policy.include_only shell_environment_policy.filters`)
	// topLevel are keys that a table header above them swallows.
	topLevel = []agentconfig.Key{keyMode, keyApproval, keyProfile}
)

// userKeys are dropped from a project's settings before those are checked.
const userKeys = `apps_mcp_product_sku chatgpt_base_url experimental_realtime_webrtc_call_base_url experimental_realtime_ws_base_url
	model_provider model_providers notify openai_base_url otel profile profiles responses_api_metadata`

// validate reports what Codex refuses or overlooks, and whether every release loads the settings.
func (c config) validate() (accepted bool) {
	misfits := slices.DeleteFunc(configForm().Check(c.root), func(misfit form.Misfit) bool {
		top, _, _ := strings.Cut(misfit.Key, ".")
		return c.Subject.Scope.FromRepository() && has.Field(userKeys, top)
	})
	c.refuse(misfits)
	if policy := c.get(keyApproval); policy.Text() == untrusted {
		c.During(since(untrustedRetired), func() {
			c.Rejected(policy.Origin().WithFix(remedy.UseApprovalPolicy.With(onRequest)), flaw.UnknownCodexValue.With(untrusted, string(keyApproval)))
		})
	}
	c.NearMisses(c.root, protective)
	c.reportMisplaced(misfits)
	return len(misfits) == 0
}

func (c config) refuse(misfits []form.Misfit) {
	for _, misfit := range misfits {
		problem, text := misfit.Refusal(title), misfit.Found.Text()
		switch isText := misfit.Found.Is(doc.String); {
		case isText && (strings.Contains(text, "$") || strings.Contains(text, "{{")) && misfit.Fault == form.WrongValue:
			c.Unknown(misfit.Found.Origin(), flaw.ValueChosenLater.With(misfit.Key))
			continue
		case isText && misfit.Fault == form.WrongValue:
			problem.Reason = flaw.UnknownCodexValue.With(agentconfig.ShortName(text), misfit.Key)
		case misfit.Fault == form.WrongType:
			problem.Reason = flaw.WrongTypeForCodex.With(misfit.Key, misfit.Wants, string(misfit.Found.Kind))
		}
		if strings.Contains(misfit.Key, ".") && isTopLevel(misfit.Found) && !strings.HasPrefix(misfit.Key, "profiles.") {
			problem.Fix = remedy.MoveAboveTables
		}
		c.Subject.Add(problem)
	}
}

func isTopLevel(node *doc.Node) bool {
	return node.Is(doc.String) && slices.Contains(topLevel, agentconfig.Key(node.Key))
}

// reportMisplaced reports the keys that Codex passes over where they stand. Those that it refuses are reported already.
func (c config) reportMisplaced(misfits []form.Misfit) {
	if network := c.get("network_access"); network.Present() {
		c.Ineffective(network.Origin().WithFix(remedy.MoveBelow.With("[sandbox_workspace_write]")),
			flaw.NetworkAccessAtTop).Moot = !network.False()
	}
	refused := map[*doc.Node]bool{}
	for _, misfit := range misfits {
		refused[misfit.Found] = true
	}
	for _, table := range c.root.Members() {
		if has.Field(requirementKeys, table.Key) {
			c.Ineffective(table.Origin().WithFix(remedy.MoveTo.With(requirementsFile)), flaw.MisplacedRequirements)
		}
		if table.Key == "profiles" {
			continue
		}
		table.Walk(func(node *doc.Node) {
			if node != table && isTopLevel(node) && !refused[node] {
				weakens := strings.HasSuffix(node.Text(), fullAccess) || node.Text() == neverAsk
				c.Ineffective(node.Origin().WithFix(remedy.MoveAboveTables),
					flaw.KeyBelowTable.With(node.Key, table.Key)).Moot = weakens
			}
		})
	}
}
