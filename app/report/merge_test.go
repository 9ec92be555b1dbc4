package report

import (
	"maps"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func openEgress(path string) finding.Finding {
	return sampleFinding("egress/open", finding.Medium, path)
}

func reloaded(t *testing.T, result finding.Result) finding.Result {
	t.Helper()
	result.Tool.Name = "bulkhead"
	loaded, err := ParseResult([]byte("\ufeff" + rendered(t, JSON, result)))
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func TestParseResultRefusesWhatIsNoResult(t *testing.T) {
	for saved, want := range map[string]string{
		``:                                 "invalid JSON",
		`{"version": 1, "findings": [`:     "invalid JSON",
		`[]`:                               "not a bulkhead result",
		`{"version": "2.1.0", "runs": []}`: "not a bulkhead result",
		`{"version": 1, "findings": []}`:   "not a bulkhead result",
		`{"version": 2, "findings": {}}`:   "has version 2",
		`{"version": 1, "tool": {"name": "bulkhead"}, "findings": [{"severity": "dire"}]}`: "unknown severity",
		`{"version": 1, "tool": {"name": "bulkhead"}, "findings": [{}]}`:                   "no rule",
	} {
		if _, err := ParseResult([]byte(saved)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", saved, err, want)
		}
	}
}

func TestMergingInStepsGivesTheSameReport(t *testing.T) {
	audit := func(id string) finding.Result {
		result := filledWith("x")
		result.Version, result.Target.ID, result.Targets, result.Gone = finding.ResultVersion, id, nil, nil
		return result
	}
	atOnce := Merge(audit("a"), audit("b"), audit("c"))
	inSteps := Merge(reloaded(t, Merge(audit("a"), audit("b"))), audit("c"))
	if got, want := rendered(t, JSON, inSteps), rendered(t, JSON, atOnce); got != want || len(atOnce.Findings) != 3 {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTargetsOfOneNameLoseNothing(t *testing.T) {
	merged := Merge(sampleAudit("app", openEgress("a")), sampleAudit("app", openEgress("a"), openEgress("b")))
	if len(merged.Findings) != 3 || len(targetIDs(merged)) != 1 || !strings.Contains(strings.Join(merged.Notes, ""), "--target-id") {
		t.Errorf("got %+v", merged)
	}
	if again := Merge(reloaded(t, merged), sampleAudit("app", openEgress("a"))); len(again.Findings) != 3 {
		t.Errorf("a report and one of its parts have %d findings", len(again.Findings))
	}
	if gone := Since(Merge(sampleAudit("app", openEgress("a"))), merged).Gone; len(gone) != 1 || gone[0].Status != finding.StatusNotExamined {
		t.Errorf("with one of the two scanned again: %+v", gone)
	}
}

func TestTwoAuditsOfOneRevisionCountOnce(t *testing.T) {
	first, second := sampleAudit("app", openEgress("a")), sampleAudit("app", openEgress("a"), openEgress("b"))
	first.Target.Revision, second.Target.Revision = "1f", "1f"
	if merged := Merge(first, second); len(merged.Findings) != 2 || len(merged.Targets) != 1 {
		t.Errorf("got %+v", merged)
	}
}

func TestSinceKnowsAFindingWhosePasswordIsNowMasked(t *testing.T) {
	before, now := openEgress("a"), openEgress("a")
	before.Message, before.Fingerprint = "It runs `mysql -phunter22`.", "made from the password"
	now.Message = "It runs `mysql -p[redacted]`."
	compared := Since(Merge(sampleAudit("app", now)), Merge(reloaded(t, sampleAudit("app", before))))
	if compared.Findings[0].Status != finding.StatusUnchanged || len(compared.Gone) != 0 {
		t.Errorf("got %+v", compared)
	}
}

func TestSinceCallsNothingFixedThatWasNotLookedAt(t *testing.T) {
	drift := sampleFinding("policy/drift", finding.High, "compose.yaml")
	drift.Related = []fact.Related{{Position: fact.Position{Path: "/etc/bulkhead.yaml"}}}
	nearDrift := drift
	nearDrift.Related = []fact.Related{{Position: fact.Position{Path: "bulkhead.yaml"}}}
	for name, each := range map[string]struct {
		earlier, current finding.Target
		gone             finding.Finding
		skipped          string
	}{
		"a scan from within a part": {
			finding.Target{Kind: finding.TargetTree, Root: "."}, finding.Target{Kind: finding.TargetTree, Root: "/app", WorkDir: "svc"}, openEgress("AGENTS.md"), "/app",
		},
		"the same after a result with no root": {
			finding.Target{Kind: finding.TargetTree}, finding.Target{Kind: finding.TargetTree, Root: "/app", WorkDir: "svc"}, openEgress("AGENTS.md"), "/app",
		},
		"a scan from above":  {finding.Target{Kind: finding.TargetTree, Root: "."}, finding.Target{Kind: finding.TargetTree, Root: "app"}, openEgress("lib/a"), "app/lib"},
		"a source not named": {finding.Target{Kind: finding.TargetHost}, finding.Target{Kind: finding.TargetHost}, openEgress("home/.aws/credentials"), "homes"},
		"another kind":       {finding.Target{Kind: finding.TargetTree}, finding.Target{Kind: finding.TargetImage}, openEgress("compose.yaml"), "other"},
		"a policy beside it": {finding.Target{Kind: finding.TargetTree, Root: "app"}, finding.Target{Kind: finding.TargetTree, Root: "app"}, nearDrift, "other"},
		"a policy left out":  {finding.Target{Kind: finding.TargetTree, Root: "."}, finding.Target{Kind: finding.TargetTree, Root: "."}, drift, "other"},
	} {
		earlier, current := sampleAudit("", each.gone), sampleAudit("")
		earlier.Target, current.Target, current.Skipped = each.earlier, each.current, []fact.Skipped{{Path: each.skipped}}
		earlier.Target.ID, current.Target.ID = "app", "app"
		if gone := Since(Merge(current), Merge(earlier)).Gone; len(gone) != 1 || gone[0].Status != finding.StatusNotExamined {
			t.Errorf("%s: %+v", name, gone)
		}
	}
}

func TestTotals(t *testing.T) {
	merged := Merge(sampleAudit("api", openEgress("a"), sampleFinding("policy/drift", finding.High, "a")), sampleAudit("web"))
	got := rendered(t, "markdown", merged)
	for _, want := range []string{"| api | `unknown` | 0 | 0 | 1 | 1 | 0 | 0 | 0 |", "| web | `unknown` | 0 | 0 | 0 | 0 | 0 | 0 | 0 |", "| egress | 0 | 0 | 1 | 0 | 0 | 1 |", "| policy | 0 | 1 | 0 | 0 | 0 | 1 |"} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
	if got := rendered(t, Table, merged); strings.Count(got, "Boundary") != 1 {
		t.Errorf("the table has no totals, or has them twice:\n%s", got)
	}
}

func TestSinceAScanOfPartOfATree(t *testing.T) {
	part := sampleAudit("app")
	part.Skipped = []fact.Skipped{{Path: "."}}
	gone := Since(Merge(part), Merge(sampleAudit("app", openEgress("AGENTS.md"), openEgress("deploy/compose.yaml")))).Gone
	if gone[0].Status != finding.StatusFixed || gone[1].Status != finding.StatusNotExamined {
		t.Errorf("got %+v", gone)
	}
}

func TestSince(t *testing.T) {
	earlier := Merge(
		sampleAudit("app", openEgress("kept"), openEgress("mended"), openEgress("deleted"), openEgress("broken"), openEgress("vendor/x"), openEgress("accepted")),
		sampleAudit("absent", openEgress("kept")), sampleAudit("filtered", openEgress("kept")), sampleAudit("empty", openEgress("kept")),
	)
	app, filtered, empty := sampleAudit("app", openEgress("kept"), sampleFinding("input/unreadable", finding.High, "broken")), sampleAudit("filtered"), sampleAudit("empty")
	app.Examined = append(app.Examined, fact.Examined{Path: "mended"})
	app.Skipped = []fact.Skipped{{Path: "vendor", Reason: "excluded"}}
	app.Accepted = []finding.Accepted{{Finding: openEgress("accepted")}}
	filtered.Options.MinSeverity, empty.Examined = finding.High, nil
	compared := Since(reloaded(t, Merge(app, filtered, empty, sampleAudit("fresh", openEgress("kept")))), earlier)

	got := map[string]finding.Status{}
	for _, found := range append(compared.Every(), compared.Gone...) {
		got[found.Target+" "+found.Location.Path+" "+found.Rule.Group()] = found.Status
	}
	want := map[string]finding.Status{
		"app kept egress": "unchanged", "app accepted egress": "unchanged", "app broken input": "new", "fresh kept egress": "new",
		"app mended egress": "fixed", "app deleted egress": "fixed", "app broken egress": "not-examined", "app vendor/x egress": "not-examined",
		"absent kept egress": "not-examined", "filtered kept egress": "not-examined", "empty kept egress": "not-examined",
	}
	if !maps.Equal(got, want) {
		t.Errorf(" got %v\nwant %v", got, want)
	}

	later := Since(Merge(sampleAudit("absent", openEgress("kept"))), Merge(reloaded(t, compared)))
	if status := later.Findings[0].Status; status != finding.StatusUnchanged {
		t.Errorf("a finding that went unexamined once comes back as %s", status)
	}
}
