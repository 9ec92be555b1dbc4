package engine

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/compare"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/rules"
)

// After returns the scan with which to read a later revision. Its settings are
// the earlier revision's, so that a change cannot excuse itself.
func (s Scan) After(earlier *Reading) Scan {
	s.Config = &earlier.options.Config
	return s
}

// Diff says what one revision allows that an earlier one did not. Both come from a scan that Compares.
// The earlier one is left with the later one's names for files that were renamed.
func Diff(before, after *Reading) finding.Result {
	options := after.options
	// The new side's comments are part of the change, and exceptions for other rules have nothing to match here.
	options.Trust, options.Partial = false, true
	if !after.Workspace.IsOneFile() {
		before.FollowRenames(after)
	}
	widened, narrowed := compare.Diff(before.focused(), after.focused())
	unread := changedUnread(before, after)
	widened = append(widened, configWidening(before, after), unread)
	result := after.options.describe(after.Set, after.Subjects)
	result.Target = after.target(finding.TargetDiff)
	result.Narrowed = append([]finding.Change{}, withoutUnread(narrowed, before, after)...)
	result.Notes = notesOnOldSide(before, after)
	// Where the new revision was not read in full, the comparison may miss something.
	blinding := slices.DeleteFunc(rules.All(), func(rule *rules.Rule) bool { return !rule.ID.LeavesUnread() })
	result.Findings = options.distinct(check(after.focused(), blinding))
	result.AcceptKnown(finding.Levels(before.options.distinct(check(before.focused(), blinding))), finding.ByHistory, "The old revision could not be read here either.")
	result.Findings = append(result.Findings, options.distinct(check(widened, []*rules.Rule{rules.Find("policy/widened")}))...)
	result.Findings = append(result.Findings, options.distinct(newBreaches(before, after))...)
	result.ApprovalID = approvalID(widened, result.Findings)
	options.accept(&result, nil)
	dropRestated(&result, unread)
	options.assignOwners(&result, before.owners) // a change cannot choose who reviews it
	slices.SortStableFunc(result.Findings, finding.Compare)
	if len(result.Examined) == 0 {
		result.Examined = before.options.describe(before.Set, nil).Examined
	}
	return result
}

// focused returns the subjects that the named paths define. A single named file
// is compared with the other side's whatever the two are called.
func (r *Reading) focused() []*fact.Subject {
	var subjects []*fact.Subject
	for _, subject := range r.Subjects {
		if !slices.ContainsFunc(subject.Files, r.Workspace.Covers) || strings.HasPrefix(subject.File, ".git/") {
			continue
		}
		if r.Workspace.IsOneFile() {
			anonymous := *subject
			anonymous.File, anonymous.Dir = "", ""
			if anonymous.Kind == fact.KindFile {
				anonymous.Name = ""
			}
			subject = &anonymous
		}
		subjects = append(subjects, subject)
	}
	return subjects
}

// AcceptMerged accepts what a merge takes from its other parent: the findings that a diff against that one lacks.
func AcceptMerged(diff *finding.Result, againstOther finding.Result) {
	// Each diff words a gain by an example of its own, so a place counts as a whole.
	isNew := map[string]bool{}
	for _, found := range againstOther.Findings {
		isNew[found.Location.String()] = true
	}
	diff.Accept(func(found finding.Finding) (finding.Accepted, bool) {
		return finding.Accepted{By: finding.ByHistory, Reason: "It is already in the commit that is being merged."}, !isNew[found.Location.String()]
	})
}
