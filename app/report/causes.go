package report

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/rules"
	"github.com/bulkhead-lint/bulkhead/rules/framework"
)

// A cause is the findings of one rule, worst first.
type cause struct {
	Rule finding.RuleID
	// Why and Fix are empty for a rule of another version.
	Title, Why, Fix string
	Frameworks      framework.Entries
	Findings        []finding.Finding
	Levels          []levelCount
}

// causesOf puts first the cause with the most findings at the gravest level.
func causesOf(result finding.Result) []*cause {
	catalogue := map[finding.RuleID]*rules.Rule{}
	for _, rule := range rules.With(result.OwnRules) {
		catalogue[rule.ID] = rule
	}
	causes := mapped(groupBy(result.Findings, func(found finding.Finding) finding.RuleID { return found.Rule }), func(findings []finding.Finding) *cause {
		slices.SortStableFunc(findings, func(a, b finding.Finding) int { return cmp.Compare(b.Severity, a.Severity) })
		id := findings[0].Rule
		made := &cause{Rule: id, Title: string(id), Frameworks: framework.Of(id), Findings: findings, Levels: levelsOf(bySeverity(findings))}
		if rule := catalogue[id]; rule != nil {
			made.Title, made.Why, made.Fix = titleOf(rule), rule.Why, rule.Fix
		}
		if id.Group() == "route" && made.Why != "" {
			made.Title = "A route: " + routeName(finding.Route{Rule: id})
		}
		return made
	})
	slices.SortStableFunc(causes, func(a, b *cause) int {
		return cmp.Or(cmp.Compare(b.Levels[0].Severity, a.Levels[0].Severity), cmp.Compare(b.Levels[0].Count, a.Levels[0].Count), cmp.Compare(a.Rule, b.Rule))
	})
	return causes
}

// titleOf leaves out what follows the first clause of a summary, which is about grading.
func titleOf(rule *rules.Rule) string {
	title, _, _ := strings.Cut(rule.Summary, "; ")
	title, _, _ = strings.Cut(title, ". ")
	return title
}

// Targets names those with its gravest findings, and of those the ones with the most.
func (c *cause) Targets() string {
	groups := largestFirst(groupBy(c.Findings, func(found finding.Finding) string { return found.Target }))
	slices.SortStableFunc(groups, func(a, b []finding.Finding) int { return cmp.Compare(b[0].Severity, a[0].Severity) })
	return namesWithCounts(groups, func(found finding.Finding) string { return found.Target }, 4)
}

// Spread counts the targets that have it.
func (c *cause) Spread() int {
	return len(countBy(c.Findings, func(found finding.Finding) string { return found.Target }))
}

// A frameworkView is the entries of one framework that findings bear on.
type frameworkView struct {
	*framework.Framework
	Entries []*entryView
}

type entryView struct {
	*framework.Entry
	Findings int
	Worst    finding.Severity
}

// frameworksOf lists entries in the order of their gravest causes.
func frameworksOf(causes []*cause) (views []frameworkView) {
	for _, each := range framework.All() {
		view, byID := frameworkView{Framework: each}, map[string]*entryView{}
		for _, found := range causes {
			for _, entry := range found.Frameworks.In(each) {
				if byID[entry.ID] == nil {
					byID[entry.ID] = &entryView{Entry: entry, Worst: found.Levels[0].Severity}
					view.Entries = append(view.Entries, byID[entry.ID])
				}
				byID[entry.ID].Findings += len(found.Findings)
			}
		}
		if len(view.Entries) > 0 {
			views = append(views, view)
		}
	}
	return views
}

// An ownerRow counts the findings of one owner. That for findings with none has no name.
type ownerRow struct {
	Name   string
	Counts map[finding.Severity]int
}

// ownersOf ranks them by their gravest findings. It returns nothing if no finding has an owner.
func ownersOf(findings []finding.Finding) (rows []*ownerRow) {
	byName := map[string]*ownerRow{}
	for _, found := range findings {
		for _, name := range ownersOrNone(found) {
			key := strings.ToLower(name)
			if byName[key] == nil {
				byName[key] = &ownerRow{Name: name, Counts: map[finding.Severity]int{}}
				rows = append(rows, byName[key])
			}
			byName[key].Counts[found.Severity]++
		}
	}
	if len(rows) == 1 && rows[0].Name == "" {
		return nil
	}
	levels := func(row *ownerRow) []int {
		return mapped(finding.Severities(), func(severity finding.Severity) int { return row.Counts[severity] })
	}
	slices.SortStableFunc(rows, func(a, b *ownerRow) int { return slices.Compare(levels(b), levels(a)) })
	return rows
}

func ownersOrNone(found finding.Finding) []string {
	if len(found.Owners) == 0 {
		return []string{""}
	}
	return found.Owners
}
