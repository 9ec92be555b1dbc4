package report

import (
	"fmt"
	"strings"

	"github.com/olekukonko/tablewriter/tw"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func (p *page) inventory(inventory finding.Inventory) {
	if len(inventory) == 0 {
		p.heading("Inventory")
		p.paragraph("  ", "Nothing is listed.", plainStyle)
	}
	for _, items := range inventory.ByKind() {
		p.heading(fmt.Sprintf("Inventory: %s (%d)", items[0].Kind.Title(), len(items)))
		header, versionWidth := []string{"Name", "Where"}, 0
		for _, item := range items {
			if item.Version != "" {
				header, versionWidth = []string{"Name", "Version", "Where"}, min(max(versionWidth, len(item.Version), len("Version")), p.width/6)
			}
		}
		width := (p.width - versionWidth - gridOverhead(len(header))) / 2
		p.grid(header, mapped(items, func(item finding.Item) []string {
			row := []string{p.fit(item.Name, width, bold)}
			if item.Detail != "" {
				row[0] += "\n  " + strings.ReplaceAll(p.fit(item.Detail, width-2, faint), "\n", "\n  ")
			}
			if versionWidth > 0 {
				row = append(row, p.fit(item.Version, versionWidth, plainStyle))
			}
			return append(row, p.whereabouts(item, width))
		}), tw.Off)
	}
}

// whereabouts lists the first few places of an item.
func (p *page) whereabouts(item finding.Item, width int) string {
	const few = 3
	lines := mapped(item.Places[:min(len(item.Places), few)], func(place finding.Place) string { return p.fit(placeIn(place), width, plainStyle) })
	if more := len(item.Places) - few; more > 0 {
		text := fmt.Sprintf("and %d more", more)
		if targets := len(item.Targets()); targets > 1 {
			text += fmt.Sprintf("; %d targets in all", targets)
		}
		lines = append(lines, p.fit(text, width, faint))
	}
	return strings.Join(lines, "\n")
}

// placeIn names a place's target, unless its path does.
func placeIn(place finding.Place) string {
	if strings.HasPrefix(place.Path, place.Target+"/") {
		return place.String()
	}
	return inTarget(place.String(), place.Target)
}
