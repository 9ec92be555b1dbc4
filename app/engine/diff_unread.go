package engine

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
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
		excess := unseenChange(file.Position, name+" "+string(sum), flaw.ChangedUnreadFile)
		if file.isRejected {
			excess.Unseen, excess.Fix = flaw.ChangedRejectedFile, remedy.CorrectFile
		}
		if !file.showsAgent && !graded[oldName] && !isStrict {
			excess.Narrow = "nothing in it shows a coding agent"
		}
		subject.Add(excess)
	}
	subject.Add(removedUnread(before, after)...)
	subject.Add(changedScripts(before, after)...)
	return subject
}

func unseenChange(at fact.Position, grounds string, unseen fact.Remark) *fact.Excess {
	return &fact.Excess{
		Origin:     fact.StatedAt(at).WithFix(remedy.ReviewChange),
		Comparison: fact.AgainstOld, Witness: "whatever this file now holds", Limit: "the old revision", Grounds: grounds, Unseen: unseen,
	}
}

// removedUnread reports settings that were not understood and are gone or emptied, since they may have forbidden something.
func removedUnread(before, after *Reading) (excesses []fact.Fact) {
	stillUnread := unreadNames(after, before)
	for _, file := range before.unreadFiles(before.focused()) {
		name := before.options.inRoot(file.Path)
		if file.isNotUnderstood && file.showsAgent && knowledge.IsUnreadAgentSettings(name) && !stillUnread[name] {
			excesses = append(excesses, unseenChange(fact.Position{Path: after.shown(name)}, name+" gone", flaw.RemovedUnreadSettings))
		}
	}
	return excesses
}

// unreadNames lists what one side could not read, by the other's names.
func unreadNames(in, other *Reading) map[string]bool {
	names := map[string]bool{}
	for _, file := range in.unreadFiles(in.focused()) {
		names[counterpart(in.options.inRoot(file.Path), in, other)] = true
	}
	return names
}

// changedScripts reports the scripts that run unasked and have changed or gone. What they newly fetch, read or send is compared as well.
func changedScripts(before, after *Reading) (excesses []fact.Fact) {
	skipped := unreadNames(after, before)
	for _, name := range scriptsOf(after.focused()) {
		old, sum := before.digests[name], after.digests[name]
		switch at := (fact.Position{Path: after.shown(name)}); {
		case skipped[name], old == "", old == sum, old == missing:
		case sum == missing:
			excesses = append(excesses, unseenChange(at, name+" gone", flaw.RemovedHookScript))
		default:
			changed := unseenChange(at, name+" "+string(sum), fact.Remark{})
			changed.Witness, changed.Narrow = "the changed commands of this script to run unasked", "what they fetch, read and send is judged by itself"
			excesses = append(excesses, changed)
		}
	}
	return excesses
}

// scriptsOf returns the files of the checkout that run unasked.
func scriptsOf(subjects []*fact.Subject) (names []string) {
	for _, subject := range subjects {
		for script := range fact.Of[fact.RunsFile](subject) {
			if name, inCheckout := script.Path.InCheckout(); inCheckout {
				names = append(names, name)
			}
		}
	}
	slices.Sort(names)
	return slices.Compact(names)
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
	stillUnread := unreadNames(after, before)
	files := slices.DeleteFunc(before.unreadFiles(before.focused()), func(file unreadFile) bool {
		name := before.options.inRoot(file.Path)
		isThere := after.hasDir(name) || after.digests[name] != "" && after.digests[name] != missing && file.showsAgent
		return file.isRejected || stillUnread[name] || !isThere
	})
	if len(files) == 0 {
		return nil
	}
	return []string{fmt.Sprintf("In the old revision %d of the files, such as `%s`, could not be read in full, so what they allow may count as new.", len(files), files[0].Path)}
}
