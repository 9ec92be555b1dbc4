package report

import (
	"fmt"
	"slices"
	"strings"

	"github.com/olekukonko/tablewriter/tw"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func (p *page) narrowed(changes []finding.Change) {
	if len(changes) == 0 {
		return
	}
	p.heading("No longer allowed")
	for _, change := range changes {
		p.paragraph("  - ", fmt.Sprintf("%s (%s, %s)", change.Witness, change.Subject, change.Location), plainStyle)
	}
}

func (p *page) runs(runs []finding.Run) {
	const most = 20
	if len(runs) == 0 {
		return
	}
	p.heading("Runs")
	for _, run := range runs[:min(len(runs), most)] {
		text := fmt.Sprintf("%s: %s. Observed: %s.", run.ID, counted(run.Events, "event"), strings.Join(run.Observed, ", "))
		if len(run.NotObserved) > 0 {
			text += " Not observed: " + strings.Join(run.NotObserved, ", ") + "."
		}
		p.paragraph("  - ", text, plainStyle)
	}
	if len(runs) > most {
		p.paragraph("  ", "And "+counted(len(runs)-most, "more run")+"; --format json lists them all.", faint)
	}
}

var verdictStyles = map[finding.Verdict]style{
	finding.Pass: green, finding.Fail: severityStyles[finding.High], finding.Untested: severityStyles[finding.Medium],
}

func (p *page) tests(tests []finding.Test) {
	if len(tests) == 0 {
		return
	}
	const nameWidth, verdictWidth = len("credential-scope"), len("untested")
	evidenceWidth := p.width - nameWidth - verdictWidth - gridOverhead(3)
	var rows [][]string
	for _, test := range tests {
		evidence := mapped(test.Evidence, func(line string) string { return p.fit(line, evidenceWidth, plainStyle) })
		rows = append(rows, []string{p.fit(test.Name, nameWidth, bold), p.fit(string(test.Result), verdictWidth, verdictStyles[test.Result]), strings.Join(evidence, "\n")})
	}
	p.gap()
	p.grid([]string{"Test", "Result", "Evidence"}, rows, tw.On)
}

var toneStyles = map[string]style{"idle": faint, "high": severityStyles[finding.High]}

func (p *page) coverage(coverage []finding.Coverage) {
	p.heading("Coverage: what enforces each path")
	if len(coverage) == 0 {
		p.paragraph("  ", "No agent or guest was found.", plainStyle)
		return
	}
	const pathWidth, enforcerWidth = len("subprocess"), 30
	var rows [][]string
	for i, row := range coverage {
		cell := cellOf(row)
		path, by := p.fit(string(row.Path), pathWidth, plainStyle), p.fit(cell.Text, enforcerWidth, toneStyles[cell.Tone])
		if i > 0 && row.Subject == coverage[i-1].Subject && row.Location == coverage[i-1].Location {
			rows[len(rows)-1][1] += "\n" + path
			rows[len(rows)-1][2] += "\n" + by
			continue
		}
		width := p.width - pathWidth - enforcerWidth - gridOverhead(3)
		rows = append(rows, []string{p.fit(row.Subject, width, bold) + "\n" + p.fit(row.Location.String(), width, plainStyle), path, by})
	}
	p.grid([]string{"Agent or guest", "Path", "Enforced by"}, rows, tw.On)
}

var stageLeads = []struct {
	stage finding.Stage
	lead  string
}{{finding.WayIn, "    way in    "}, {finding.InReach, "    in reach  "}, {finding.WayOut, "    way out   "}}

func (p *page) routes(result finding.Result) {
	if len(result.Routes) == 0 {
		return
	}
	p.heading("Routes")
	for _, route := range result.Routes {
		p.paragraph("  ", strings.TrimSpace(fmt.Sprintf("%s in %s %s", route.Rule, route.Subject, route.Target)), severityStyles[finding.High])
		for _, each := range stageLeads {
			p.paragraph(each.lead, stageText(route, each.stage), plainStyle)
		}
	}
	if fixes := cutFixes(result.Cut); len(fixes) > leadFixes {
		p.heading("The rest of the cut")
		p.fixes(fixes[leadFixes:], leadFixes+1)
	}
}

// stageText names a stage's steps by rule, each with its first place, since the table above has the rest.
func stageText(route finding.Route, stage finding.Stage) string {
	var texts []string
	slots, counts := map[finding.RuleID]int{}, map[finding.RuleID]int{}
	type setting struct {
		rule finding.RuleID
		at   fact.Position
	}
	inReach := map[setting]bool{}
	for _, step := range route.Steps {
		if step.Stage == finding.InReach {
			inReach[setting{step.Rule, step.Location.Start()}] = true
		}
	}
	for _, step := range route.Steps {
		switch {
		case step.Stage != stage:
		case step.Rule == "" || stage == finding.WayOut && inReach[setting{step.Rule, step.Location.Start()}]:
			texts = append(texts, strings.TrimSuffix(step.Message, "."))
		case counts[step.Rule] == 0:
			slots[step.Rule], counts[step.Rule] = len(texts), 1
			texts = append(texts, fmt.Sprintf("%s (%s)", step.Rule, step.Location))
		default:
			counts[step.Rule]++
		}
	}
	for rule, slot := range slots {
		if counts[rule] > 1 {
			texts[slot] = fmt.Sprintf("%s and %d more)", strings.TrimSuffix(texts[slot], ")"), counts[rule]-1)
		}
	}
	return firstFew(slices.Compact(texts))
}

// merged writes the findings that are gone and the totals. It writes nothing for a single audit.
func (p *page) merged(result finding.Result) {
	for _, group := range goneGroups(result) {
		p.heading(group.Title)
		for _, found := range group.Findings {
			p.paragraph("  - ", fmt.Sprintf("%s %s in %s, %s", found.Severity, found.Rule, found.Target, found.Location), plainStyle)
		}
	}
	for _, table := range totalTables(result) {
		nameWidth := p.width - len(strings.Join(table.Header[1:], "")) - gridOverhead(len(table.Header))
		for _, row := range table.Rows {
			row[0] = p.fit(row[0], nameWidth, plainStyle)
		}
		p.gap()
		p.grid(table.Header, table.Rows, tw.Off)
	}
	if sentence := sinceSentence(result); sentence != "" {
		p.paragraph("", sentence, plainStyle)
	}
}
