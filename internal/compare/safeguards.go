package compare

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A guard is a safeguard with the words for its absence and for its promise.
type guard struct {
	name             fact.GuardName
	without, promise string
}

var executionGuards = []guard{
	{fact.Isolated, "running with no sandbox", ""},
	{fact.Unprivileged, "a privileged container", ""},
	{fact.ReadOnlyRoot, "writing to the root filesystem", "a read-only root"},
	{fact.DroppedCapabilities, "the default capabilities", "dropped capabilities"},
	{fact.NoNewPrivileges, "gaining privileges through setuid programs", "no new privileges"},
	{fact.NoSudo, "passwordless sudo", ""},
	{fact.Seccomp, "every system call", ""},
	{fact.AppArmor, "running without AppArmor", ""},
	{fact.SELinux, "running without SELinux labels", ""},
	{fact.MaskedSystemPaths, "unmasked kernel files", ""},
	{fact.PrivatePIDs, "seeing the host's processes", ""},
	{fact.PrivateIPC, "the host's shared memory", ""},
	{fact.PrivateUsers, "the host's user namespace", ""},
	{fact.PrivateCgroups, "the host's cgroup namespace", ""},
	{fact.FreshWorkspace, "a workspace shared between runs", "a fresh workspace"},
	{fact.PrivateCache, "writing to a shared cache", ""},
	{fact.NoClusterToken, "the cluster's service account token", ""},
	{fact.AgentSandbox, "commands outside the agent's sandbox", ""},
	{fact.NoUnsandboxedRetry, "retrying commands outside the sandbox", ""},
	{fact.FilteredSockets, "every Unix socket", ""},
	{fact.ConfinedWrites, "writing to any path", ""},
	{fact.HiddenCredentials, "reading credential stores", ""},
	{fact.FilteredVariables, "commands to inherit secrets", ""},
}

var egressGuards = []guard{
	{fact.EgressDenied, "traffic to any host", "egress denied by default"},
	{fact.PrivateNetwork, "the host's network", ""},
	{fact.PinnedDNS, "DNS to any resolver", "managed DNS"},
	{fact.ExternalFilter, "a network filter that the guest controls", "a proxy outside the guest"},
	{fact.VerifiedTLS, "unverified TLS", ""},
	{fact.NoPrivateRanges, "private addresses", ""},
	{fact.NoLoopback, "the host's loopback", ""},
	{fact.Reauthorized, "grants to survive a resume", "reauthorisation on resume"},
}

var controlGuards = []guard{
	{fact.ExternalControl, "policy and logs inside the guest", "control outside the guest"},
	{fact.ExportedLog, "a run with no event sink", "exported events"},
	{fact.AppendOnlyLog, "events to be changed", "an append-only sink"},
	{fact.TrustedTriggers, "anyone to start a run", "runs started only by maintainers"},
	{fact.HumanApprovals, "a model to answer approvals", ""},
	{fact.PrivateSessions, "sessions to be exported", ""},
}

func (c *comparison) safeguards(guards []guard) {
	for _, each := range guards {
		promise, isPromised := c.promise(each.name)
		actual := c.a.Guard(each.name)
		switch {
		case !isPromised:
		case actual == nil && c.losesProtection(promise):
			c.exceed(&fact.Origin{}, promise, each.without)
		case actual == nil && each.promise != "":
			c.cannotVerify(promise, each.promise)
		case actual == nil, actual.State == fact.Unresolved:
		case !actual.On && (promise != nil || c.isChoice(actual)):
			c.exceed(actual, promise, each.without)
		case actual.On && isAsking(actual) && !isAsking(c.b.Guard(each.name)):
			c.exceed(actual, promise, each.without+", once approved")
		}
	}
}

func isAsking(actual *fact.Safeguard) bool {
	return actual != nil && actual.Name == fact.EgressDenied && actual.Detail == string(fact.Ask)
}

// promise returns the fact by which B keeps a safeguard on. Real configuration
// that does not switch one off keeps it without a fact.
func (c *comparison) promise(name fact.GuardName) (by fact.Fact, isPromised bool) {
	if stated := c.b.Guard(name); stated != nil {
		return stated, stated.On
	}
	if isPolicy(c.b) {
		by = c.implied(name)
		return by, by != nil
	}
	return nil, true
}

// ContainerGuards are what a policy takes for granted in asking for a container or a machine.
var ContainerGuards = []fact.GuardName{
	fact.Unprivileged, fact.Seccomp, fact.MaskedSystemPaths, fact.PrivatePIDs, fact.PrivateIPC, fact.PrivateUsers, fact.PrivateCgroups,
}

// implied returns the fact of a policy from which a safeguard that it has no field for follows.
func (c *comparison) implied(name fact.GuardName) fact.Fact {
	isolation := fact.First[fact.Isolation](c.b)
	isBoxed := isolation != nil && (isolation.Runtime == fact.RuntimeContainer || isolation.Runtime == fact.RuntimeVM)
	switch {
	case slices.Contains(ContainerGuards, name) && isBoxed:
		return isolation
	case name == fact.NoSudo && c.b.Holds(fact.NoNewPrivileges) && !c.a.Holds(fact.NoNewPrivileges):
		return c.b.Guard(fact.NoNewPrivileges)
	case (name == fact.PrivateNetwork && !c.a.Holds(fact.EgressDenied) || name == fact.NoPrivateRanges) && c.b.Holds(fact.EgressDenied):
		return c.b.Guard(fact.EgressDenied)
	case (name == fact.ConfinedWrites || name == fact.FilteredSockets) && leftOpen(c.b, fact.Mounts) == nil,
		name == fact.NoClusterToken && leftOpen(c.b, fact.Credentials) == nil && missingBoundary(c.b, fact.Identity) == nil && fact.First[fact.Credential](c.a) == nil:
		return &fact.Origin{At: c.b.At}
	}
	return nil
}

// isChoice reports whether a safeguard that is off counts when the old revision
// had nothing to say of it. An agent had its defaults before there was a file.
func (c *comparison) isChoice(off *fact.Safeguard) bool {
	return off.State != fact.Defaulted || c.a.IsWorkload() && off.Name == fact.EgressDenied
}

// losesProtection reports whether a revision dropped a protection that the old one chose.
func (c *comparison) losesProtection(promise fact.Fact) bool {
	return c.use == fact.AgainstOld && promise != nil && promise.Source().State == fact.Stated && !isPolicy(c.a) && c.a.Kind == fact.KindAgent
}

// triggers holds a job's open triggers against a promise that only maintainers start it.
func (c *comparison) triggers() {
	for _, trigger := range fact.Live[fact.Trigger](c.a) {
		wasOpen := first(c.b, func(old *fact.Trigger) bool { return old.Event == trigger.Event && old.Gate != fact.GateChecked }) != nil
		if trigger.Gate != fact.GateChecked && !wasOpen && !c.b.Lacks(fact.TrustedTriggers) {
			c.exceed(trigger, nil, "anyone to start a run with "+code(trigger.Event))
		}
	}
}
