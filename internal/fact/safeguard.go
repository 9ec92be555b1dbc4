package fact

// A Safeguard is a protection that is either on or off. An analyzer states
// every safeguard that its format can express, defaults included, because
// comparison reads a missing one as "cannot be verified".
type Safeguard struct {
	Origin
	Name GuardName `json:"name"`
	On   bool      `json:"on"`
	// Detail names what turned it off where the line alone does not: "the docker-in-docker Feature".
	Detail string `json:"detail,omitempty"`
	// AsDefault marks a stated value that is the default too, where no layer says otherwise. Linking fills it.
	AsDefault bool `json:"-"`
}

// Slot makes a subject's safeguards of one name compete.
func (g *Safeguard) Slot() string { return "safeguard " + string(g.Name) }

// GuardName identifies a safeguard. Each is named for its safe state.
type GuardName string

// Safeguards of a container or process.
const (
	Isolated            GuardName = "isolated" // there is a sandbox of some kind; off on a bare host
	Unprivileged        GuardName = "unprivileged"
	ReadOnlyRoot        GuardName = "read-only-root"
	DroppedCapabilities GuardName = "dropped-capabilities" // all are dropped, then only Capability facts added
	NoNewPrivileges     GuardName = "no-new-privileges"
	NoSudo              GuardName = "no-sudo" // off with passwordless sudo for any command
	Seccomp             GuardName = "seccomp"
	AppArmor            GuardName = "apparmor"
	SELinux             GuardName = "selinux"
	MaskedSystemPaths   GuardName = "masked-system-paths"
	PrivatePIDs         GuardName = "private-pid-namespace"
	PrivateIPC          GuardName = "private-ipc-namespace"
	PrivateUsers        GuardName = "private-user-namespace" // state it off only for an explicit userns=host
	PrivateCgroups      GuardName = "private-cgroup-namespace"
	PrivateNetwork      GuardName = "private-network-namespace"
	FreshWorkspace      GuardName = "fresh-workspace"
	PrivateCache        GuardName = "private-cache"
	NoClusterToken      GuardName = "no-cluster-token"
	ResourceLimits      GuardName = "resource-limits"
)

// Safeguards of an agent.
const (
	AgentSandbox       GuardName = "agent-sandbox"
	NoUnsandboxedRetry GuardName = "no-unsandboxed-retry"
	FilteredSockets    GuardName = "filtered-sockets"
	ConfinedWrites     GuardName = "confined-writes"    // off when any path may be written
	HiddenCredentials  GuardName = "hidden-credentials" // a sandbox that is on cannot read credential stores
	FilteredVariables  GuardName = "filtered-variables" // secrets in the environment are kept from commands
	Approvals          GuardName = "approvals"
	HumanApprovals     GuardName = "human-approvals" // off when a model answers the prompts
	PrivateSessions    GuardName = "private-sessions"
)

// Safeguards of the network path.
const (
	EgressDenied    GuardName = "egress-denied" // only Destination facts are reachable unasked
	PinnedDNS       GuardName = "pinned-dns"
	ExternalFilter  GuardName = "external-filter"
	VerifiedTLS     GuardName = "verified-tls"
	NoPrivateRanges GuardName = "no-private-ranges"
	NoLoopback      GuardName = "no-loopback"
	Reauthorized    GuardName = "reauthorized-on-resume"
)

// Safeguards of the control plane.
const (
	ExternalControl GuardName = "external-control"
	AppendOnlyLog   GuardName = "append-only-log"
	ExportedLog     GuardName = "exported-log"
	TrustedTriggers GuardName = "trusted-triggers"
	Attended        GuardName = "attended" // off means that transitions are refused, which is no weakness
)

// A Loophole is a stated weakening that only one product has, so that no
// policy or other format has a safeguard to compare it with.
type Loophole struct {
	Origin
	// Setting names it, without its position: "enableAllProjectMcpServers".
	Setting string `json:"setting"`
	// Opens is from package hole.
	Opens Remark `json:"opens"`
}
