package codex

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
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
			chosen.Fix = "Use the sandbox mode `workspace-write`."
		} else {
			chosen.Fix = "Set `default_permissions = \":workspace\"`."
		}
		c.Guard(fact.AgentSandbox, false, chosen)
		c.Guard(fact.EgressDenied, false, agentconfig.Implied(chosen))
	case !strings.Contains(c.get(chooser).Text(), "$"):
		c.Guard(fact.AgentSandbox, true, chosen)
		c.Guard(fact.ConfinedWrites, true, agentconfig.Implied(chosen))
		c.Covers(chosen, fact.ToolFiles)
		if chooser == keyMode {
			c.Guard(fact.HiddenCredentials, false, fact.DefaultedAt(chosen.At).WithFix(hideCredentials))
			c.Guard(fact.EgressDenied, true, fact.DefaultedAt(c.origin(keyNetwork).At))
		}
	}
	c.readWorkspaceWrite()
	c.readPermissionProfiles()
}

const hideCredentials = "Choose a permission profile with `default_permissions`, and mark `~/.ssh` and `~/.aws` as `deny` in its `filesystem`."

func (c config) readWorkspaceWrite() {
	idle := ""
	if mode := cmp.Or(c.effective(keyMode).Text(), workspaceWrite); c.chooser() == keyProfile || mode == readOnly || mode == fullAccess {
		idle = "the sandbox mode is not `workspace-write`"
	}
	c.Inert(idle, func() {
		for _, root := range c.get("sandbox_workspace_write.writable_roots").OneOrMany() {
			origin := root.Origin().WithFix("Remove this entry from `writable_roots`, or narrow it to what the task needs.")
			c.PathRule(c.path(root.Text()), origin, fact.Allow, fact.Write)
		}
		// Full access has opened the network already.
		if c.chooser() == keyMode && !c.hasFullAccess() {
			c.readNetwork(c.get(keyNetwork), c.get("features.network_proxy"))
		}
	})
}

func (c config) readApprovals() {
	policy, origin := c.get(keyApproval).Text(), c.origin(keyApproval).WithFix("Use the approval policy `on-request`.")
	if policy == neverAsk && c.hasFullAccess() {
		c.Guard(fact.Approvals, false, origin)
		return
	}
	c.Guard(fact.Approvals, true, origin.WithFix(""))
	switch policy {
	case neverAsk:
		c.Loophole(fact.BypassOffered, string(keyApproval), origin,
			"Codex never asks. It refuses what its sandbox forbids, so this matters only if the sandbox is switched off.").Minor = true
	case "untrusted":
		c.Ineffective(origin, "The approval policy `untrusted` is retired: Codex 0.149 and later refuse to start with it.")
	}
}
