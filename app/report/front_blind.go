package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/distinct"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// A blindSpot is all that went unexamined for one reason.
type blindSpot struct {
	What  string
	Items []blindItem
}

type blindItem struct {
	Target   string
	Location fact.Position
	Why      string
}

// blindSpotsOf takes every finding, since neither accepting nor hiding one gets its file read.
func blindSpotsOf(whole finding.Result) []*blindSpot {
	var empty, unread, unresolved, unverified []blindItem
	hasSources := countBy(whole.Examined, func(each fact.Examined) string { return each.Target })
	for _, id := range targetIDs(whole) {
		if hasSources[id] == 0 {
			empty = append(empty, blindItem{Target: id, Why: "Nothing in it was recognised or could be read."})
		}
	}
	isUnread := map[[2]string]bool{}
	for _, found := range whole.Every() {
		item, file := blindItem{found.Target, found.Location, found.Message}, [2]string{found.Target, found.Location.Path}
		switch {
		case found.Rule == "input/unresolved":
			unresolved = append(unresolved, item)
		case found.Rule.LeavesUnread() && !isUnread[file]:
			unread, isUnread[file] = append(unread, item), true
		}
	}
	for _, each := range whole.Unverified {
		unverified = append(unverified, blindItem{each.Target, each.Location, fmt.Sprintf("%s (promised by %s for %s)", each.Promise, each.Policy, each.Subject)})
	}
	spots := []*blindSpot{
		{counted(len(empty), "target") + " with nothing examined", empty},
		{counted(len(unread), "file") + " not read, or not in full", unread},
		{counted(len(unresolved), "value") + " that could not be resolved", unresolved},
		{counted(len(unverified), "policy promise") + " that could not be checked", unverified},
	}
	skipped := slices.DeleteFunc(slices.Clone(whole.Skipped), func(each fact.Skipped) bool { return isUnread[[2]string{each.Target, each.Path}] })
	for _, same := range largestFirst(groupBy(skipped, func(each fact.Skipped) string { return each.Reason })) {
		what := counted(len(same), "item") + " left out"
		if strings.HasPrefix(same[0].Path, "findings below ") {
			what = capitalised(strings.Join(distinct.By(mapped(same, func(each fact.Skipped) string { return each.Path }), itself), ", "))
		}
		spots = append(spots, &blindSpot{what + " (" + strings.TrimSuffix(same[0].Reason, ".") + ")", mapped(same, func(each fact.Skipped) blindItem {
			return blindItem{each.Target, fact.Position{Path: each.Path}, each.Reason}
		})})
	}
	return slices.DeleteFunc(spots, func(spot *blindSpot) bool { return len(spot.Items) == 0 })
}

// Briefly says where it is: in a fleet the targets, and otherwise the files.
func (s *blindSpot) Briefly(isFleet bool) string { return s.where(isFleet, 2) }

// Where is Briefly with more names.
func (s *blindSpot) Where(isFleet bool) string { return s.where(isFleet, 8) }

func (s *blindSpot) where(isFleet bool, most int) string {
	name := func(item blindItem) string {
		if isFleet {
			return item.Target
		}
		return "`" + cmp.Or(item.Location.Path, item.Target) + "`"
	}
	return namesWithCounts(largestFirst(groupBy(s.Items, name)), name, most)
}

// namesWithCounts lists the first groups, each with its size where that tells something.
func namesWithCounts[T any](groups [][]T, name func(T) string, most int) string {
	return firstOf(mapped(groups, func(same []T) string {
		if len(same) == 1 || len(groups) == 1 {
			return name(same[0])
		}
		return fmt.Sprintf("%s (%d)", name(same[0]), len(same))
	}), most)
}
