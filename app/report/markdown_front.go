package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func (m *markdown) front(page front) {
	fmt.Fprintf(m, "## %s\n\n**%s**", markdownProse(page.Title), markdownProse(page.Verdict))
	for _, sentence := range page.Counts {
		m.WriteString(" " + markdownProse(sentence))
	}
	m.WriteString("\n\n")
	for _, each := range page.Facts {
		fmt.Fprintf(m, "- **%s:** %s\n", each.Label, markdownProse(each.Text))
	}
	m.table("The four boundaries", []string{"Boundary", "State", "Findings"}, mapped(page.Boundaries, func(each boundaryView) []string {
		return []string{capitalised(each.Name) + ": " + strings.ToLower(each.Question), strings.TrimSpace(each.State + " " + each.Spread), levelsText(each.Levels)}
	}))
	m.table("Fix first", strings.Fields("Gain Fix Where"), mapped(page.Fixes, func(fix firstFix) []string {
		parts := mapped(fix.Advice, func(each advice) string {
			if each.Cause == "" {
				return markdownProse(each.Text)
			}
			return "**" + markdownProse(each.Cause) + "**. " + markdownProse(each.Text)
		})
		return []string{fix.Gain, strings.Join(parts, "<br>"), markdownProse(fix.Where)}
	}))
	if page.FixesEnd != "" {
		m.WriteString("\n" + page.FixesEnd + "\n")
	}
	if page.IsFleet() {
		m.targets("Targets by risk", page, page.FirstTargets(), (*targetRow).ShortRevisions)
	}
	m.table("Guests by risk", slices.Concat([]string{"Guest"}, mapped(boundaries, capitalised), []string{"Routes"}), mapped(page.Guests, func(guest guestView) []string {
		return slices.Concat([]string{markdownProse(guest.Name)}, mapped(guest.Cells, func(cell matrixCell) string { return cell.Text }), []string{markdownProse(guest.Routes)})
	}))
	m.WriteString("\n### Not examined\n\n")
	m.bullets(append(page.FirstBlindSpots(), page.Limits))
}

func countCells(page front, counts map[finding.Severity]int) []string {
	return mapped(page.Severities, func(severity finding.Severity) string { return strconv.Itoa(counts[severity]) })
}

func countHeadings(page front) []string {
	return mapped(page.Severities, func(severity finding.Severity) string { return capitalised(severity.String()) })
}

func (m *markdown) targets(title string, page front, rows []*targetRow, revision func(*targetRow) string) {
	m.table(title, slices.Concat(strings.Fields("Target Commit Routes"), countHeadings(page), []string{"Not examined"}), mapped(rows, func(row *targetRow) []string {
		return slices.Concat([]string{markdownProse(row.ID), markdownCode(revision(row)), strconv.Itoa(row.Routes)}, countCells(page, row.Counts), []string{row.NotExamined()})
	}))
}

// causes writes the findings in sum: by cause and by owner.
func (m *markdown) causes(page front, findings []finding.Finding) {
	m.table("Findings by cause", strings.Fields("Findings Cause Targets Frameworks"), mapped(page.Causes, func(each *cause) []string {
		row := []string{levelsText(each.Levels), markdownProse(each.Title) + "<br>" + markdownCode(string(each.Rule)), "", strings.Join(each.Frameworks.IDs(), ", ")}
		if page.IsFleet() {
			row[2] = markdownProse(each.Targets())
		}
		return row
	}))
	m.table("Findings by owner", append([]string{"Owner"}, countHeadings(page)...), mapped(ownersOf(findings), func(row *ownerRow) []string {
		return append([]string{cmp.Or(markdownCode(row.Name), "No owner")}, countCells(page, row.Counts)...)
	}))
}

func (m *markdown) inventory(inventory finding.Inventory) {
	for _, items := range inventory.ByKind() {
		m.table("Inventory: "+markdownProse(items[0].Kind.Title()), strings.Fields("Name Version Detail Where"), mapped(items, func(item finding.Item) []string {
			return []string{markdownCode(item.Name), markdownCode(item.Version), markdownCode(item.Detail), firstOf(mapped(item.Places, func(place finding.Place) string {
				return markdownCode(placeIn(place))
			}), 3)}
		}))
	}
}

func (m *markdown) bullets(sentences []string) {
	for _, sentence := range sentences {
		m.WriteString("- " + markdownProse(sentence) + "\n")
	}
}
