package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/distinct"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// A fold is findings that one fix answers, so that the table says it once.
type fold struct {
	finding.Finding
	entries []foldEntry
}

// A foldEntry is one message with every place where it applies.
type foldEntry struct {
	message string
	places  []fact.Position
	related []fact.Related
}

func folded(findings []finding.Finding) []*fold {
	type foldKey struct {
		severity    finding.Severity
		confidence  finding.Confidence
		rule        finding.RuleID
		fix, target string
		status      finding.Status
	}
	type entryKey struct {
		*fold
		message string
	}
	var folds []*fold
	byKey, entries := map[foldKey]*fold{}, map[entryKey]int{}
	for _, found := range findings {
		key := foldKey{found.Severity, found.Confidence, found.Rule, found.Fix, found.Target, found.Status}
		if byKey[key] == nil {
			byKey[key] = &fold{Finding: found}
			folds = append(folds, byKey[key])
		}
		into := byKey[key]
		slot, known := entries[entryKey{into, found.Message}]
		if !known {
			slot, entries[entryKey{into, found.Message}] = len(into.entries), len(into.entries)
			into.entries = append(into.entries, foldEntry{message: found.Message, related: slices.DeleteFunc(slices.Clone(found.Related), isRepeat)})
		}
		into.entries[slot].places = append(into.entries[slot].places, placesOf(found)...)
	}
	return folds
}

func isRepeat(related fact.Related) bool { return related.Label == finding.Repeated }

// placesOf lists every place at which a finding holds.
func placesOf(found finding.Finding) []fact.Position {
	places := []fact.Position{found.Location}
	for _, related := range found.Related {
		if isRepeat(related) {
			places = append(places, related.Position)
		}
	}
	return places
}

// otherPlaces names the places of the findings that are folded into one.
func otherPlaces(found finding.Finding) []string {
	places := mapped(found.Related[:min(len(found.Folded), len(found.Related))], func(related fact.Related) string { return related.String() })
	return slices.DeleteFunc(distinct.By(places, itself), func(place string) bool { return place == found.Location.String() })
}

// placeList names places with each path once: "a.json:3,4 b.json:9".
func placeList(places []fact.Position) []string {
	var names []string
	for i, place := range places {
		switch {
		case i > 0 && place.Path == places[i-1].Path && place.Line == places[i-1].Line:
		case i > 0 && place.Path == places[i-1].Path && place.Line > 0:
			names[len(names)-1] += fmt.Sprintf(", %d", place.Line)
		default:
			names = append(names, place.String())
		}
	}
	const most = 6
	if len(names) > most {
		names = append(names[:most], "and "+counted(len(names)-most, "more file"))
	}
	return names
}

// relatedNote points at the other places that explain an entry.
func (e foldEntry) relatedNote() string {
	const most = 2
	var notes []string
	listed := countBy(e.places, fact.Position.String)
	for _, related := range e.related {
		if len(notes) < most && related.Path != "" && listed[related.String()] == 0 {
			notes = append(notes, fmt.Sprintf("%s (%s)", related.Position, related.Label))
		}
	}
	if len(notes) == 0 {
		return ""
	}
	return "See " + strings.Join(slices.Compact(notes), ", ") + "."
}
