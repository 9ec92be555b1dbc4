package finding

import (
	"path"
	"slices"
	"strings"
)

// InRoot returns a path of the target's result relative to its root. One outside the root comes back as it is.
func (t Target) InRoot(shown string) string {
	switch {
	case t.WorkDir != "" && !isAbsolute(shown):
		return path.Join(t.WorkDir, shown)
	case shown == t.Root:
		return "."
	case t.Root == "":
		return shown
	}
	return strings.TrimPrefix(shown, strings.TrimSuffix(t.Root, "/")+"/")
}

// isAbsolute also knows a Windows drive, since results travel between systems.
func isAbsolute(shown string) bool {
	return path.IsAbs(shown) || strings.HasPrefix(shown[min(len(shown), 1):], ":/")
}

// A Reach is what the audits of one target looked at.
type Reach struct {
	audits []Target
	// examined and unread hold files and directories.
	examined, unread map[string]bool
}

// Audits returns the audits of a result by the id that its parts carry, which is empty outside a merged report.
func (r Result) Audits() map[string][]Target {
	if len(r.Targets) == 0 {
		return map[string][]Target{"": {r.Target}}
	}
	audits := map[string][]Target{}
	for _, target := range r.Targets {
		audits[target.ID] = append(audits[target.ID], target)
	}
	return audits
}

// Reaches returns what a result looked at, by the same ids.
func (r Result) Reaches() map[string]Reach {
	reaches := map[string]Reach{}
	for id, audits := range r.Audits() {
		reaches[id] = Reach{audits: audits, examined: map[string]bool{}, unread: map[string]bool{}}
	}
	note := func(id, shown string, wasRead bool) {
		if reach, known := reaches[id]; known && wasRead {
			reach.examined[baseOf(reach.audits).InRoot(shown)] = true
		} else if known {
			reach.unread[path.Clean(baseOf(reach.audits).InRoot(shown))] = true
		}
	}
	for _, each := range r.Examined {
		note(each.Target, each.Path, true)
	}
	for _, each := range r.Skipped {
		note(each.Target, each.Path, false)
	}
	for _, found := range r.Every() {
		if found.Rule.LeavesUnread() {
			note(found.Target, found.Location.Path, false)
		}
	}
	return reaches
}

// baseOf returns the root that audits share, or none.
func baseOf(audits []Target) Target {
	if len(audits) == 0 || slices.ContainsFunc(audits, func(other Target) bool { return other.Root != audits[0].Root || other.WorkDir != audits[0].WorkDir }) {
		return Target{}
	}
	return audits[0]
}

// Covers reports whether something that earlier audits found at a path would have been found again, were it still true.
func (r Reach) Covers(earlier []Target, shown string) bool {
	for _, audit := range earlier {
		if audit.Kind != "" && countOfKind(r.audits, audit.Kind) < countOfKind(earlier, audit.Kind) {
			return false // one of them was not repeated
		}
	}
	if base := baseOf(earlier); base.Root != "" && baseOf(r.audits).Root != "" {
		return r.holds(base.InRoot(shown))
	}
	// Nothing says where the path starts, so it must be covered either way.
	return r.holds(shown) && r.holds(baseOf(r.audits).InRoot(shown))
}

// Read reports whether a file that earlier audits showed at a path was examined again.
func (r Reach) Read(earlier []Target, shown string) bool {
	return r.examined[baseOf(earlier).InRoot(shown)] || r.examined[baseOf(r.audits).InRoot(shown)]
}

func countOfKind(audits []Target, kind TargetKind) int {
	return len(slices.DeleteFunc(slices.Clone(audits), func(audit Target) bool { return audit.Kind != kind }))
}

// holds takes a file that was neither read nor left out as gone, but only where a walk would have come by it.
func (r Reach) holds(name string) bool {
	isOutside := isAbsolute(name) && baseOf(r.audits).Root != ""
	for ; !r.unread[name]; name = path.Dir(name) {
		if r.examined[name] {
			return true
		}
		if name == path.Dir(name) {
			return len(r.examined) > 0 && (countOfKind(r.audits, TargetImage) > 0 || countOfKind(r.audits, TargetTree) > 0 && !isOutside)
		}
	}
	return false
}
