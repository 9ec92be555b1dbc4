package report

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/distinct"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// With so many rows, the first page still fits one sheet of A4 or Letter.
const frontTargets, frontGuests, frontBlindSpots, frontNotes = 22, 8, 4, 2

// A front is the first page of a review, which stands alone. HTML and Markdown both show it.
type front struct {
	Title string
	Facts []frontFact
	// Verdict is the one sentence to remember, and Counts follow it.
	Verdict    string
	Counts     []string
	Boundaries []boundaryView

	// Targets are all of them, worst first. A single audit ranks its Guests instead.
	Targets    []*targetRow
	Guests     []guestView
	Severities []finding.Severity
	Causes     []*cause

	Fixes []firstFix
	// FixesEnd says how many routes they end.
	FixesEnd   string
	BlindSpots []*blindSpot
	// Limits say what no audit of this kind sees.
	Limits string
	notes  []string
}

type frontFact struct{ Label, Text string }

func frontOf(result finding.Result, options Options) front {
	whole := result
	whole.Findings = slices.Concat(result.Findings, options.hidden)
	made := front{
		Title: reportTitle(result), Severities: shownSeverities(result), Causes: causesOf(result), BlindSpots: blindSpotsOf(whole), Limits: limitsOf(result), notes: result.Notes,
		Counts: slices.DeleteFunc([]string{findingsSentence(result, options), sinceSentence(result), acceptedSentence(result)}, func(each string) bool { return each == "" }),
	}
	made.Targets = rankTargets(whole, made.BlindSpots)
	made.Facts = factsOf(result, made.Targets)
	made.Fixes, made.FixesEnd = firstFixes(result, made.Causes)
	if !judgesBoundaries(result) || len(result.Examined)+len(whole.Findings) == 0 {
		made.Verdict, made.Counts = made.Counts[0], made.Counts[1:]
	} else {
		made.Verdict = verdictOf(made.Targets)
	}
	if judgesBoundaries(result) {
		made.Boundaries = boundariesOf(result, len(made.Targets))
		if !made.IsFleet() {
			made.Guests = guestViews(whole, made.Targets[0].ID)
		}
	}
	return made
}

// IsFleet reports whether there are targets to tell apart.
func (f front) IsFleet() bool { return len(f.Targets) > 1 }

// Overflows reports whether the first page lacks a row for some target.
func (f front) Overflows() bool { return len(f.Targets) > frontTargets }

// FirstTargets ends, where not all fit, in one row for the rest.
func (f front) FirstTargets() []*targetRow {
	if !f.Overflows() {
		return f.Targets
	}
	return append(slices.Clone(f.Targets[:frontTargets-1]), sumOf(f.Targets[frontTargets-1:]))
}

// FirstBlindSpots are the lines that the first page has room for.
func (f front) FirstBlindSpots() []string {
	spots, more := upTo(f.BlindSpots, frontBlindSpots)
	lines := mapped(spots, func(spot *blindSpot) string { return spot.What + ": " + spot.Briefly(f.IsFleet()) + "." })
	if items := 0; len(more) > 0 {
		for _, spot := range more {
			items += len(spot.Items)
		}
		lines = append(lines, counted(items, "more item")+"; see Scope.")
	}
	if len(f.notes) > frontNotes || len(f.notes) > 0 && f.IsFleet() {
		return append(lines, "Scope also has "+counted(len(f.notes), "note")+".")
	}
	return append(lines, mapped(f.notes, func(note string) string { return "Note: " + note })...)
}

// reportTitle names the audit.
func reportTitle(result finding.Result) string {
	switch ids := targetIDs(result); {
	case len(ids) > 1:
		return "Containment report: " + counted(len(ids), "target")
	case len(ids) == 1:
		return "Containment report: " + ids[0]
	case result.Target.Kind == finding.TargetDiff:
		return "What this change lets the agent do"
	}
	return "Containment report: " + cmp.Or(result.Target.ID, string(result.Target.Kind))
}

func auditsOf(result finding.Result) []finding.Target {
	if len(result.Targets) == 0 {
		return []finding.Target{result.Target}
	}
	return result.Targets
}

var kindNouns = map[finding.TargetKind]string{
	finding.TargetTree: "source tree", finding.TargetLaunch: "launch command", finding.TargetDiff: "change", finding.TargetEvents: "event log", finding.TargetVerify: "test run",
}

func kindNoun(audit finding.Target) string {
	return cmp.Or(kindNouns[audit.Kind], string(audit.Kind), "target")
}

func factsOf(result finding.Result, targets []*targetRow) []frontFact {
	audits := auditsOf(result)
	counts := countBy(audits, kindNoun)
	scope := mapped(distinct.By(mapped(audits, kindNoun), itself), func(noun string) string { return counted(counts[noun], noun) })
	text := strings.Join(scope, ", ") + ": " + counted(len(result.Examined), "source") + " examined"
	if judgesBoundaries(result) {
		text += "; agents and their workloads: " + strconv.Itoa(len(result.Guests))
	}
	facts := []frontFact{{"Date", dateOf(result)}, {"Scope", text}}
	if label := "Commit"; len(targets) == 1 && targets[0].Revisions() != "" {
		if audits[0].Kind == finding.TargetImage {
			label = "Image"
		}
		facts = append(facts, frontFact{label, targets[0].Revisions()})
	}
	if result.Options.Trust {
		facts = append(facts, frontFact{"Exceptions", "A target's own apply"})
	}
	return append(facts, frontFact{"Made with", strings.TrimSpace("bulkhead " + result.Tool.Version)})
}

// dateOf also gives the days of the audits, where they are not the report's.
func dateOf(result finding.Result) string {
	days := slices.Compact(slices.Sorted(slices.Values(mapped(auditsOf(result), func(audit finding.Target) string { return audit.Date }))))
	if len(days) == 1 && days[0] == result.Date {
		return cmp.Or(result.Date, "Undated")
	}
	partly := ""
	if days[0] == "" {
		days, partly = days[1:], "in part "
	}
	if len(days) == 0 {
		return result.Date + ", of undated audits"
	}
	span := strings.Join(slices.Compact([]string{days[0], days[len(days)-1]}), " to ")
	if result.Date == "" {
		return "Audited " + partly + span
	}
	return result.Date + ", audited " + partly + span
}

func verdictOf(targets []*targetRow) string {
	all, withRoutes, grave := sumOf(targets), 0, 0
	for _, target := range targets {
		withRoutes, grave = withRoutes+min(target.Routes, 1), grave+min(target.grave(), 1)
	}
	routes := "An agent that turned hostile would have " + counted(all.Routes, "route") + " to do harm without anyone's approval"
	switch {
	case len(targets) == 1 && all.Routes > 0:
		return routes + "."
	case all.Routes > 0:
		return fmt.Sprintf("%s, in %d of %d targets. Critical or high findings are open in %d.", routes, withRoutes, len(targets), grave)
	case len(targets) == 1 && grave > 0:
		return "Critical or high findings are open, though no whole route to harm was found."
	case grave > 0:
		return fmt.Sprintf("Critical or high findings are open in %d of %d targets, though no whole route to harm was found.", grave, len(targets))
	}
	return "No route to harm and no critical or high finding is open in what was examined."
}

func limitsOf(result finding.Result) string {
	const unrecognised = "This report says nothing of a source that bulkhead does not recognise."
	if slices.ContainsFunc(auditsOf(result), func(audit finding.Target) bool { return audit.Kind != finding.TargetTree }) {
		return unrecognised
	}
	return "Files were read, and nothing was run: settings on people's machines and values given at run time were not seen. " + unrecognised
}

// A guestView is a guest with the state of each boundary.
type guestView struct {
	Name, Routes string
	Cells        []matrixCell
}

var gapTones = map[gap]string{openGap: "high", weakGap: "medium"}

func guestViews(whole finding.Result, target string) []guestView {
	rows := guestRows(whole)
	guests := len(slices.DeleteFunc(slices.Clone(rows), func(row *guestRow) bool { return row.isRest }))
	if guests > frontGuests {
		rows = slices.Concat(rows[:frontGuests-1], []*guestRow{worstOf(rows[frontGuests-1 : guests])}, rows[guests:])
	}
	return mapped(rows, func(row *guestRow) guestView {
		return guestView{Name: strings.TrimSuffix(row.name, inTarget("", target)), Routes: strings.Join(row.routes, ", "), Cells: mapped(boundaries, func(group string) matrixCell {
			return matrixCell{gapNames[row.gaps[group]], cmp.Or(gapTones[row.gaps[group]], "idle")}
		})}
	})
}
