package report

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/distinct"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// With so many guests and fixes, the lead of the table still fits one screen.
const leadGuests, leadFixes = 6, 4

// A gap is the state of one boundary of a guest, best first. None says that the boundary holds.
type gap int

const (
	noneFound gap = iota
	minorGap
	promptGap
	acceptedGap
	unreadGap
	weakGap
	openGap
)

var (
	gapNames  = [...]string{"no gap", "minor", "prompt", "accepted", "unread", "weak", "open"}
	gapStyles = [...]style{faint, faint, plainStyle, faint, plainStyle, severityStyles[finding.Medium], severityStyles[finding.High]}
)

func gapOf(severity finding.Severity) gap {
	return [...]gap{finding.Low: minorGap, finding.Medium: weakGap, finding.High: openGap, finding.Critical: openGap}[severity]
}

// pathBoundaries are the tool paths that show a gap where no finding does, as under an agent's defaults.
var pathBoundaries = map[fact.Tool]string{fact.ToolShell: "execution", fact.ToolWeb: "egress"}

func gapIn(path finding.Coverage) gap {
	switch {
	case path.InUse && slices.Equal(path.EnforcedBy, []fact.Enforcer{fact.ByNothing}):
		return weakGap
	case path.InUse && slices.Equal(path.EnforcedBy, []fact.Enforcer{fact.ByApproval}):
		return promptGap
	}
	return noneFound
}

// A guestRow is what was found of the guests that go by one name.
type guestRow struct {
	name string
	// gaps go by rule group.
	gaps   map[string]gap
	routes []string
	worst  finding.Severity
	// isRest marks the row for all that is no guest.
	isRest bool
}

func (g *guestRow) note(found finding.Finding, state gap) {
	groups := []string{found.Rule.Group()}
	if found.Rule.Group() == "input" || found.Rule.LeavesUnread() {
		if groups, state = boundaries, min(state, unreadGap); found.Severity < finding.Medium {
			return
		}
	}
	for _, group := range groups {
		g.gaps[group] = max(g.gaps[group], state)
	}
}

func (g *guestRow) count(state gap) int {
	return len(slices.DeleteFunc(slices.Clone(boundaries), func(group string) bool { return g.gaps[group] != state }))
}

// guestRows returns the guests, worst first, and then the rest if anything was found there.
func guestRows(result finding.Result) []*guestRow {
	rows, byName := []*guestRow{}, map[string]*guestRow{}
	for _, name := range distinct.By(slices.Clone(result.Guests), itself) {
		byName[name] = &guestRow{name: name, gaps: map[string]gap{}}
		rows = append(rows, byName[name])
	}
	rest := &guestRow{name: "everything else", gaps: map[string]gap{}, isRest: true}
	rowOf := func(subject, target string) *guestRow { return cmp.Or(byName[inTarget(subject, target)], rest) }
	for _, found := range result.Findings {
		for subject, severity := range levelsBySubject(found) {
			row := rowOf(subject, found.Target)
			row.note(found, gapOf(severity))
			row.worst = max(row.worst, severity)
		}
	}
	for _, accepted := range result.Accepted {
		for subject, severity := range levelsBySubject(accepted.Finding) {
			rowOf(subject, accepted.Target).note(accepted.Finding, min(gapOf(severity), acceptedGap))
		}
	}
	for _, each := range result.Coverage {
		if group := pathBoundaries[each.Path]; group != "" && byName[inTarget(each.Subject, each.Target)] != nil {
			row := rowOf(each.Subject, each.Target)
			row.gaps[group] = max(row.gaps[group], gapIn(each))
		}
	}
	for _, route := range result.Routes {
		row := rowOf(route.Subject, route.Target)
		row.routes = distinct.By(append(row.routes, routeName(route)), itself)
	}
	slices.SortStableFunc(rows, func(a, b *guestRow) int {
		return cmp.Or(cmp.Compare(len(b.routes), len(a.routes)), cmp.Compare(b.worst, a.worst),
			cmp.Compare(b.count(openGap), a.count(openGap)), cmp.Compare(b.count(weakGap), a.count(weakGap)))
	})
	if len(rows) > 0 && rest.worst >= finding.Medium {
		rows = append(rows, rest)
	}
	return rows
}

// levelsBySubject gives a finding's level for each subject that it stands for.
func levelsBySubject(found finding.Finding) map[string]finding.Severity {
	levels := map[string]finding.Severity{found.Subject: found.Severity}
	maps.Copy(levels, found.OtherGuests)
	return levels
}

func routeName(route finding.Route) string {
	return strings.ReplaceAll(strings.TrimPrefix(string(route.Rule), "route/"), "-", " ")
}

func inTarget(text, target string) string {
	if target == "" {
		return text
	}
	return text + " (in " + target + ")"
}

// lead writes the first screen: each guest with its boundaries and routes, then what to do first.
func (p *page) lead(result finding.Result, options Options) {
	whole := result
	whole.Findings = slices.Concat(result.Findings, options.hidden)
	if judgesBoundaries(result) {
		p.guests(guestRows(whole))
	}
	fixes := cutFixes(result.Cut)
	if len(fixes) > 0 {
		p.heading("To cut every route, make " + counted(len(fixes), "fix"))
		p.fixes(fixes[:min(len(fixes), leadFixes)], 1)
	}
	if len(fixes) > leadFixes {
		p.paragraph("     ", fmt.Sprintf("And %d more, after the routes below.", len(fixes)-leadFixes), faint)
	}
	// The findings follow at once, worst first, so only a long lead needs to say what else fails.
	if others := failingBeyond(result); len(fixes) > 0 && others != "" {
		p.paragraph("Then fix: ", others+".", plainStyle)
	}
}

func (p *page) guests(rows []*guestRow) {
	if len(rows) == 0 {
		return
	}
	columns, cellWidth := slices.Clone(boundaries), len("execution")
	if slices.ContainsFunc(rows, func(row *guestRow) bool { return row.gaps["policy"] > noneFound }) {
		columns = append(columns, "policy")
	}
	var more []*guestRow
	if guests := len(slices.DeleteFunc(slices.Clone(rows), func(row *guestRow) bool { return row.isRest })); guests > leadGuests {
		rows, more = slices.Concat(rows[:leadGuests-1], rows[guests:]), rows[leadGuests-1:guests]
		rows = slices.Insert(rows, leadGuests-1, worstOf(more))
	}
	nameWidth := len("Guest")
	for _, row := range rows {
		nameWidth = max(nameWidth, widthOf(Plain(row.name)))
	}
	nameWidth = min(nameWidth, p.width-len(columns)*(cellWidth+1)-1)
	line := func(name string, with style, cell func(group string) (string, style)) {
		if widthOf(Plain(name)) > nameWidth {
			p.paragraph("", name, with)
			name, with = "", plainStyle
		}
		cells := []string{p.fit(name, nameWidth, with) + strings.Repeat(" ", nameWidth-widthOf(Plain(name))+1)}
		for _, group := range columns {
			word, tone := cell(group)
			cells = append(cells, p.fit(word, cellWidth, tone)+strings.Repeat(" ", cellWidth-len(word)))
		}
		p.WriteString(strings.TrimRight(strings.Join(cells, " "), " ") + "\n")
	}
	line("Guest", bold, func(group string) (string, style) { return capitalised(group), bold })
	for _, row := range rows {
		line(row.name, plainStyle, func(group string) (string, style) { return gapNames[row.gaps[group]], gapStyles[row.gaps[group]] })
		if len(row.routes) > 0 {
			p.paragraph("  routes: ", strings.Join(row.routes, ", "), severityStyles[finding.High])
		}
	}
}

// worstOf makes one row of several.
func worstOf(rows []*guestRow) *guestRow {
	joined := &guestRow{name: fmt.Sprintf("%d more, at their worst", len(rows)), gaps: map[string]gap{}}
	for _, row := range rows {
		for group, state := range row.gaps {
			joined.gaps[group] = max(joined.gaps[group], state)
		}
		joined.routes = distinct.By(append(joined.routes, row.routes...), itself)
	}
	return joined
}

// A cutFix is one piece of advice, with the places at which to follow it.
type cutFix struct {
	advice string
	places []fact.Position
}

func cutFixes(cut []finding.Step) (fixes []*cutFix) {
	byAdvice := map[string]*cutFix{}
	for _, step := range cut {
		if byAdvice[step.Fix] == nil {
			byAdvice[step.Fix] = &cutFix{advice: step.Fix}
			fixes = append(fixes, byAdvice[step.Fix])
		}
		byAdvice[step.Fix].places = append(byAdvice[step.Fix].places, step.Location)
	}
	return fixes
}

func (p *page) fixes(fixes []*cutFix, first int) {
	for i, fix := range fixes {
		slices.SortStableFunc(fix.places, func(a, b fact.Position) int { return cmp.Or(cmp.Compare(a.Path, b.Path), cmp.Compare(a.Line, b.Line)) })
		p.paragraph(fmt.Sprintf("  %d. ", first+i), strings.Join(placeList(fix.places), "; ")+": "+fix.advice, green)
	}
}

// failingBeyond counts, by rule and worst first, what fails by default and the cut leaves as it is.
func failingBeyond(result finding.Result) string {
	isCut := map[fact.Position]bool{}
	for _, step := range result.Cut {
		isCut[step.Location.Start()] = true
	}
	label := func(found finding.Finding) string { return found.Severity.String() + " " + string(found.Rule) }
	failing := slices.DeleteFunc(slices.Clone(result.Findings), func(found finding.Finding) bool {
		return found.Severity < finding.High || found.Rule.Group() == "route" || isCut[found.Location.Start()]
	})
	counts := countBy(failing, label)
	return firstFew(mapped(distinct.By(mapped(failing, label), itself), func(each string) string { return fmt.Sprint(counts[each], " ", each) }))
}
