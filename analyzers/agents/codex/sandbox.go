package codex

import (
	"cmp"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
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
	fullProfile    = ":" + fullAccess

	onRequest = "on-request"
	neverAsk  = "never"
	untrusted = "untrusted"
)

// chooser returns the key that decides the sandbox. The nearest table that has either key decides, and in it a profile beats a mode.
func (c config) chooser() agentconfig.Key {
	if c.modeLimitsProfile() {
		return keyMode
	}
	if c.get(keyProfile) != nil || c.get(keyMode) == nil && c.effective(keyProfile) != nil {
		return keyProfile
	}
	return keyMode
}

// modeLimitsProfile holds only in managed_config.toml, whose mode is a requirement too.
func (c config) modeLimitsProfile() bool {
	mode, profile := c.get(keyMode).Text(), c.get(keyProfile).Text()
	isWider := mode == readOnly && profile == ":workspace" || mode != "" && mode != fullAccess && profile == fullProfile
	return isWider && strings.EqualFold(path.Base(c.root.At.Path), "managed_config.toml")
}

func (c config) hasFullAccess() bool {
	if c.chooser() == keyProfile {
		return c.effective(keyProfile).Text() == fullProfile
	}
	return c.effective(keyMode).Text() == fullAccess
}

// confinement is the setting that would turn the sandbox on.
func (c config) confinement() string {
	if c.chooser() == keyProfile {
		return `default_permissions = ":workspace"`
	}
	return `sandbox_mode = "workspace-write"`
}

func (c config) readSandbox() {
	chooser := c.chooser()
	chosen := c.origin(chooser)
	switch {
	case c.hasFullAccess():
		chosen.Fix = c.confinementFix()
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
	c.reportDisplacedMode()
	c.readWorkspaceWrite()
	c.readPermissionProfiles()
}

func (c config) confinementFix() *fact.Fix {
	if c.chooser() == keyProfile {
		return remedy.Set.With(c.confinement())
	}
	return remedy.UseSandboxMode.With(workspaceWrite)
}

// reportDisplacedMode reports a mode that would hold back more than the profile beside it may.
func (c config) reportDisplacedMode() {
	if mode, profile := c.get(keyMode), c.get(keyProfile); mode.Text() == readOnly && profile.Text() == ":workspace" && c.chooser() == keyProfile {
		c.Ineffective(mode.Origin().WithFix(remedy.Remove.With(string(keyProfile))), flaw.DisplacedMode)
	}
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

// readApprovals rests on the sandbox: Codex asks only for what that forbids, unless its policy is `untrusted`.
func (c config) readApprovals() {
	policy, origin, chosen := c.effective(keyApproval).Text(), c.origin(keyApproval), c.origin(c.chooser())
	switch hasFullAccess := c.hasFullAccess(); {
	case policy == untrusted:
		c.Guard(fact.Approvals, true, origin)
	case hasFullAccess && c.get(keyApproval).Text() == neverAsk:
		c.Guard(fact.Approvals, false, origin.WithFix(remedy.SetWith.With(`approval_policy = "on-request"`, c.confinement())))
	case hasFullAccess:
		c.Guard(fact.Approvals, false, agentconfig.Implied(chosen).WithFix(c.confinementFix())).Detail = "full access, under which Codex has nothing to ask for"
	case chosen.State == fact.Defaulted:
		c.Guard(fact.Approvals, true, fact.DefaultedAt(origin.At))
	case origin.State == fact.Defaulted:
		c.Guard(fact.Approvals, true, agentconfig.Implied(chosen))
	default:
		c.Guard(fact.Approvals, true, origin)
	}
	if c.get(keyApproval).Text() == neverAsk && !c.hasFullAccess() {
		c.Loophole(string(keyApproval), origin.WithFix(remedy.UseApprovalPolicy.With(onRequest)), hole.NeverAsks)
	}
}
