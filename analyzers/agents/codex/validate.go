package codex

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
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
	const consequence = "Codex refuses the settings"
	refusals := c.Subject.Collect(func() {
		for _, mismatch := range shapes.Check(c.root) {
			c.Subject.Add(mismatch.Problem(consequence))
		}
		for _, choice := range choices {
			value, known := c.get(choice.key), strings.Fields(choice.values)
			if strings.Contains(value.Text(), "$") {
				c.Unknown(value.Origin(), "`%s` is chosen at run time.", choice.key)
			} else if value.Is(doc.String) && !slices.Contains(known, value.Text()) {
				c.Subject.Add(&fact.Problem{
					Origin: value.Origin().WithFix("Use one of `" + strings.Join(known, "`, `") + "`."), Kind: fact.Rejected,
					Reason: fmt.Sprintf("`%s` is not a value of `%s`, so %s.", value.Text(), choice.key, consequence),
				})
			}
		}
	})
	c.NearMisses(c.root, protective)
	c.reportMisplaced()
	return len(refusals) == 0
}

func (c config) reportMisplaced() {
	if network := c.get("network_access"); network.Present() {
		c.Ineffective(network.Origin().WithFix("Move it below `[sandbox_workspace_write]`."),
			"`network_access` does nothing at the top of the file.").Minor = !network.False()
	}
	for _, table := range c.root.Members() {
		if table.Key == "profiles" {
			continue
		}
		table.Walk(func(node *doc.Node) {
			if node != table && node.Is(doc.String) && slices.Contains(topLevel, agentconfig.Key(node.Key)) {
				weakens := strings.HasSuffix(node.Text(), fullAccess) || node.Text() == neverAsk
				c.Ineffective(node.Origin().WithFix("Move it above the first table header."),
					"`%s` stands below a table header, so it belongs to `%s` and does nothing.", node.Key, table.Key).Minor = weakens
			}
		})
	}
}
