package engine

import (
	"fmt"
	"path"
	"slices"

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

// Diff says what one revision allows that an earlier one did not. It changes neither reading.
func Diff(before, after *Reading) finding.Result {
	options := after.options
	// The new side's comments are part of the change, and exceptions for other rules have nothing to match here.
	options.Trust, options.Partial = false, true
	widened, narrowed := compare.Diff(before.focused(), after.focused())
	widened = append(widened, configWidening(before, after))
	result := after.options.describe(after.Set, after.Subjects)
	result.Target = after.target(finding.TargetDiff)
	result.Narrowed = append([]finding.Change{}, narrowed...)
	// Where the new revision was not read in full, the comparison may miss something.
	blinding := slices.DeleteFunc(rules.All(), func(rule *rules.Rule) bool { return !rule.ID.LeavesUnread() })
	result.Findings = options.distinct(check(after.focused(), blinding))
	result.AcceptKnown(finding.Levels(before.options.distinct(check(before.focused(), blinding))), finding.ByHistory, "The old revision could not be read here either.")
	result.Findings = append(result.Findings, options.distinct(check(widened, []*rules.Rule{rules.Find("policy/widened")}))...)
	options.accept(&result, nil)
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
		if !slices.ContainsFunc(subject.Files, r.Workspace.Covers) || path.Dir(subject.File) == ".git" || path.Dir(subject.File) == ".git/hooks" {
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

// configWidening reports each way in which a target's own configuration newly quiets the audit.
func configWidening(before, after *Reading) *fact.Subject {
	subject := &fact.Subject{Kind: fact.KindFile, Label: "configuration"}
	known := map[string]bool{}
	for _, old := range before.quieting() {
		known[old.Witness] = true
	}
	for _, each := range after.quieting() {
		if !known[each.Witness] {
			subject.Add(each)
		}
	}
	return subject
}

func (r *Reading) quieting() []*fact.Excess {
	if r.own == nil {
		return nil
	}
	settings, _ := r.own() // one with a mistake never applies, and so quiets nothing
	var all []*fact.Excess
	add := func(at fact.Position, witness string) {
		all = append(all, &fact.Excess{Origin: fact.StatedAt(at), Comparison: fact.AgainstOld, Witness: witness, Limit: "the old revision"})
	}
	for _, glob := range settings.Exclude {
		add(glob.At, fmt.Sprintf("leaving `%s` unexamined", glob.Pattern))
	}
	for _, glob := range settings.Hosts {
		add(glob.At, fmt.Sprintf("treating `%s` as the organisation's own", glob.Pattern))
	}
	for _, selector := range settings.NotGuests {
		add(selector.Path.At, fmt.Sprintf("grading %q in `%s` as no guest", selector.Subjects, selector.Path.Pattern))
	}
	for _, override := range settings.Severity {
		if override.Severity < finding.High {
			add(override.At, fmt.Sprintf("grading `%s` as %s", override.Rule, override.Severity))
		}
	}
	for _, exception := range settings.Exceptions {
		add(exception.At, fmt.Sprintf("an exception for `%s` in `%s`", exception.Rule, exception.Path.Pattern)+
			clause(" for ", exception.Subject)+clause(" on finding ", exception.Fingerprint)+clause(" until ", exception.Expires))
	}
	return all
}

func clause(lead, value string) string {
	if value == "" {
		return ""
	}
	return lead + value
}
