package fact

import "strings"

// User is who a workload runs as.
type User struct {
	Origin
	// Name is a name or uid without the group. It is "root" when nothing sets
	// one, and NonRoot when only that much is promised.
	Name string `json:"name"`
	// DropsTo is the user to which the entrypoint switches before it runs the command.
	DropsTo string `json:"dropsTo,omitempty"`
	// Of is the image whose own user this is, where nothing else sets one.
	Of string `json:"-"`
}

// An Account is a user whom a workload's build gives a fixed uid.
type Account struct {
	Origin
	Name string `json:"name"`
	UID  string `json:"uid"`
}

// NonRoot is the user of a workload that may run as anyone but root.
const NonRoot = "non-root"

// Slot makes a subject's users compete.
func (*User) Slot() string { return "user" }

// IsRoot reports whether the user is uid 0.
func (u *User) IsRoot() bool {
	return u.Name == "root" || u.Name != "" && strings.Trim(u.Name, "0") == ""
}

// RunsAs returns who a workload's commands run as, or nil if that is not certain.
func (s *Subject) RunsAs() *User {
	var last *User
	for user := range Of[User](s) {
		if user.State != Defaulted || last == nil {
			last = user
		}
	}
	switch {
	case last == nil || last.State == Defaulted && last.DropsTo == "" || !last.Certain():
		return nil
	case last.DropsTo != "":
		return &User{Name: last.DropsTo}
	}
	return last
}

// Capability is a Linux capability added to a workload: upper case, without "CAP_".
type Capability struct {
	Origin
	Name string `json:"name"`
}

// Image is a container image that a workload runs, or is built from. In a policy it may be a glob.
type Image struct {
	Origin
	Reference string `json:"reference"`
	// Base marks the FROM of a build, which is not the image that runs.
	Base bool `json:"base,omitempty"`
}

// Access is what may be done to a path.
type Access string

// Write includes Read.
const (
	Read  Access = "read"
	Write Access = "write"
)

// MountRole is what a policy says a mount is for.
type MountRole string

// Real configuration leaves the role empty.
const (
	RoleCheckout MountRole = "checkout"
	RoleCache    MountRole = "cache"
	RoleScratch  MountRole = "scratch"
	RoleOther    MountRole = "other"
)

// Mount hands a host path, device or volume to a workload.
type Mount struct {
	Origin
	// From is empty for ephemeral storage.
	From   Path      `json:"source,omitempty"`
	Target string    `json:"target,omitempty"`
	Access Access    `json:"access"`
	Role   MountRole `json:"role,omitempty"`
	// Copied marks a copy that the workload is given in place of the path itself.
	Copied bool `json:"copied,omitempty"`
}

// Effect is what a rule decides.
type Effect string

// The effects. Unsandboxed applies to commands only.
const (
	Allow       Effect = "allow"
	Ask         Effect = "ask"
	Deny        Effect = "deny"
	Unsandboxed Effect = "unsandboxed"
)

// PathRule opens or closes a path, which may be a glob, to an agent's tools or sandbox.
type PathRule struct {
	Origin
	Effect Effect `json:"effect"`
	Access Access `json:"access"`
	Path   Path   `json:"path"`
	// Shared marks a folder that is added to the agent's view, as a mount is to a container's.
	Shared bool `json:"shared,omitempty"`
}

// Socket is a Unix socket that a subject may connect to, other than through a Mount.
type Socket struct {
	Origin
	// Path starts with "@" for an abstract socket.
	Path Path `json:"path"`
	// Denied marks an observed socket that this user may not write to.
	Denied bool `json:"denied,omitempty"`
}

// Link is a symbolic link that leaves the workspace or cannot be resolved.
type Link struct {
	Origin
	// Target is where the chain ends, as far as it can be read without leaving the root.
	Target  string      `json:"target"`
	Outcome LinkOutcome `json:"outcome"`
}

// LinkOutcome is how resolving a link ends.
type LinkOutcome string

// The outcomes worth a fact.
const (
	LinkEscapes LinkOutcome = "escapes"
	LinkLoops   LinkOutcome = "loops"
	LinkDangles LinkOutcome = "dangles"
)

// AgentUse shows that a workload starts or installs a coding agent.
type AgentUse struct {
	Origin
	Agent AgentName `json:"agent"`
	// Release is set where the target pins one.
	Release Release `json:"release,omitempty"`
	// Starts marks a command or step that runs the agent.
	Starts bool `json:"-"`
	// ByName marks one that rests on a name alone.
	ByName bool `json:"-"`
	// Unplaced marks a command that is run elsewhere: it is only built here, handed on, or written for a guest's folders.
	Unplaced bool `json:"-"`
	// InCode marks a command of Python, JavaScript or Go.
	InCode bool `json:"-"`
}

// Leftover is state that an agent left behind.
type Leftover struct {
	Origin
	// What is a noun phrase: "Claude Code transcripts".
	What  string `json:"what"`
	Files int    `json:"files,omitempty"`
	Bytes int64  `json:"bytes,omitempty"`
	// Modified is the day of the last change, as YYYY-MM-DD, where the target records it.
	Modified string `json:"modified,omitempty"`
}
