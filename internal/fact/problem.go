package fact

// ProblemKind is what is wrong with an input.
type ProblemKind string

// The kinds of problem.
const (
	Unreadable         ProblemKind = "unreadable"  // cannot be read or parsed
	TooLarge           ProblemKind = "too-large"   // past a documented limit
	Unknown            ProblemKind = "unknown"     // refers to a missing file, or a script in a language that is not read
	Rejected           ProblemKind = "rejected"    // the owning agent refuses the file, so its protections are lost
	Ineffective        ProblemKind = "ineffective" // a protection that does nothing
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
	// Minor marks a template, a file recognised only by content, or a defect that changes nothing.
	Minor bool `json:"minor,omitempty"`
	// Confining marks an Unknown that decides a workload's mounts, flags or network.
	Confining bool `json:"confining,omitempty"`
}
