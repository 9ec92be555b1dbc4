package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// A markdown is a page in the making. Text from a target enters it through markdownProse and markdownCode.
type markdown struct{ strings.Builder }

func writeMarkdown(out io.Writer, result finding.Result, options Options) error {
	var m markdown
	if result.Target.Kind == finding.TargetDiff {
		m.change(result, overview(result, options))
	} else {
		m.review(result, frontOf(result, options))
	}
	_, err := io.WriteString(out, m.String())
	return err
}

// change is short enough for a comment on a pull request.
func (m *markdown) change(result finding.Result, sentences []string) {
	fmt.Fprintf(m, "## %s\n\n**%s**\n", markdownProse(reportTitle(result)), markdownProse(sentences[0]))
	for _, group := range split(result.Findings, "Newly allowed", "Findings that the change adds", func(found finding.Finding) bool { return found.Rule == "policy/widened" }) {
		m.findings(group)
	}
	m.closed(result)
	m.evidence(result)
	if result.Date != "" {
		sentences = append(sentences, "Dated "+result.Date+".")
	}
	if len(sentences) > 1 {
		m.WriteByte('\n')
	}
	m.bullets(sentences[1:])
}

func (m *markdown) review(result finding.Result, page front) {
	m.front(page)
	m.WriteString("\n---\n")
	m.causes(page, result.Findings)
	m.routes(result)
	m.evidence(result)
	m.inventory(result.Inventory)
	m.WriteString("\n### Scope\n\n")
	m.bullets(slices.Concat(scopeSentences(result), mapped(page.BlindSpots, func(spot *blindSpot) string { return spot.What + ": " + spot.Where(page.IsFleet()) + "." }), result.Notes))
	if len(result.Findings)+len(result.Accepted)+len(result.Gone)+len(result.Narrowed) > 0 || page.IsFleet() {
		m.WriteString("\n## Appendix\n")
	}
	m.findings(findingGroup{"Findings", result.Findings})
	m.closed(result)
	if isFleet(result) {
		m.targets("Every target", page, page.Targets, (*targetRow).Revisions)
		byBoundary := totalTables(result)[1]
		amend(byBoundary.Rows, func(row *[]string) { (*row)[0] = markdownProse((*row)[0]) })
		m.table("By boundary", byBoundary.Header, byBoundary.Rows)
	}
}

// closed writes what is no longer open.
func (m *markdown) closed(result finding.Result) {
	m.table("No longer allowed", strings.Fields("Change Subject Location"), mapped(result.Narrowed, func(change finding.Change) []string {
		return []string{markdownProse(change.Witness), markdownProse(change.Subject), markdownCode(change.Location.String())}
	}))
	m.table("Accepted", strings.Fields("Severity Target Rule Location Owner Reason"), mapped(result.Accepted, func(accepted finding.Accepted) []string {
		return append(markdownPlace(accepted.Finding), markdownProse(acceptance(accepted)))
	}))
	for _, group := range goneGroups(result) {
		m.table(group.Title, strings.Fields("Severity Target Rule Location Owner Finding"), mapped(group.Findings, func(found finding.Finding) []string {
			return append(markdownPlace(found), markdownProse(found.Message))
		}))
	}
}

// table leaves out a column that is empty in every row, and writes nothing without rows.
func (m *markdown) table(title string, header []string, rows [][]string) {
	if len(rows) == 0 {
		return
	}
	var used []int
	for i := range header {
		if slices.ContainsFunc(rows, func(row []string) bool { return row[i] != "" }) {
			used = append(used, i)
		}
	}
	m.WriteString("\n### " + title + "\n\n")
	for _, row := range slices.Concat([][]string{header, slices.Repeat([]string{"---"}, len(header))}, rows) {
		for _, i := range used {
			m.WriteString("| " + row[i] + " ")
		}
		m.WriteString("|\n")
	}
}

// markdownPlace gives the severity, target, rule, location and owners of a finding.
func markdownPlace(found finding.Finding) []string {
	severity := found.Severity.String()
	if found.Severity >= finding.High {
		severity = "**" + severity + "**"
	}
	return []string{severity, markdownProse(found.Target), markdownCode(string(found.Rule)), markdownCode(found.Location.String()), strings.Join(mapped(found.Owners, markdownCode), " ")}
}

func (m *markdown) findings(group findingGroup) {
	m.table(group.Title, strings.Fields("Severity Target Rule Location Owner Status Subject Finding Fix Confidence"), mapped(group.Findings, func(found finding.Finding) []string {
		message := markdownProse(found.Message)
		if others := otherPlaces(found); len(others) > 0 {
			message += "<br>Also at " + firstFew(mapped(others, markdownCode)) + "."
		}
		return append(markdownPlace(found), markdownProse(string(found.Status)), markdownProse(found.Subject), message, markdownProse(found.Fix), found.Confidence.String())
	}))
}

func (m *markdown) routes(result finding.Result) {
	m.table("Routes", []string{"Route", "Target", "Subject", "Way in", "In reach", "Way out"}, mapped(result.Routes, func(route finding.Route) []string {
		row := []string{markdownCode(string(route.Rule)), markdownProse(route.Target), markdownProse(route.Subject)}
		for _, stage := range stagesOf(route) {
			steps := mapped(stage.Steps, func(step finding.Step) string {
				return markdownProse(step.Message) + " " + markdownCode(step.Location.String())
			})
			row = append(row, strings.Join(steps, "<br>*or* "))
		}
		return row
	}))
	m.table("To cut every route", strings.Fields("Location Fix"), mapped(result.Cut, func(step finding.Step) []string {
		return []string{markdownCode(step.Location.String()), markdownProse(step.Fix)}
	}))
}

// evidence writes what verify and events saw, and the promises that nothing could check.
func (m *markdown) evidence(result finding.Result) {
	m.table("Containment tests", strings.Fields("Test Result Evidence"), mapped(result.Tests, func(test finding.Test) []string {
		return []string{markdownProse(test.Name), markdownProse(string(test.Result)), strings.Join(mapped(test.Evidence, markdownProse), "<br>")}
	}))
	m.table("Runs", []string{"Run", "Events", "Observed", "Not observed"}, mapped(result.Runs, func(run finding.Run) []string {
		return []string{markdownCode(run.ID), strconv.Itoa(run.Events), markdownProse(strings.Join(run.Observed, ", ")), markdownProse(strings.Join(run.NotObserved, ", "))}
	}))
	m.table("Unverified", strings.Fields("Promise Policy Target Subject Location"), mapped(result.Unverified, func(each finding.Unverified) []string {
		return []string{markdownProse(each.Promise), markdownProse(each.Policy), markdownProse(each.Target), markdownProse(each.Subject), markdownCode(each.Location.String())}
	}))
}
