package report

import (
	"fmt"
	"io"
	"strings"

	"github.com/olekukonko/tablewriter/tw"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/rules"
	"github.com/bulkhead-lint/bulkhead/rules/framework"
)

// RuleList writes the catalogue for a terminal.
func RuleList(out io.Writer, catalogue []*rules.Rule, options Options) error {
	p := newPage(options)
	idWidth := 0
	for _, rule := range catalogue {
		idWidth = max(idWidth, len(rule.ID))
	}
	var rows [][]string
	for _, rule := range catalogue {
		rows = append(rows, []string{
			string(rule.ID), p.fit(rule.Usual.String(), severityWidth, severityStyles[rule.Usual]),
			p.fit(rule.Summary, p.width-idWidth-severityWidth-gridOverhead(3), plainStyle),
		})
	}
	p.grid([]string{"Rule", "Usual", "Fires on"}, rows, tw.Off)
	return p.flush(out)
}

// A listedEntry is an entry of a framework in the catalogue's JSON.
type listedEntry struct {
	Framework string `json:"framework"`
	ID        string `json:"id"`
	Title     string `json:"title"`
}

// RuleListJSON writes the catalogue for programs.
func RuleListJSON(out io.Writer, catalogue []*rules.Rule) error {
	type entry struct {
		ID         finding.RuleID   `json:"id"`
		Severity   finding.Severity `json:"severity"`
		Summary    string           `json:"summary"`
		Why        string           `json:"why"`
		Fix        string           `json:"fix"`
		Frameworks []listedEntry    `json:"frameworks,omitempty"`
	}
	listed := func(each *framework.Entry) listedEntry { return listedEntry{each.Framework.Key, each.ID, each.Title} }
	return WriteJSON(out, mapped(catalogue, func(rule *rules.Rule) entry {
		return entry{rule.ID, rule.Usual, rule.Summary, rule.Why, rule.Fix, mapped(framework.Of(rule.ID), listed)}
	}))
}

// Explanation writes one rule for a terminal.
func Explanation(out io.Writer, rule *rules.Rule, options Options) error {
	p := newPage(options)
	p.heading(fmt.Sprintf("%s (usually %s)", rule.ID, rule.Usual))
	p.paragraph("", rule.Summary+".", plainStyle)
	p.heading("Why it matters")
	p.paragraph("  ", rule.Why, plainStyle)
	for _, example := range rule.Examples() {
		p.heading(example.Title)
		p.WriteString(plainLines(example.Code, "  ") + "\n")
	}
	p.heading("Fix")
	p.paragraph("  ", rule.Fix, plainStyle)
	p.frameworks(framework.Of(rule.ID))
	return p.flush(out)
}

func (p *page) frameworks(entries framework.Entries) {
	if len(entries) > 0 {
		p.heading("Frameworks")
	}
	for _, entry := range entries {
		p.paragraph(fmt.Sprintf("  %-16s", entry.Framework.Name), entry.ID+" "+entry.Title, plainStyle)
	}
}

// RuleReference writes the catalogue as the body of a Markdown page.
func RuleReference(out io.Writer, catalogue []*rules.Rule) error {
	var text strings.Builder
	prose := strings.NewReplacer("*", `\*`, "<", `\<`)
	text.WriteString("| Rule | Usual | Fires on |\n|---|---|---|\n")
	for _, rule := range catalogue {
		fmt.Fprintf(&text, "| [%s](#%s) | %s | %s |\n", rule.ID, strings.ReplaceAll(string(rule.ID), "/", ""), rule.Usual, prose.Replace(rule.Summary))
	}
	for _, rule := range catalogue {
		fmt.Fprintf(&text, "\n### %s\n\n%s\n\n%sFix: %s\n", rule.ID, prose.Replace(rule.Why), markdownExamples(rule), rule.Fix)
		gap := "\n"
		for _, entry := range framework.Of(rule.ID) {
			fmt.Fprintf(&text, "%s- %s %s\n", gap, entry.ID, entry.Title)
			gap = ""
		}
	}
	_, err := io.WriteString(out, text.String())
	return err
}
