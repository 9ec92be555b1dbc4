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
	// Reason is from package flaw. Its values name what is at fault.
	Reason Remark `json:"reason"`
	// Formerly is the wider reason for which an earlier release named the same file, so that a baseline still knows it.
	Formerly Remark `json:"-"`
	// File is the file that went unread, where that is not the one at fault: a script that a hook runs.
	File Position `json:"file,omitzero"`
	// Peripheral says that nothing ties what went unread to an agent's containment: a template, an example, a chance match.
	Peripheral bool `json:"peripheral,omitempty"`
	// Mild marks a TooLarge or an Unreadable that hides neither an agent's settings nor anything that runs unasked.
	Mild bool `json:"-"`
	// Moot marks an Ineffective setting whose failure leaves nothing open.
	Moot bool `json:"moot,omitempty"`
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
