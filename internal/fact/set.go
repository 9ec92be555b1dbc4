package fact

// Format names a kind of input, as `examined` shows it: "compose", "claude-settings".
type Format string

// Examined is a file or other source that was read.
type Examined struct {
	Path   string `json:"path"`
	Format Format `json:"format"`
	// Target is the id of the audit that it came from, in a merged report.
	Target string `json:"target,omitempty"`
}

// Skipped is a source that was deliberately not read, or cannot be seen.
type Skipped struct {
	Path   string `json:"path"`
	Reason string `json:"reason"`
	// IsUnread marks a file that was wanted and could not be read, rather than one that was left out.
	IsUnread bool `json:"-"`
	// Target is the id of the audit that it came from, in a merged report.
	Target string `json:"target,omitempty"`
}

// A Set is everything learned from a target.
type Set struct {
	Subjects []*Subject
	Examined []Examined
	Skipped  []Skipped
}

// Merge adds what another set holds.
func (s *Set) Merge(other Set) {
	s.Subjects = append(s.Subjects, other.Subjects...)
	s.Examined = append(s.Examined, other.Examined...)
	s.Skipped = append(s.Skipped, other.Skipped...)
}
