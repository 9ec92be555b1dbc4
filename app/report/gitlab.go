package report

import (
	"cmp"
	"io"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// A qualityIssue holds the fields of a Code Quality report that GitLab reads.
type qualityIssue struct {
	Description string          `json:"description"`
	CheckName   string          `json:"check_name"`
	Fingerprint string          `json:"fingerprint"`
	Severity    string          `json:"severity"`
	Location    qualityLocation `json:"location"`
}

type qualityLocation struct {
	Path  string `json:"path"`
	Lines struct {
		Begin int `json:"begin"`
	} `json:"lines"`
}

var qualitySeverities = [...]string{
	finding.Critical: "blocker", finding.High: "critical", finding.Medium: "major", finding.Low: "minor", finding.Info: "info",
}

func writeCodeQuality(out io.Writer, result finding.Result, _ Options) error {
	issues := make([]qualityIssue, len(result.Findings))
	for i, found := range result.Findings {
		issues[i] = qualityIssueOf(result, found)
	}
	return WriteJSON(out, issues)
}

func qualityIssueOf(result finding.Result, found finding.Finding) qualityIssue {
	issue := qualityIssue{CheckName: string(found.Rule), Fingerprint: found.Fingerprint, Severity: qualitySeverities[found.Severity]}
	if len(result.Targets) > 1 {
		// GitLab shows one issue for each fingerprint, and two targets can share one.
		issue.Fingerprint = finding.Fingerprint(found.Rule, found.Target, "", found.Fingerprint)
	}
	sentences := []string{found.Message, "Fix: " + found.Fix}
	if others := otherPlaces(found); len(others) > 0 {
		sentences = append(sentences, "Also at "+firstFew(others)+".")
	}
	// GitLab needs a place in the repository for every issue.
	issue.Location.Path, issue.Location.Lines.Begin = ".", 1
	if isInCheckout(result, found) {
		issue.Location.Path, issue.Location.Lines.Begin = found.Location.Path, max(found.Location.Line, 1)
	} else {
		sentences = append(sentences, "In "+strings.TrimSpace(cmp.Or(found.Target, result.Target.ID)+" "+found.Location.String())+".")
	}
	issue.Description = Plain(strings.Join(sentences, " "))
	return issue
}
