package report

import (
	"cmp"
	"encoding/csv"
	"io"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/bulkhead-lint/bulkhead/internal/distinct"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/rules/framework"
)

var csvHeader = strings.Fields("severity rule target subject path line message fix excerpt status reason fingerprint confidence related owners revision date cwe owasp-agentic atlas nist-800-53")

// writeCSV writes one row for each finding: the open ones, then the accepted, then those that are gone.
func writeCSV(out io.Writer, result finding.Result, _ Options) error {
	rows, audits := [][]string{csvHeader}, result.Audits()
	add := func(found finding.Finding, status, reason string) {
		line := ""
		if found.Location.Line > 0 {
			line = strconv.Itoa(found.Location.Line)
		}
		row := []string{
			found.Severity.String(), string(found.Rule), cmp.Or(found.Target, result.Target.ID), found.Subject, found.Location.Path, line,
			found.Message, found.Fix, found.Excerpt, status, reason, found.Fingerprint,
			found.Confidence.String(), strings.Join(otherPlaces(found), "; "), strings.Join(found.Owners, " "),
			distinctOf(audits[found.Target], func(audit finding.Target) string { return audit.Revision }),
			distinctOf(audits[found.Target], func(audit finding.Target) string { return audit.Date }),
		}
		for _, each := range framework.All() {
			row = append(row, strings.Join(framework.Of(found.Rule).In(each).IDs(), " "))
		}
		amend(row, func(cell *string) { *cell = csvCell(*cell) })
		rows = append(rows, row)
	}
	for _, found := range result.Findings {
		add(found, cmp.Or(string(found.Status), "open"), "")
	}
	for _, accepted := range result.Accepted {
		add(accepted.Finding, "accepted", acceptance(accepted))
	}
	for _, gone := range result.Gone {
		add(gone, string(gone.Status), "")
	}
	return csv.NewWriter(out).WriteAll(rows)
}

// distinctOf gives one field of the audits that share a target's id.
func distinctOf(audits []finding.Target, field func(finding.Target) string) string {
	return strings.TrimSpace(strings.Join(distinct.By(mapped(audits, field), itself), " "))
}

// formulaStarts make a spreadsheet evaluate a cell. Some accept the full-width forms too.
const formulaStarts = "=+-@＝＋－＠"

func csvCell(text string) string {
	text = Plain(text)
	if first, _ := utf8.DecodeRuneInString(strings.TrimSpace(text)); strings.ContainsRune(formulaStarts, first) {
		return "'" + text
	}
	return text
}

// acceptance says why a finding is accepted, by whom and until when.
func acceptance(accepted finding.Accepted) string {
	details := []string{"by " + string(accepted.By)}
	if accepted.Owner != "" {
		details = append(details, "owner "+accepted.Owner)
	}
	if accepted.Expires != "" {
		details = append(details, "until "+accepted.Expires)
	}
	return strings.TrimSpace(accepted.Reason + " (" + strings.Join(details, ", ") + ")")
}
