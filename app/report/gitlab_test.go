package report

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func qualityIssues(t *testing.T, result finding.Result) (issues []qualityIssue) {
	t.Helper()
	must(t, json.Unmarshal([]byte(rendered(t, "gitlab", result)), &issues))
	return issues
}

func TestCodeQualityHasTheFieldsThatGitLabReads(t *testing.T) {
	found := sampleFinding("egress/open", finding.High, "deploy/compose.yaml")
	want := `[ { "description": "` + found.Message + ` Fix: Remove it.", "check_name": "egress/open", "fingerprint": "` + found.Fingerprint +
		`", "severity": "critical", "location": { "path": "deploy/compose.yaml", "lines": { "begin": 3 } } } ]`
	if got := strings.Join(strings.Fields(rendered(t, "gitlab", sampleAudit("shop", found))), " "); got != want {
		t.Errorf(" got %s\nwant %s", got, want)
	}
	if got := rendered(t, "gitlab", sampleAudit("shop")); got != "[]\n" {
		t.Errorf("no findings gave %q", got)
	}
}

func TestCodeQualityKeepsFiveLevels(t *testing.T) {
	for severity, want := range map[finding.Severity]string{
		finding.Critical: "blocker", finding.High: "critical", finding.Medium: "major", finding.Low: "minor", finding.Info: "info",
	} {
		if got := qualityIssues(t, sampleAudit("shop", sampleFinding("egress/open", severity, "a")))[0].Severity; got != want {
			t.Errorf("%s became %s", severity, got)
		}
	}
}

func TestCodeQualityPlacesEveryIssueInTheRepository(t *testing.T) {
	for _, test := range []struct {
		at           fact.Position
		path, ending string
	}{
		{fact.Position{Path: "whole.json"}, "whole.json", "Remove it."},
		{fact.Position{Path: "/etc/sudoers", Line: 9}, ".", "In shop /etc/sudoers:9."},
		{fact.Position{}, ".", "In shop."},
	} {
		found := sampleFinding("egress/open", finding.High, "a")
		found.Location = test.at
		got := qualityIssues(t, sampleAudit("shop", found))[0]
		if got.Location.Path != test.path || got.Location.Lines.Begin != 1 || !strings.HasSuffix(got.Description, test.ending) {
			t.Errorf("%v became %+v", test.at, got)
		}
	}
}

func TestCodeQualityTellsTargetsApart(t *testing.T) {
	found := sampleFinding("egress/open", finding.High, "compose.yaml")
	issues := qualityIssues(t, Merge(sampleAudit("billing", found), sampleAudit("shop", found)))
	if len(issues) != 2 || issues[0].Fingerprint == issues[1].Fingerprint {
		t.Errorf("got %+v", issues)
	}
}
