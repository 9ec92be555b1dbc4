package report

import (
	"bytes"
	"fmt"
	"reflect"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func sampleFinding(rule finding.RuleID, severity finding.Severity, path string) finding.Finding {
	return finding.Finding{
		Rule: rule, Severity: severity, Confidence: finding.Stated, Subject: "compose service agent", Message: "`" + path + "` opens a boundary.", Fix: "Remove it.",
		Location: fact.Position{Path: path, Line: 3, Column: 5}, Excerpt: "privileged: true", Fingerprint: finding.Fingerprint(rule, path, "", ""),
	}
}

// sampleAudit is a scan that examined the file of each finding, and one more.
func sampleAudit(id string, findings ...finding.Finding) finding.Result {
	result := finding.Result{
		Version: finding.ResultVersion, Tool: finding.Tool{Name: "bulkhead", Version: "1.0.0"}, Target: finding.Target{ID: id, Kind: finding.TargetTree},
		Findings: findings, Examined: []fact.Examined{{Path: "AGENTS.md", Format: "instructions"}},
	}
	for _, found := range findings {
		result.Examined = append(result.Examined, fact.Examined{Path: found.Location.Path, Format: "compose"})
	}
	return result
}

func largeAudit(size int) finding.Result {
	findings := make([]finding.Finding, size)
	for i := range findings {
		rule := []finding.RuleID{"execution/privileged", "egress/open"}[i%2]
		findings[i] = sampleFinding(rule, finding.Severities()[i*5/size], fmt.Sprintf("service-%d/compose.yaml", i))
	}
	return sampleAudit("fleet", findings...)
}

// largeFleet has two teams, and leaves every third finding without one.
func largeFleet(targets, each int) finding.Result {
	audits := make([]finding.Result, targets)
	for i := range audits {
		audits[i] = largeAudit(each)
		audits[i].Target.ID = fmt.Sprint("repo-", i)
		for j := range audits[i].Findings {
			if j%3 > 0 {
				audits[i].Findings[j].Owners = []string{"@acme/security", fmt.Sprint("@acme/team-", j%3)}
			}
		}
	}
	return Merge(audits...)
}

// filledWith has one item in every list and the same text in every string, so that no field escapes a test.
func filledWith(text string) finding.Result {
	var result finding.Result
	var fill func(reflect.Value)
	fill = func(value reflect.Value) {
		switch value.Kind() {
		case reflect.String:
			value.SetString(text)
		case reflect.Bool:
			value.SetBool(true)
		case reflect.Slice:
			value.Set(reflect.MakeSlice(value.Type(), 1, 1))
			fill(value.Index(0))
		case reflect.Struct:
			for _, field := range value.Fields() {
				fill(field)
			}
		default:
		}
	}
	fill(reflect.ValueOf(&result).Elem())
	result.Routes[0].Steps[0].Stage, result.Coverage[0].Path = finding.WayIn, fact.ToolShell
	result.Findings[0].Location.Layer = ""
	result.Findings[0].Confidence, result.Accepted[0].Confidence = finding.Inferred, finding.Inferred
	return result
}

func rendered(tb testing.TB, format Format, result finding.Result) string {
	tb.Helper()
	var out bytes.Buffer
	must(tb, Write(&out, format, result, Options{Width: 100}))
	return out.String()
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
