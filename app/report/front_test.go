package report

import (
	"encoding/csv"
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// routeCutBy has a step in reach for each rule, all of which must be fixed.
func routeCutBy(path string, rules ...finding.RuleID) finding.Route {
	route := finding.Route{Rule: "route/credential-theft", Subject: path, Steps: []finding.Step{{Stage: finding.WayIn, Rule: "control/approval-bypass"}}}
	for _, rule := range rules {
		route.Steps = append(route.Steps, finding.Step{Stage: finding.InReach, Rule: rule, Fix: "Edit " + path + ".", Cut: true, Location: fact.Position{Path: path, Line: 3, Column: 5}})
	}
	return route
}

func TestFirstFixesEndTheMostRoutes(t *testing.T) {
	const variable, mount, socket, token = "identity/secret-env", "identity/credential-mount", "execution/host-socket", "identity/service-account-token"
	result := sampleAudit("billing", sampleFinding(socket, finding.Critical, "e"), sampleFinding(variable, finding.High, "a"), sampleFinding(variable, finding.High, "z"), openEgress("a"))
	result.Routes = []finding.Route{
		routeCutBy("a", variable), routeCutBy("b", variable), routeCutBy("b2", variable), routeCutBy("c", variable, mount), routeCutBy("d", variable, mount),
		routeCutBy("e", socket), routeCutBy("f", token, "identity/broad-scope"), routeCutBy("g"),
	}
	page := frontOf(result, Options{})
	got := mapped(page.Fixes, func(fix firstFix) string { return fix.Gain + ": " + fix.Where })
	want := []string{"Ends 3 routes: `a:3`, `b:3` and 3 more", "Ends 2 routes: `c:3`, `d:3`", "Ends 1 route: `e:3`", "1 high: `z:3`", "1 medium: `a:3`"}
	if !slices.Equal(got, want) || !strings.HasPrefix(page.FixesEnd, "These end 6 of the 8 routes.") {
		t.Errorf("got %q and %q", got, page.FixesEnd)
	}
	if general, exact := page.Fixes[0].Advice[0].Text, page.Fixes[2].Advice[0].Text; !strings.HasPrefix(general, "Let a broker") || exact != "Edit e." {
		t.Errorf("the advice is %q and %q", general, exact)
	}
}

func TestTargetsAreRankedByRisk(t *testing.T) {
	high := sampleFinding("control/broad-allow", finding.High, "a")
	routed, unread := sampleAudit("routed", high), sampleAudit("unread")
	routed.Routes, unread.Examined = []finding.Route{routeCutBy("a")}, nil
	page := frontOf(Merge(
		sampleAudit("clean"), sampleAudit("critical", sampleFinding("execution/privileged", finding.Critical, "a")), sampleAudit("highs", high, high),
		sampleAudit("medium", openEgress("a")), routed, unread,
	), Options{})
	got := mapped(page.Targets, func(row *targetRow) string { return row.ID + " " + row.NotExamined() })
	if !slices.Equal(got, []string{"critical 0", "routed 0", "highs 0", "unread all", "medium 0", "clean 0"}) {
		t.Errorf("got %q", got)
	}
	if !strings.Contains(page.Verdict, "1 route") || !strings.Contains(page.Verdict, "in 1 of 6 targets. Critical or high findings are open in 3.") {
		t.Error(page.Verdict)
	}
}

func TestTheFirstPageOfAFleetSumsTheRest(t *testing.T) {
	rows := frontOf(largeFleet(1000, 5), Options{}).FirstTargets()
	if last := rows[len(rows)-1]; len(rows) != frontTargets || last.ID != "979 more targets" || last.Counts[finding.High] != 979 {
		t.Errorf("%d rows, ending in %+v", len(rows), last)
	}
}

func TestNothingHidesWhatWasNotExamined(t *testing.T) {
	result := sampleAudit("billing", sampleFinding("input/unreadable", finding.Info, "hidden.yaml"), sampleFinding("execution/privileged", finding.High, "a"))
	result.Accepted = []finding.Accepted{{Finding: sampleFinding("input/not-understood", finding.High, "accepted.rb")}}
	result.Skipped = []fact.Skipped{{Path: "hidden.yaml", Reason: "unreadable"}, {Path: "vendor", Reason: "excluded"}}
	result.Options.MinSeverity = finding.Critical
	front, _, _ := strings.Cut(rendered(t, "markdown", result), "\n---\n")
	for _, want := range []string{
		"**Critical or high findings are open", "- 2 files not read, or not in full: `hidden.yaml`, `accepted.rb`.\n- 1 item left out (excluded): `vendor`.\n- Files were read",
		"**Commit:** unknown", "**Date:** Undated",
	} {
		if !strings.Contains(front, want) {
			t.Errorf("no %q in:\n%s", want, front)
		}
	}
}

func TestTheDateNamesTheDaysOfTheAudits(t *testing.T) {
	for want, days := range map[string][]string{
		"Undated":                                {"", "", ""},
		"2031-02-03":                             {"2031-02-03", "2031-02-03", "2031-02-03"},
		"Audited 2031-01-01 to 2031-01-09":       {"", "2031-01-09", "2031-01-01"},
		"2031-02-03, audited in part 2031-01-01": {"2031-02-03", "", "2031-01-01"},
		"2031-02-03, audited in part 2031-02-03": {"2031-02-03", "", "2031-02-03"},
		"2031-02-03, of undated audits":          {"2031-02-03", "", ""},
	} {
		if got := dateOf(finding.Result{Date: days[0], Targets: []finding.Target{{Date: days[1]}, {Date: days[2]}}}); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

func TestReviewsShowOwnersFrameworksAndInventory(t *testing.T) {
	result := sampleAudit("billing", sampleFinding("execution/symlink-escape", finding.High, "a"))
	result.Findings[0].Owners, result.Target.Revision, result.Target.Date = []string{"@acme/platform", "ops@example.com"}, strings.Repeat("ab", 20), "2031-02-03"
	result.Inventory = finding.Inventory{{Kind: finding.ItemServer, Name: "notes", Version: "1.2.3", Detail: "https://mcp.example.com", Places: []finding.Place{{Position: fact.Position{Path: ".mcp.json"}}}}}
	merged := Merge(result, sampleAudit("shop"))
	for _, format := range []Format{"html", "markdown"} {
		got := rendered(t, format, merged)
		for _, want := range []string{"@acme/platform", "CWE-61", "AML.T0037", result.Target.Revision, "2031-02-03", "1.2.3", "https://mcp.example.com"} {
			if !strings.Contains(got, want) {
				t.Errorf("%s lacks %s", format, want)
			}
		}
	}
	rows, err := csv.NewReader(strings.NewReader(rendered(t, "csv", merged))).ReadAll()
	must(t, err)
	const want = `["related" "owners" "revision" "date" "cwe" "owasp-agentic" "atlas" "nist-800-53"] ["" "'@acme/platform ops@example.com" "abababababababababababababababababababab" "2031-02-03" "CWE-61" "" "AML.T0037" "AC-3"]`
	if got := fmt.Sprintf("%q %q", rows[0][13:], rows[1][13:]); got != want {
		t.Errorf("got %s", got)
	}
}
