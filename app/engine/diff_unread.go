package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// changedUnread reports each file that is new or changed and cannot be read, since history excuses only what stayed the same.
func changedUnread(before, after *Reading) *fact.Subject {
	subject := &fact.Subject{Kind: fact.KindFile, Label: "unread files"}
	graded := gradedFiles(before)
	isStrict := after.options.AllWorkloads || slices.ContainsFunc(after.Subjects, isSuppliedPolicy)
	for _, file := range after.unreadFiles(after.focused()) {
		name := after.options.inRoot(file.Path)
		oldName, sum := counterpart(name, after, before), after.digests[name]
		if isSupplied(name) || sum != "" && sum == before.digests[oldName] {
			continue
		}
		excess := &fact.Excess{
			Origin:     fact.StatedAt(file.Position).WithFix("Review the change by hand and have it approved, or make the file readable."),
			Comparison: fact.AgainstOld, Witness: "whatever this file now holds", Limit: "the old revision", Grounds: name + " " + string(sum),
			Unseen: "This file is new or changed and could not be read in full, so the change may allow anything.",
		}
		if file.isRejected {
			excess.Unseen, excess.Fix = "This file is new or changed and its program rejects it, so what it forbids is allowed.", "Correct the file."
		}
		if !file.showsAgent && !graded[oldName] && !isStrict {
			excess.Narrow = "nothing in it shows a coding agent"
		}
		subject.Add(excess)
	}
	return subject
}

func isSuppliedPolicy(subject *fact.Subject) bool {
	header := fact.First[fact.PolicyHeader](subject)
	return header != nil && header.Binding != fact.InTarget
}

// gradedFiles are those that defined a guest or a policy.
func gradedFiles(reading *Reading) map[string]bool {
	files := map[string]bool{}
	for _, subject := range reading.Subjects {
		for _, file := range subject.Files {
			files[file] = files[file] || subject.Role != fact.Bystander || subject.Kind == fact.KindPolicy
		}
	}
	return files
}

// counterpart returns what one side calls a file of the other. Two named files are one, whatever they are called.
func counterpart(name string, in, other *Reading) string {
	if in.Workspace.IsOneFile() && other.Workspace.IsOneFile() && name == in.Workspace.Files[0] {
		return other.Workspace.Files[0]
	}
	return name
}

// dropRestated leaves one finding for a file whose own already fails the gate.
func dropRestated(result *finding.Result, unread *fact.Subject) {
	fails := map[string]bool{}
	for _, found := range result.Findings {
		fails[found.Location.Path] = fails[found.Location.Path] || found.Rule.Group() == "input" && found.Severity >= finding.High
	}
	result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool { return found.About == unread && fails[found.Location.Path] })
}

// withoutUnread drops what seems taken away only because the new revision could not be read there.
func withoutUnread(narrowed []finding.Change, before, after *Reading) []finding.Change {
	for _, file := range after.unreadFiles(after.focused()) {
		name := counterpart(after.options.inRoot(file.Path), after, before)
		narrowed = slices.DeleteFunc(narrowed, func(change finding.Change) bool {
			return !file.isRejected && strings.HasPrefix(before.options.inRoot(change.Location.Path)+"/", name+"/")
		})
	}
	return narrowed
}

// notesOnOldSide explains why all that a file allows counts as new, as in a partial clone that lacks its old content.
func notesOnOldSide(before, after *Reading) []string {
	isUnread := map[string]bool{}
	for _, file := range after.unreadFiles(after.focused()) {
		isUnread[counterpart(after.options.inRoot(file.Path), after, before)] = true
	}
	files := slices.DeleteFunc(before.unreadFiles(before.focused()), func(file unreadFile) bool {
		return file.isRejected || !file.showsAgent || isUnread[before.options.inRoot(file.Path)]
	})
	if len(files) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("In the old revision %d of the files, such as `%s`, could not be read in full, so what they allow may count as new.", len(files), files[0].Path)}
}
