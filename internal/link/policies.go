package link

import (
	"path"
	"slices"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead-lint/bulkhead/internal/distinct"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

type policyKey struct{ name, file string }

// bindPolicies fills Subject.Policies from within, appliesTo, --policy and --within.
func bindPolicies(subjects []*fact.Subject, trust bool) {
	var policies, others []*fact.Subject
	named := map[policyKey]*fact.Subject{}
	for _, subject := range subjects {
		if subject.Kind == fact.KindPolicy {
			subject.Trusted = trust || bindingOf(subject) != fact.InTarget
			policies = append(policies, subject)
			named[policyKey{subject.Name, subject.File}] = subject
		} else if subject.Kind != fact.KindFile || hidesAgent(subject) {
			others = append(others, subject)
		}
	}
	// A guest that only the target's own policy makes must not draw --policy away from the other workloads.
	files, evident := sortedFiles(others), guestsOrAll(others)
	for _, policy := range policies {
		for within := range fact.Of[fact.Within](policy) {
			bind(named[policyKey{within.Name, within.File}], policy)
		}
		for selector := range fact.Of[fact.AppliesTo](policy) {
			applySelector(policy, selector, files)
		}
	}
	for _, policy := range policies {
		switch bindingOf(policy) {
		case fact.FromWithin:
			bind(policy, policies...)
			bind(policy, guestsAmong(others)...)
		case fact.FromPolicy:
			bind(policy, slices.Concat(evident, guestsAmong(others))...)
		case fact.InTarget:
		}
	}
	for _, subject := range subjects {
		subject.Policies = distinct.Of(subject.Policies)
	}
	stateIdle(policies, subjects)
}

// stateIdle marks each policy that nothing is held to. Instruction files alone are no guest.
func stateIdle(policies, subjects []*fact.Subject) {
	isUsed := map[*fact.Subject]bool{}
	for _, subject := range subjects {
		for _, policy := range subject.Policies {
			isUsed[policy] = isUsed[policy] || subject.Agent != knowledge.AnyAgent
		}
	}
	for _, policy := range policies {
		if header := fact.First[fact.PolicyHeader](policy); header != nil {
			header.Idle = !isUsed[policy]
		}
	}
}

// hidesAgent reports whether a file starts or configures an agent that was not understood, which a policy binds all the same.
func hidesAgent(file *fact.Subject) bool {
	return slices.ContainsFunc(fact.All[fact.Problem](file), func(problem *fact.Problem) bool { return problem.Kind == fact.NotUnderstood })
}

func bindingOf(policy *fact.Subject) fact.Binding {
	if header := fact.First[fact.PolicyHeader](policy); header != nil {
		return header.Binding
	}
	return fact.InTarget
}

// bind makes a workload a guest, since whatever a policy applies to is one.
func bind(policy *fact.Subject, bound ...*fact.Subject) {
	for _, subject := range bound {
		isRepeat := len(subject.Policies) > 0 && subject.Policies[len(subject.Policies)-1] == policy
		if policy != nil && subject != policy && !isRepeat {
			subject.Policies = append(subject.Policies, policy)
			if subject.Role == fact.Bystander && subject.Kind != fact.KindFile {
				subject.Role = fact.Guest
			}
		}
	}
}

// applySelector ignores the selectors of a policy from outside the target, whose paths mean nothing here.
func applySelector(policy *fact.Subject, selector *fact.AppliesTo, files []statingFile) {
	if path.IsAbs(policy.File) {
		return
	}
	byFile := map[string][]*fact.Subject{}
	// A file does not leave its policy by a change of letter case, which its program may not notice.
	glob := strings.ToLower(selector.Glob)
	for _, subject := range candidates(files, glob) {
		if file, ok := selectedFile(subject, glob); ok {
			byFile[file] = append(byFile[file], subject)
		}
	}
	selectedAny := false
	for _, inFile := range byFile {
		selected := guestsOrAll(inFile)
		if len(selector.Subjects) > 0 {
			selected = slices.DeleteFunc(inFile, func(subject *fact.Subject) bool { return !MatchesName(selector.Subjects, subject) })
		}
		bind(policy, selected...)
		selectedAny = selectedAny || len(selected) > 0
	}
	if !selectedAny {
		policy.Add(&fact.Problem{
			Origin: selector.WithFix(remedy.CorrectSelector), Kind: fact.Ineffective,
			Reason: flaw.IdleSelector.With(selector.Glob),
		})
	}
}

// A statingFile is a file that states a layer of a subject.
type statingFile struct {
	name    string
	subject *fact.Subject
}

func sortedFiles(subjects []*fact.Subject) []statingFile {
	var files []statingFile
	for _, subject := range subjects {
		for _, name := range subject.Files {
			files = append(files, statingFile{strings.ToLower(name), subject})
		}
	}
	slices.SortFunc(files, func(a, b statingFile) int { return strings.Compare(a.name, b.name) })
	return files
}

// candidates returns the subjects with a file that starts as a glob does, so that each selector need not try them all.
func candidates(files []statingFile, glob string) []*fact.Subject {
	// "dir/**" also matches "dir".
	start := strings.TrimSuffix(glob[:strings.IndexAny(glob+"*", `*?[{\`)], "/")
	i, _ := slices.BinarySearchFunc(files, start, func(file statingFile, name string) int { return strings.Compare(file.name, name) })
	var subjects []*fact.Subject
	for ; i < len(files) && strings.HasPrefix(files[i].name, start); i++ {
		subjects = append(subjects, files[i].subject)
	}
	return distinct.Of(subjects)
}

func selectedFile(subject *fact.Subject, glob string) (string, bool) {
	for _, file := range subject.Files {
		if name := strings.ToLower(file); doublestar.MatchUnvalidated(glob, name) || doublestar.MatchUnvalidated(glob+"/**", name) {
			return file, true
		}
	}
	return "", false
}

// MatchesName reports whether a subject's name matches any of the globs.
func MatchesName(globs []string, subject *fact.Subject) bool {
	return slices.ContainsFunc(globs, func(glob string) bool { return glob == "*" || doublestar.MatchUnvalidated(glob, subject.Name) })
}

func guestsAmong(subjects []*fact.Subject) []*fact.Subject {
	return slices.DeleteFunc(slices.Clone(subjects), func(subject *fact.Subject) bool {
		return subject.Role != fact.Guest && subject.Kind != fact.KindRecord && subject.Kind != fact.KindFile
	})
}

// guestsOrAll returns the guests, or every workload when none is recognised as one.
func guestsOrAll(subjects []*fact.Subject) []*fact.Subject {
	guests := guestsAmong(subjects)
	if slices.ContainsFunc(guests, func(guest *fact.Subject) bool {
		return guest.Agent != knowledge.AnyAgent && guest.Kind != fact.KindFile
	}) {
		return guests
	}
	return slices.Clone(subjects)
}
