package engine

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/app/inventory"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// A focus narrows a result to what the named paths affect: their own findings, and
// those of every subject that they help to define or that they bind.
type focus struct {
	*Reading
	affected map[*fact.Subject]bool
	labels   map[string]bool
	// policies holds the paths of the files that were read as one.
	policies map[string]bool
}

func (r *Reading) narrow(result *finding.Result) {
	f := focus{Reading: r, affected: map[*fact.Subject]bool{}, labels: map[string]bool{}, policies: map[string]bool{}}
	for _, examined := range result.Examined {
		f.policies[examined.Path] = f.policies[examined.Path] || examined.Format == policyFormat
	}
	result.OtherWorkloads = 0
	defined := slices.DeleteFunc(slices.Clone(r.Subjects), func(subject *fact.Subject) bool { return !f.defines(subject) })
	result.Inventory = inventory.Take(defined)
	for _, subject := range defined {
		if !isOnlyListed(subject) {
			f.affected[subject], f.labels[subject.Label] = true, true
			if subject.IsWorkload() && subject.Role != fact.Guest {
				result.OtherWorkloads++
			}
		}
	}
	setAside := map[string]bool{}
	result.Findings = slices.DeleteFunc(result.Findings, func(found finding.Finding) bool {
		isAside := !f.keeps(found)
		setAside[found.Location.Path] = setAside[found.Location.Path] || isAside
		return isAside
	})
	result.Accepted = slices.DeleteFunc(result.Accepted, func(accepted finding.Accepted) bool { return !f.keeps(accepted.Finding) })
	result.Guests = slices.DeleteFunc(result.Guests, func(label string) bool { return !f.labels[label] })
	result.Coverage = slices.DeleteFunc(result.Coverage, func(row finding.Coverage) bool { return !f.labels[row.Subject] })
	result.Skipped = slices.DeleteFunc(result.Skipped, func(skipped fact.Skipped) bool { return !f.bearsOn(skipped, result.Findings) })
	result.Skipped = append(result.Skipped, f.unread(result)...)
	// A neighbour whose findings are left out, or that was read in vain, must not look examined.
	isInVain := len(f.affected) == 0 && len(result.Findings) == 0
	result.Examined = slices.DeleteFunc(result.Examined, func(examined fact.Examined) bool {
		return setAside[examined.Path] || isInVain && !f.Workspace.CoversShown(examined.Path)
	})
}

// isOnlyListed reports whether a subject is there for the inventory alone, and so affects nothing.
func isOnlyListed(subject *fact.Subject) bool {
	return len(subject.Facts) > 0 && len(fact.All[fact.Component](subject)) == len(subject.Facts)
}

func (f focus) defines(subject *fact.Subject) bool {
	return slices.ContainsFunc(subject.Files, f.Workspace.Covers) ||
		slices.ContainsFunc(subject.Facts, func(each fact.Fact) bool { return f.Workspace.CoversShown(each.Source().At.Path) })
}

func (f focus) keeps(found finding.Finding) bool {
	isPolicyFinding := found.Rule.Group() == "policy" || found.Rule.Group() == "input"
	return f.Workspace.CoversShown(found.Location.Path) || f.affected[found.About] ||
		slices.ContainsFunc(found.Related, func(related fact.Related) bool { return f.Workspace.CoversShown(related.Path) }) ||
		isPolicyFinding && slices.ContainsFunc(found.About.Policies, func(policy *fact.Subject) bool { return f.affected[policy] }) ||
		isSupplied(f.options.inRoot(found.Location.Path)) ||
		// Nothing says what a broken policy binds. One in a directory above is taken to bind the named paths.
		found.Rule.LeavesUnread() && f.policies[found.Location.Path] && f.holdsNamed(path.Dir(f.options.inRoot(found.Location.Path)))
}

func (f focus) holdsNamed(dir string) bool {
	isBelow := func(named string) bool { return dir == "." || named == dir || strings.HasPrefix(named, dir+"/") }
	return slices.ContainsFunc(f.Workspace.Dirs, isBelow) || slices.ContainsFunc(f.Workspace.Files, isBelow)
}

// bearsOn leaves out what was skipped elsewhere in the root, of which the summary says enough.
func (f focus) bearsOn(skipped fact.Skipped, kept []finding.Finding) bool {
	name := f.options.inRoot(skipped.Path)
	return name == f.options.Root || f.Workspace.CoversShown(skipped.Path) || f.holdsNamed(name) || f.policies[skipped.Path] ||
		slices.ContainsFunc(kept, func(found finding.Finding) bool { return found.Location.Path == skipped.Path })
}

// unread lists the named files that no format took, and the rest of the root.
func (f focus) unread(result *finding.Result) []fact.Skipped {
	isListed := map[string]bool{}
	for _, each := range result.Examined {
		isListed[f.options.inRoot(each.Path)] = true
	}
	for _, each := range result.Skipped {
		isListed[f.options.inRoot(each.Path)] = true
	}
	var skipped []fact.Skipped
	for _, file := range f.Workspace.Files {
		if !isListed[file] {
			skipped = append(skipped, fact.Skipped{Path: Display(f.options.Root + "/" + file), Reason: "in no format that bulkhead reads"})
		}
	}
	return append(skipped, fact.Skipped{Path: Display(f.options.Root), Reason: "apart from the named paths and what they affect"})
}
