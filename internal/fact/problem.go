package fact

// ProblemKind is what is wrong with an input.
type ProblemKind string

// The kinds of problem.
const (
	Unreadable         ProblemKind = "unreadable"     // cannot be read or parsed
	TooLarge           ProblemKind = "too-large"      // past a documented limit
	Unknown            ProblemKind = "unknown"        // refers to a missing file, or a script in a language that is not read
	NotUnderstood      ProblemKind = "not-understood" // starts or configures an agent in a language or form that is not read
	Rejected           ProblemKind = "rejected"       // the owning agent refuses the file, so its protections are lost
	Ineffective        ProblemKind = "ineffective"    // a protection that does nothing
	InvalidPolicy      ProblemKind = "invalid-policy"
	ViolatedConstraint ProblemKind = "violated-constraint"
	StaleException     ProblemKind = "stale-exception"
)

// Problem is a defect of the input itself, which only its parser can see.
type Problem struct {
	Origin
	Kind ProblemKind `json:"kind"`
	// Reason is a sentence. It names the value at fault.
	Reason string `json:"reason"`
	// Identity stands in a fingerprint for a Reason that holds line numbers.
	Identity string `json:"-"`
	// File is the file that went unread, where that is not the one at fault: a script that a hook runs.
	File Position `json:"file,omitzero"`
	// Minor marks a file that shows no sign of an agent, or a defect that changes nothing.
	Minor bool `json:"minor,omitempty"`
	// Confining marks an Unknown that decides a workload's mounts, flags or network.
	Confining bool `json:"confining,omitempty"`
}

// Unread returns the file that the problem leaves unjudged, in whole or in part, or "".
func (p *Problem) Unread() string {
	if p.File.Path == "" && (p.Kind == Unreadable || p.Kind == TooLarge || p.Kind == NotUnderstood) {
		return p.At.Path
	}
	return p.File.Path
}
