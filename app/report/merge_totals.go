package report

import (
	"maps"
	"slices"
	"strconv"

	"github.com/bulkhead-lint/bulkhead/internal/distinct"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// boundaries are the rule groups that every report has a total for.
var boundaries = []string{"execution", "egress", "identity", "control"}

// A total counts the findings of one target or rule group, or of all.
type total struct {
	Name     string                   `json:"name"`
	Total    int                      `json:"total"`
	Severity map[finding.Severity]int `json:"severity"`
}

// totals count the findings that a result shows.
type totals struct {
	All        total                  `json:"all"`
	ByTarget   []total                `json:"byTarget"`
	ByBoundary []total                `json:"byBoundary"`
	ByStatus   map[finding.Status]int `json:"byStatus,omitempty"`
}

// totalsOf returns nil for a result that is not a merged report.
func totalsOf(result finding.Result) *totals {
	if len(result.Targets) == 0 {
		return nil
	}
	return &totals{
		All:        totalBy(result, []string{"all"}, func(finding.Finding) string { return "all" })[0],
		ByTarget:   totalBy(result, targetIDs(result), func(found finding.Finding) string { return found.Target }),
		ByBoundary: totalByGroup(result),
		ByStatus:   statusCounts(result),
	}
}

func totalByGroup(result finding.Result) []total {
	return totalBy(result, boundaries, func(found finding.Finding) string { return found.Rule.Group() })
}

// totalBy has a row for each of the given names, in their order, and then for any other that a finding has.
func totalBy(result finding.Result, names []string, nameOf func(finding.Finding) string) []total {
	groups := map[string][]finding.Finding{}
	for _, found := range result.Findings {
		groups[nameOf(found)] = append(groups[nameOf(found)], found)
	}
	var rows []total
	for _, name := range distinct.By(slices.Concat(names, slices.Sorted(maps.Keys(groups))), itself) {
		row := total{Name: name, Total: len(groups[name]), Severity: map[finding.Severity]int{}}
		for _, severity := range shownSeverities(result) {
			row.Severity[severity] = 0
		}
		maps.Copy(row.Severity, bySeverity(groups[name]))
		rows = append(rows, row)
	}
	return rows
}

// shownSeverities leaves out the levels that were filtered, for which a zero would be false.
func shownSeverities(result finding.Result) []finding.Severity {
	return slices.DeleteFunc(finding.Severities(), func(severity finding.Severity) bool { return severity < result.Options.MinSeverity })
}

// A countTable is totals laid out for a format that has tables. The first cell of a row is text from a target.
type countTable struct {
	Header []string
	Rows   [][]string
}

func totalTables(result finding.Result) []countTable {
	counted := totalsOf(result)
	if counted == nil {
		return nil
	}
	layOut := func(title string, rows []total) countTable {
		table := countTable{Header: []string{title}}
		for _, severity := range shownSeverities(result) {
			table.Header = append(table.Header, capitalised(severity.String()))
		}
		table.Header = append(table.Header, "Total")
		for _, row := range append(rows, counted.All) {
			cells := []string{row.Name}
			for _, severity := range shownSeverities(result) {
				cells = append(cells, strconv.Itoa(row.Severity[severity]))
			}
			table.Rows = append(table.Rows, append(cells, strconv.Itoa(row.Total)))
		}
		return table
	}
	return []countTable{layOut("Target", counted.ByTarget), layOut("Boundary", counted.ByBoundary)}
}
