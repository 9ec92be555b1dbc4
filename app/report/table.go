package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/tw"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

const (
	severityWidth = len("critical")
	// wideLayout is the width from which the rule and the place get columns of their own.
	wideLayout = 140
	// maxEntries bounds a fold. What fails a run by default is never cut short.
	maxEntries = 8
)

func writeTable(out io.Writer, result finding.Result, options Options) error {
	p := newPage(options)
	p.lead(result, options)
	// Routes and tests have sections of their own.
	p.findings(slices.DeleteFunc(slices.Clone(result.Findings), func(found finding.Finding) bool {
		return found.Rule.Group() == "route" && len(result.Routes) > 0 || found.Rule == "verify/untested" && len(result.Tests) > 0
	}))
	p.narrowed(result.Narrowed)
	p.runs(result.Runs)
	p.tests(result.Tests)
	if options.Coverage {
		p.coverage(result.Coverage)
	}
	p.merged(result)
	p.routes(result)
	if options.Inventory {
		p.inventory(result.Inventory)
	}
	p.gap()
	for _, sentence := range summary(result, options) {
		p.paragraph("", sentence, plainStyle)
	}
	return p.flush(out)
}

func (p *page) findings(findings []finding.Finding) {
	folds := folded(findings)
	if len(folds) == 0 {
		return
	}
	header, row := []string{"Severity", "Finding"}, p.stackedRow
	if p.width >= wideLayout {
		header, row = []string{"Severity", "Rule", "Location", "Finding"}, p.wideRows(folds)
	}
	p.gap()
	p.grid(header, mapped(folds, row), tw.On)
}

func (p *page) stackedRow(f *fold) []string {
	width := p.width - severityWidth - gridOverhead(2)
	lines := []string{p.fit(f.title()+" ("+f.confidence()+")", width, bold)}
	shown, more := f.shown()
	for _, entry := range shown {
		lines = append(lines, p.fit(strings.Join(placeList(entry.places), "; "), width, plainStyle))
		lines = append(lines, "  "+strings.ReplaceAll(p.entryText(entry, width-2), "\n", "\n  "))
	}
	return []string{p.severityCell(f), strings.Join(append(lines, p.foldEnd(f, more, width)), "\n")}
}

func (p *page) wideRows(folds []*fold) func(*fold) []string {
	ruleWidth, placeWidth := 0, len("Location")
	for _, f := range folds {
		ruleWidth = max(ruleWidth, len(f.Rule), len(f.confidence()))
		for _, entry := range f.entries {
			placeWidth = max(placeWidth, len(entry.places[0].String()))
		}
	}
	ruleWidth, placeWidth = min(ruleWidth, p.width/4), min(placeWidth, p.width/4)
	width := p.width - severityWidth - ruleWidth - placeWidth - gridOverhead(4)
	return func(f *fold) []string {
		var places, texts []string
		shown, more := f.shown()
		for _, entry := range shown {
			for _, place := range placeList(entry.places) {
				places = append(places, strings.Split(p.fit(place, placeWidth, plainStyle), "\n")...)
			}
			texts = append(texts, strings.Split(p.entryText(entry, width), "\n")...)
			// Blank lines keep each place beside its message.
			height := max(len(places), len(texts))
			places = append(places, slices.Repeat([]string{" "}, height-len(places))...)
			texts = append(texts, slices.Repeat([]string{" "}, height-len(texts))...)
		}
		texts = append(texts, p.foldEnd(f, more, width))
		return []string{p.severityCell(f), p.fit(f.title(), ruleWidth, bold) + "\n" + p.fit(f.confidence(), ruleWidth, faint), strings.Join(places, "\n"), strings.Join(texts, "\n")}
	}
}

func (f *fold) title() string {
	title := string(f.Rule)
	if f.Target != "" {
		title += " in " + f.Target
	}
	if f.Status != "" {
		title += " (" + string(f.Status) + ")"
	}
	return title
}

func (f *fold) confidence() string { return f.Confidence.String() + " confidence" }

func (f *fold) shown() (entries []foldEntry, more int) {
	if len(f.entries) <= maxEntries || f.Severity >= finding.High {
		return f.entries, 0
	}
	for _, entry := range f.entries[maxEntries:] {
		more += len(entry.places)
	}
	return f.entries[:maxEntries], more
}

func (p *page) severityCell(f *fold) string {
	return p.fit(f.Severity.String(), severityWidth, severityStyles[f.Severity])
}

func (p *page) entryText(entry foldEntry, width int) string {
	text := p.fit(entry.message, width, plainStyle)
	if note := entry.relatedNote(); note != "" {
		text += "\n" + p.fit(note, width, faint)
	}
	return text
}

func (p *page) foldEnd(f *fold, more, width int) string {
	end := p.fit("Fix: "+f.Fix, width, green)
	if more > 0 {
		end = p.fit(fmt.Sprintf("And %d more like these; any other --format lists them all.", more), width, faint) + "\n" + end
	}
	return end
}
