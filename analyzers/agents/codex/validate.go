package codex

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

var (
	shapes = agentconfig.Shapes{
		agentconfig.Boolean: `sandbox_workspace_write.network_access sandbox_workspace_write.exclude_slash_tmp
			sandbox_workspace_write.exclude_tmpdir_env_var shell_environment_policy.ignore_default_excludes`,
		agentconfig.String:  "sandbox_mode default_permissions shell_environment_policy.inherit",
		agentconfig.Strings: "sandbox_workspace_write.writable_roots shell_environment_policy.exclude shell_environment_policy.include_only",
		agentconfig.Mapping: "sandbox_workspace_write shell_environment_policy mcp_servers",
	}
	choices = []struct {
		key    agentconfig.Key
		values string
	}{
		{keyMode, "read-only workspace-write danger-full-access"},
		{keyApproval, "on-request never untrusted on-failure"},
		{"shell_environment_policy.inherit", "all core none"},
	}
	protective = agentconfig.Keys(`sandbox_mode approval_policy default_permissions web_search features.network_proxy
		sandbox_workspace_write.network_access sandbox_workspace_write.exclude_slash_tmp sandbox_workspace_write.exclude_tmpdir_env_var
		shell_environment_policy.inherit shell_environment_policy.ignore_default_excludes shell_environment_policy.exclude
		shell_environment_policy.include_only shell_environment_policy.filters`)
	// topLevel are keys that a table header above them swallows unnoticed.
	topLevel = []agentconfig.Key{keyMode, keyApproval, keyProfile}
)

// validate reports what Codex refuses or overlooks, and whether it loads the settings.
func (c config) validate() (accepted bool) {
	refusals := c.Subject.Collect(func() {
		for _, mismatch := range shapes.Check(c.root) {
			c.Subject.Add(mismatch.Problem(flaw.WrongTypeForCodex))
		}
		for _, choice := range choices {
			value, known := c.get(choice.key), strings.Fields(choice.values)
			if strings.Contains(value.Text(), "$") {
				c.Unknown(value.Origin(), flaw.ValueChosenLater.With(string(choice.key)))
			} else if value.Is(doc.String) && !slices.Contains(known, value.Text()) {
				c.Rejected(value.Origin().WithFix(remedy.UseOneOf.With(known...)), flaw.UnknownCodexValue.With(value.Text(), string(choice.key)))
			}
		}
	})
	c.NearMisses(c.root, protective)
	c.reportMisplaced()
	return len(refusals) == 0
}

func (c config) reportMisplaced() {
	if network := c.get("network_access"); network.Present() {
		c.Ineffective(network.Origin().WithFix(remedy.MoveBelow.With("[sandbox_workspace_write]")),
			flaw.NetworkAccessAtTop).Moot = !network.False()
	}
	for _, table := range c.root.Members() {
		if table.Key == "profiles" {
			continue
		}
		table.Walk(func(node *doc.Node) {
			if node != table && node.Is(doc.String) && slices.Contains(topLevel, agentconfig.Key(node.Key)) {
				weakens := strings.HasSuffix(node.Text(), fullAccess) || node.Text() == neverAsk
				c.Ineffective(node.Origin().WithFix(remedy.MoveAboveTables),
					flaw.KeyBelowTable.With(node.Key, table.Key)).Moot = weakens
			}
		})
	}
}
