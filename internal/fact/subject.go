package fact

import (
	"iter"
	"slices"
)

// Kind is the sort of thing that a subject is.
type Kind string

// The kinds of subject.
const (
	KindContainer Kind = "container" // a container, pod, image, virtual machine or bubblewrap guest, described or running
	KindAgent     Kind = "agent"     // one agent or editor as its settings and flags configure it
	KindJob       Kind = "job"       // a CI job
	KindHost      Kind = "host"      // a machine or process as observed: environment, mounts, sockets, homes
	KindProxy     Kind = "proxy"     // an egress filter read apart from any guest
	KindPolicy    Kind = "policy"    // a bulkhead policy
	KindRecord    Kind = "record"    // one run as a log or a containment test recorded it
	KindFile      Kind = "file"      // a file whose facts belong to no workload
)

// Role says how a workload stands to a coding agent, which sets how strictly it is graded.
type Role string

// Linking promotes a Bystander to a Guest when its facts show an agent.
const (
	Bystander Role = ""       // graded only for what it states, and mildly
	Guest     Role = "guest"  // an agent runs in it
	Helper    Role = "helper" // an agent's tool, such as an MCP server's container: graded in full for what it states
)

// AgentName identifies a coding agent or editor. Package knowledge lists them.
type AgentName string

// A Subject is what facts are about.
type Subject struct {
	Kind Kind `json:"kind"`
	// Name is what the file calls it. Policies select by it and diff pairs by it, so it holds no line number.
	Name string `json:"name"`
	// Label is how a finding names it: "compose service agent".
	Label string   `json:"label"`
	At    Position `json:"at"`
	Role  Role     `json:"role,omitempty"`
	// File is the defining file, relative to the target's root.
	File string `json:"file,omitempty"`
	// Agent and Dir identify a KindAgent subject: layers with the same pair are
	// merged. Dir is the project or home directory, relative to the target's root.
	Agent AgentName `json:"agent,omitempty"`
	Dir   string    `json:"dir,omitempty"`
	// Machine marks a KindContainer subject that is a virtual machine.
	Machine bool `json:"-"`
	// Rented marks a service's sandbox, or a container of any image, which is made for whatever the target's code puts in it.
	Rented bool `json:"-"`
	// MayHouse marks a machine that a script makes, and in which the target's stand-ins for an agent may run.
	MayHouse bool `json:"-"`
	// Launched marks a workload that a script or code of the target starts.
	Launched bool `json:"-"`
	// OpensShell marks a container in which a bare shell takes the place of the image's entrypoint.
	OpensShell bool `json:"-"`
	// OfImage marks a Dockerfile that is read apart from any container.
	OfImage bool `json:"-"`
	// ForEditor marks a dev container, in which the target is worked on.
	ForEditor bool `json:"-"`
	// OfProcess marks a KindContainer subject that confines a process of the host, with no image of its own.
	OfProcess bool `json:"-"`
	// FormerLabels are those under which earlier releases reported some of its findings.
	FormerLabels []string `json:"-"`
	// Apart marks a layer that only some systems load. It joins no other, so that it overrides nothing.
	Apart bool `json:"-"`
	// Scope is stamped on facts that are added without one.
	Scope Scope  `json:"-"`
	Facts []Fact `json:"-"`

	// Files lists every file that states a layer of the subject. Linking fills it.
	Files []string `json:"-"`
	// Policies are those that bind the subject. Linking fills it.
	Policies []*Subject `json:"-"`
	// Trusted marks a policy that may lower a finding: the auditor named it, or trusts the target. Linking fills it.
	Trusted bool `json:"-"`
	// OwnHosts are the organisation's hosts, to which traffic may go. Linking fills it.
	OwnHosts []HostPattern `json:"-"`
	// Inside are the agents whose project settings apply within this guest. Linking fills it.
	Inside []*Subject `json:"-"`
	// Outside are the guests that have this agent inside. Linking fills it.
	Outside []*Subject `json:"-"`
	// BesideGuest marks a workload that a guest may reach. Linking fills it.
	BesideGuest bool `json:"-"`
	// BuiltIn marks an agent whose settings exist to be copied into an image, or mounted in a guest. Linking fills it.
	BuiltIn bool `json:"-"`
	// House is set for an agent whose command or settings are made for the target's own guests, though no line was seen to use them there. Linking fills it.
	House *House `json:"-"`
	// GuestByName marks a workload in which nothing but its own name shows an agent. Linking fills it.
	GuestByName bool `json:"-"`
	// GuestByRequest marks a workload that is a guest only because all are to be graded so. Linking fills it.
	GuestByRequest bool `json:"-"`
	// Dating is nil unless a pinned release makes a difference. Linking fills it.
	Dating *Dating `json:"-"`
}

// A House is the weakest of the guests that a command may run in.
type House struct {
	Guest *Subject
	Reach Reach
}

// Reach says whether a guest has the host, or a credential and a way out.
type Reach int

// The reaches, from the least.
const (
	NoReach Reach = iota
	UnknownReach
	OpenReach
)

// IsWorkload reports whether the subject is something that an agent may or may not run in.
func (s *Subject) IsWorkload() bool {
	return s.Kind == KindContainer || s.Kind == KindJob || s.Kind == KindHost
}

// Add records facts about the subject.
func (s *Subject) Add(facts ...Fact) {
	for _, f := range facts {
		if origin := f.Source(); origin.Scope == "" {
			origin.Scope = s.Scope
		}
	}
	s.Facts = append(s.Facts, facts...)
}

// Collect runs read and returns the facts that it added, so that a caller can
// amend the origins of what another analyzer found.
func (s *Subject) Collect(read func()) []Fact {
	before := len(s.Facts)
	read()
	return s.Facts[before:]
}

// Guard returns the fact that decides a safeguard, or nil when the subject's
// format says nothing of it. One that is or may be off beats one that is on.
func (s *Subject) Guard(name GuardName) *Safeguard {
	var decided *Safeguard
	for guard := range Of[Safeguard](s) {
		switch {
		case guard.Name != name || guard.Inert != "":
		case !guard.On:
			return guard
		case guard.Certain():
			decided = guard
		}
	}
	return decided
}

// Holds reports whether a safeguard is known to be on.
func (s *Subject) Holds(name GuardName) bool {
	guard := s.Guard(name)
	return guard != nil && guard.On
}

// Lacks reports whether a safeguard is, or may be, off.
func (s *Subject) Lacks(name GuardName) bool {
	guard := s.Guard(name)
	return guard != nil && !guard.On
}

// PointerTo lets callers write Of[Mount] and receive *Mount.
type PointerTo[T any] interface {
	*T
	Fact
}

// Of yields the subject's facts of one type, in the order they were added.
func Of[T any, P PointerTo[T]](s *Subject) iter.Seq[P] {
	return func(yield func(P) bool) {
		for _, f := range s.Facts {
			if typed, ok := f.(P); ok && !yield(typed) {
				return
			}
		}
	}
}

// All returns the subject's facts of one type.
func All[T any, P PointerTo[T]](s *Subject) []P { return slices.Collect(Of[T, P](s)) }

// Live returns the facts of one type that may be in force. An inert one allows nothing and protects nothing.
func Live[T any, P PointerTo[T]](s *Subject) []P {
	return slices.DeleteFunc(All[T, P](s), func(each P) bool { return each.Source().Inert != "" })
}

// First returns the subject's first fact of a type, or nil.
func First[T any, P PointerTo[T]](s *Subject) P {
	for f := range Of[T, P](s) {
		return f
	}
	return nil
}
