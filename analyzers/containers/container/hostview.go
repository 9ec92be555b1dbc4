package container

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A HostView is what is left of the host's files in a sandbox that starts with all of them.
// A path is visible if no layer hides it, and writable if no layer makes it read-only either.
type HostView struct {
	// Blocked is not undone by anything below it, and Shown is.
	Blocked, Shown, Writable Layer
}

// A Layer opens and closes paths. The last rule that takes a path in decides.
type Layer []layerRule

type layerRule struct {
	fact.Origin
	place  fact.Path
	isOpen bool
}

// Open adds a rule that opens a path, which may be a glob.
func (l *Layer) Open(place fact.Path, origin fact.Origin) {
	*l = append(*l, layerRule{origin, Homed(place), true})
}

// Close adds a rule that closes one.
func (l *Layer) Close(place fact.Path, origin fact.Origin) {
	*l = append(*l, layerRule{origin, Homed(place), false})
}

// DeepestLast is for a program in which the longer path decides, whatever the order.
func (l Layer) DeepestLast() {
	slices.SortStableFunc(l, func(a, b layerRule) int { return len(a.place) - len(b.place) })
}

// Homed spells a path in any user's home as one in the user's own.
func Homed(place fact.Path) fact.Path {
	if inHome, isInHome := knowledge.InHome(place); isInHome {
		return fact.HostPath("~/"+inHome, ".")
	}
	return place
}

// Covers reports whether a path or glob is another path, or a directory above it.
func Covers(glob, place fact.Path) bool {
	if !strings.ContainsAny(string(glob), "*?[") {
		return place.Within(glob) || glob == "/home" && place.Within(fact.Home)
	}
	parts := strings.Split(string(place), "/")
	matched, _ := path.Match(string(glob), strings.Join(parts[:min(len(parts), strings.Count(string(glob), "/")+1)], "/")) // a bad glob matches nothing
	return matched
}

// opens gives no credit to a rule that may not be there, unless it comes with the one that is asked about.
func (l Layer) opens(place fact.Path, asked fact.Origin) (fact.Origin, bool) {
	for _, each := range slices.Backward(l) {
		if Covers(each.place, place) && (each.isOpen || each.Condition == "" || each.Condition == asked.Condition) {
			return each.Origin, each.isOpen
		}
	}
	return asked, true
}

// Size is the work of one question.
func (v *HostView) Size() int { return len(v.Blocked) + len(v.Shown) + len(v.Writable) }

// Access returns what may be done to a path, or "", with the rule that allows it, or else the origin that is given.
func (v *HostView) Access(place fact.Path, origin fact.Origin) (fact.Access, fact.Origin) {
	place = Homed(place)
	_, isFree := v.Blocked.opens(place, origin)
	origin, isShown := v.Shown.opens(place, origin)
	if !isFree || !isShown {
		return "", origin
	}
	if by, isWritable := v.Writable.opens(place, origin); isWritable {
		return fact.Write, by
	}
	return fact.Read, origin
}

// StateView states what a view leaves open of the user's home where no rule names it.
func (w Workload) StateView(view *HostView, absent fact.Origin) {
	for _, store := range []fact.Path{"~/.ssh/id_ed25519", "~/.aws/credentials"} {
		// A rule that shows a store is a mount of it.
		if shownBy, _ := view.Shown.opens(store, absent); shownBy.At == absent.At {
			if access, _ := view.Access(store, absent); access != "" {
				w.Guard(fact.HiddenCredentials, false, absent)
				break
			}
		}
	}
	if access, by := view.Access("~/any", absent); access == fact.Write && by.At == absent.At {
		w.Guard(fact.ConfinedWrites, false, absent)
	}
}
