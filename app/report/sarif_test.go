package report

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/santhosh-tekuri/jsonschema/v6"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
	"github.com/bulkhead-lint/bulkhead/rules"
)

// officialSchema compiles the copy in go-sarif's source. That package's own
// validation sees only what its structs keep, and not the bytes that were written.
func officialSchema(t *testing.T) *jsonschema.Schema {
	t.Helper()
	dir, err := exec.Command(testtool.Need(t, "go"), "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	must(t, err)
	source, err := os.ReadFile(filepath.Join(strings.TrimSpace(string(dir)), "schema.go"))
	must(t, err)
	document, err := jsonschema.UnmarshalJSON(bytes.NewReader(source[bytes.IndexByte(source, '`')+1 : bytes.LastIndexByte(source, '`')]))
	must(t, err)
	compiler := jsonschema.NewCompiler()
	compiler.AssertFormat()
	must(t, compiler.AddResource(sarifSchema, document))
	schema, err := compiler.Compile(sarifSchema)
	must(t, err)
	return schema
}

func validSARIF(t *testing.T, result finding.Result) sarifRun {
	t.Helper()
	text := rendered(t, "sarif", result)
	document, err := jsonschema.UnmarshalJSON(strings.NewReader(text))
	must(t, err)
	must(t, officialSchema(t).Validate(document))
	var log sarifLog
	must(t, json.Unmarshal([]byte(text), &log))
	return log.Runs[0]
}

func TestSARIFIsValid(t *testing.T) {
	validSARIF(t, finding.Result{})
	if run := validSARIF(t, filledWith(hostile)); len(run.Results[0].CodeFlows) != 1 {
		t.Error("a route's finding has no steps")
	}
}

func TestSARIFDescribesEveryRule(t *testing.T) {
	var findings []finding.Finding
	for _, rule := range rules.All() {
		findings = append(findings, sampleFinding(rule.ID, rule.Usual, "compose.yaml"))
	}
	run := validSARIF(t, sampleAudit("billing", findings...))
	for _, result := range run.Results {
		rule := run.Tool.Driver.Rules[result.RuleIndex]
		if rule.ID != result.RuleID || rule.Help.Markdown == "" || rule.Properties.SecuritySeverity == "" || len(rule.Full.Text) > 1024 {
			t.Errorf("%s has the descriptor %+v", result.RuleID, rule)
		}
	}
}

func TestSARIFGradesARuleByItsWorstFindingAndOpensNoAcceptedOne(t *testing.T) {
	result := sampleAudit("billing", sampleFinding("execution/privileged", finding.Medium, "a"), sampleFinding("execution/privileged", finding.Low, "b"))
	result.Accepted = []finding.Accepted{{Finding: sampleFinding("egress/open", finding.Medium, "c"), By: finding.ByComment, Reason: "Offline runner."}}
	run := validSARIF(t, result)
	if got := run.Tool.Driver.Rules[0].Properties.SecuritySeverity; got != "5.5" {
		t.Errorf("security-severity is %s", got)
	}
	if len(run.Results) != 2 || run.Results[0].Fingerprints["primaryLocationLineHash"] != "" {
		t.Errorf("got %+v", run.Results)
	}
}

func TestSARIFLocationsAreRelativeWithARegion(t *testing.T) {
	for path, want := range map[string]string{"a b/c#d%.yml": "a%20b/c%23d%25.yml", "//etc/passwd": "etc/passwd", "env:HOME": "./env:HOME", "": "."} {
		if got := sarifLocationOf(fact.Position{Path: path}, "").Physical; got.Artifact.URI != want || got.Region.StartLine != 1 {
			t.Errorf("%q: got %+v", path, got)
		}
	}
}
