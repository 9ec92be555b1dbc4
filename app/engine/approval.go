package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// approvalBytes makes it out of reach to find two changes with one id.
const approvalBytes = 20

// approvalID depends on what a change widens, and on no line number, commit or other file. It is "" when nothing widens.
func approvalID(widened []*fact.Subject, findings []finding.Finding) string {
	var parts []string
	for _, found := range findings {
		parts = append(parts, fmt.Sprintf("%s %s", found.Fingerprint, found.Severity))
	}
	if len(parts) == 0 {
		return ""
	}
	for _, subject := range widened {
		for excess := range fact.Of[fact.Excess](subject) {
			parts = append(parts, fmt.Sprintf("%q", []string{subject.File, subject.Label, excess.Witness, excess.Grounds}))
		}
	}
	slices.Sort(parts)
	sum := sha256.Sum256([]byte(strings.Join(parts, "\n")))
	return hex.EncodeToString(sum[:approvalBytes])
}

// Approve accepts the findings of a diff if one of the ids is its own, and otherwise says which id would.
func Approve(diff *finding.Result, ids []string) {
	ids = slices.DeleteFunc(slices.Clone(ids), func(id string) bool { return strings.TrimSpace(id) == "" })
	switch {
	case len(diff.Findings) == 0:
	case slices.ContainsFunc(ids, func(id string) bool { return strings.EqualFold(strings.TrimSpace(id), diff.ApprovalID) }):
		diff.Accept(func(finding.Finding) (finding.Accepted, bool) {
			return finding.Accepted{By: finding.ByApproval, Reason: "This change was approved as " + diff.ApprovalID + "."}, true
		})
	case len(ids) > 0:
		diff.Notes = append(diff.Notes, "The approval is for another change. This one passes with `--approve "+diff.ApprovalID+"`.")
	default:
		diff.Notes = append(diff.Notes, "Once reviewed, this change and no other passes with `--approve "+diff.ApprovalID+"`.")
	}
}
