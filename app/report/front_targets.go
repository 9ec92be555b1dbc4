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

// A targetRow is what was found in one target. A row that sums others has no rank.
type targetRow struct {
	Rank     int
	ID       string
	Audits   []finding.Target
	Examined []fact.Examined
	Routes   int
	Counts   map[finding.Severity]int
	// Blind counts what was not examined in it.
	Blind int
}

// rankTargets orders them by their worst finding, then by routes, then by the number of findings at each level.
func rankTargets(whole finding.Result, spots []*blindSpot) (rows []*targetRow) {
	byID := map[string]*targetRow{}
	rowOf := func(id string) *targetRow {
		if len(whole.Targets) == 0 {
			id = whole.Target.ID
		}
		if byID[id] == nil {
			byID[id] = &targetRow{ID: id, Counts: map[finding.Severity]int{}}
			rows = append(rows, byID[id])
		}
		return byID[id]
	}
	for _, audit := range auditsOf(whole) {
		rowOf(audit.ID).Audits = append(rowOf(audit.ID).Audits, audit)
	}
	for _, found := range whole.Findings {
		rowOf(found.Target).Counts[found.Severity]++
	}
	for _, route := range whole.Routes {
		rowOf(route.Target).Routes++
	}
	for _, each := range whole.Examined {
		rowOf(each.Target).Examined = append(rowOf(each.Target).Examined, each)
	}
	for _, spot := range spots {
		for _, item := range spot.Items {
			rowOf(item.Target).Blind++
		}
	}
	slices.SortStableFunc(rows, func(a, b *targetRow) int { return slices.Compare(b.risk(), a.risk()) })
	for i, row := range rows {
		row.Rank = i + 1
	}
	return rows
}

// risk puts a target of which nothing is known straight after those with a high finding.
func (t *targetRow) risk() []int {
	counts := t.Counts
	return []int{
		min(counts[finding.Critical], 1), min(counts[finding.High]+counts[finding.Critical], 1), t.Routes, counts[finding.Critical], counts[finding.High],
		-min(len(t.Examined), 1), counts[finding.Medium], counts[finding.Low], t.Blind,
	}
}

func (t *targetRow) grave() int { return t.Counts[finding.Critical] + t.Counts[finding.High] }

func sumOf(rows []*targetRow) *targetRow {
	sum := &targetRow{ID: counted(len(rows), "more target"), Counts: map[finding.Severity]int{}}
	for _, row := range rows {
		sum.Routes, sum.Blind = sum.Routes+row.Routes, sum.Blind+row.Blind
		for severity, count := range row.Counts {
			sum.Counts[severity] += count
		}
	}
	return sum
}

// NotExamined is a count, or says that it is everything.
func (t *targetRow) NotExamined() string {
	if t.Rank > 0 && len(t.Examined) == 0 {
		return "all"
	}
	return fmt.Sprint(t.Blind)
}

// Revisions is empty for a kind of target that has none, such as a host.
func (t *targetRow) Revisions() string { return t.revisions(itself) }

// ShortRevisions is Revisions for a narrow column.
func (t *targetRow) ShortRevisions() string {
	return t.revisions(func(id string) string { return fmt.Sprintf("%.12s", strings.TrimPrefix(id, "sha256:")) })
}

func (t *targetRow) revisions(spell func(string) string) string {
	var spelt []string
	for _, audit := range t.Audits {
		if audit.Revision != "" || audit.Kind == finding.TargetTree {
			spelt = append(spelt, cmp.Or(spell(audit.Revision), "unknown"))
		}
	}
	return firstFew(distinct.By(spelt, itself))
}

// Audited gives the kind and day of each audit.
func (t *targetRow) Audited() string {
	return firstFew(distinct.By(mapped(t.Audits, func(audit finding.Target) string { return kindNoun(audit) + ", " + cmp.Or(audit.Date, "undated") }), itself))
}

// Formats counts its sources.
func (t *targetRow) Formats() string {
	return cmp.Or(tally(t.Examined, func(each fact.Examined) string { return string(each.Format) }), "nothing")
}

// Paths names its sources.
func (t *targetRow) Paths() []string {
	return mapped(t.Examined, func(each fact.Examined) string { return strings.TrimPrefix(each.Path, t.ID+"/") })
}
