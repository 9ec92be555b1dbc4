// Package finding is the model of an audit's result. Its JSON form is part of
// bulkhead's contract: fields may be added, never renamed or removed.
package finding

import (
	"cmp"
	"crypto/sha256"
	"encoding/hex"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// RuleID is "group/name".
type RuleID string

// Group returns the part before the slash: a boundary, or "policy", "route", "events", "verify" or "input".
func (id RuleID) Group() string {
	group, _, _ := strings.Cut(string(id), "/")
	return group
}

// Finding is one thing that a rule found.
type Finding struct {
	Rule        RuleID         `json:"rule"`
	Severity    Severity       `json:"severity"`
	Confidence  Confidence     `json:"confidence"`
	Subject     string         `json:"subject"`
	Message     string         `json:"message"`
	Fix         string         `json:"fix"`
	Location    fact.Position  `json:"location"`
	Excerpt     string         `json:"excerpt"`
	Related     []fact.Related `json:"related"`
	Fingerprint string         `json:"fingerprint"`
	// Folded holds the fingerprints of the findings of the same cause, whose places come first in Related, in the same order.
	Folded []string `json:"folded,omitempty"`
	// OtherGuests holds the level at which it holds for each further guest that it stands for.
	OtherGuests map[string]Severity `json:"otherGuests,omitempty"`
	// Owners are those whom the target's CODEOWNERS names for its file.
	Owners []string `json:"owners,omitempty"`
	// Frameworks holds the ids that its rule maps to. It is filled only while JSON is written.
	Frameworks []string `json:"frameworks,omitempty"`
	// Mend is set by a scan of files on disk, where there is an edit.
	Mend *Mend `json:"mend,omitempty"`
	// Target is the id of the audit that it came from, in a merged report.
	Target string `json:"target,omitempty"`
	// Status says how it compares with an earlier report.
	Status Status `json:"status,omitempty"`

	// Value is the offending value, which tells findings of one rule and subject apart.
	Value string `json:"-"`
	// WiderValues are those of the findings that this one is a part of.
	WiderValues []string `json:"-"`
	// Aliases are the fingerprints of those, of what is folded into it, and any that an earlier release gave this one. Whatever knows one of them knows it.
	Aliases []string `json:"-"`
	Share   Share    `json:"-"`
	// OptIn is the condition of a finding that holds only on request.
	OptIn string `json:"-"`
	// About is the subject that it was found in.
	About *fact.Subject `json:"-"`
	// Cause is the origin of the fact that it reports.
	Cause *fact.Origin `json:"-"`
}

// Status is how a finding compares with an earlier report.
type Status string

// The statuses.
const (
	StatusNew         Status = "new"
	StatusUnchanged   Status = "unchanged"
	StatusFixed       Status = "fixed"
	StatusNotExamined Status = "not-examined"
)

// Fingerprint identifies a finding across runs. No part of it is a line number.
func Fingerprint(rule RuleID, path, subject, value string) string {
	sum := sha256.Sum256([]byte(strings.Join([]string{string(rule), path, subject, value}, "\x00")))
	return hex.EncodeToString(sum[:16])
}

// Compare orders findings worst first, then by place.
func Compare(a, b Finding) int {
	return cmp.Or(
		cmp.Compare(b.Severity, a.Severity),
		cmp.Compare(a.Target, b.Target),
		cmp.Compare(a.Location.Path, b.Location.Path),
		cmp.Compare(a.Location.Line, b.Location.Line),
		cmp.Compare(a.Rule, b.Rule),
		cmp.Compare(a.Location.Column, b.Location.Column),
		cmp.Compare(a.Subject, b.Subject),
		cmp.Compare(a.Message, b.Message),
	)
}

// Accepted is a finding that an exception or a baseline covers.
type Accepted struct {
	Finding
	By      AcceptedBy `json:"by"`
	Reason  string     `json:"reason"`
	Owner   string     `json:"owner,omitempty"`
	Expires string     `json:"expires,omitempty"`
}

// AcceptedBy is what accepted a finding.
type AcceptedBy string

// The ways to accept a finding.
const (
	ByException AcceptedBy = "exception"
	ByComment   AcceptedBy = "comment"
	ByBaseline  AcceptedBy = "baseline"
	ByHistory   AcceptedBy = "history"  // already in the commit that staged changes build on
	ByApproval  AcceptedBy = "approval" // part of the change that `diff --approve` names
)
