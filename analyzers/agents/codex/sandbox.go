package codex

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

const (
	keyMode     agentconfig.Key = "sandbox_mode"
	keyApproval agentconfig.Key = "approval_policy"
	keyProfile  agentconfig.Key = "default_permissions"
	keyNetwork  agentconfig.Key = "sandbox_workspace_write.network_access"

	readOnly       = "read-only"
	workspaceWrite = "workspace-write"
	fullAccess     = "danger-full-access"
	neverAsk       = "never"
)

// chooser returns the key that decides the sandbox. A mode displaces a permission profile.
func (c config) chooser() agentconfig.Key {
	if c.effective(keyMode) == nil && c.effective(keyProfile) != nil {
		return keyProfile
	}
	return keyMode
}

func (c config) hasFullAccess() bool {
	return strings.TrimPrefix(c.effective(c.chooser()).Text(), ":") == fullAccess
}

func (c config) readSandbox() {
	chooser := c.chooser()
	chosen := c.origin(chooser)
	switch {
	case c.hasFullAccess():
		if chooser == keyMode {
			chosen.Fix = remedy.UseSandboxMode.With("workspace-write")
		} else {
			chosen.Fix = remedy.Set.With(`default_permissions = ":workspace"`)
		}
		c.Guard(fact.AgentSandbox, false, chosen)
		c.Guard(fact.EgressDenied, false, agentconfig.Implied(chosen))
	case !strings.Contains(c.get(chooser).Text(), "$"):
		c.Guard(fact.AgentSandbox, true, chosen)
		c.Guard(fact.ConfinedWrites, true, agentconfig.Implied(chosen))
		c.Covers(chosen, fact.ToolFiles)
		if chooser == keyMode {
			c.Guard(fact.HiddenCredentials, false, fact.DefaultedAt(chosen.At).WithFix(remedy.DenyCredentialsInProfile))
			c.Guard(fact.EgressDenied, true, fact.DefaultedAt(c.origin(keyNetwork).At))
		}
	}
	c.readWorkspaceWrite()
	c.readPermissionProfiles()
}

func (c config) readWorkspaceWrite() {
	idle := ""
	if mode := cmp.Or(c.effective(keyMode).Text(), workspaceWrite); c.chooser() == keyProfile || mode == readOnly || mode == fullAccess {
		idle = "the sandbox mode is not `workspace-write`"
	}
	c.Inert(idle, func() {
		for _, root := range c.get("sandbox_workspace_write.writable_roots").OneOrMany() {
			origin := root.Origin().WithFix(remedy.RemoveOrNarrowEntryOf.With("writable_roots"))
			c.Grants().Path(c.path(root.Text()), origin, fact.Allow, fact.Write)
		}
		// Full access has opened the network already.
		if c.chooser() == keyMode && !c.hasFullAccess() {
			c.readNetwork(c.get(keyNetwork), c.get("features.network_proxy"))
		}
	})
}

func (c config) readApprovals() {
	policy, origin := c.get(keyApproval).Text(), c.origin(keyApproval).WithFix(remedy.UseApprovalPolicy.With("on-request"))
	if policy == neverAsk && c.hasFullAccess() {
		c.Guard(fact.Approvals, false, origin)
		return
	}
	c.Guard(fact.Approvals, true, origin.WithFix(nil))
	switch policy {
	case neverAsk:
		c.Loophole(string(keyApproval), origin,
			hole.NeverAsks)
	case "untrusted":
		c.Ineffective(origin, hole.RetiredApprovalPolicy)
	}
}
