package main

import (
	"slices"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// TestThisRepositoryPassesItsAudit holds what is shipped to more: no finding at all, and no exception.
func TestThisRepositoryPassesItsAudit(t *testing.T) {
	result, _ := audit(t, repositoryRoot, "scan", "--trust")
	isShipped := func(found finding.Finding) bool {
		return has.AnyPrefix(found.Location.Path, "action.yml", "Dockerfile", "packaging/", ".goreleaser.yaml")
	}
	for _, found := range result.Findings {
		if found.Severity >= finding.High || found.Rule == "input/stale-exception" || isShipped(found) {
			t.Errorf("%s: %s %s: %s", found.Location, found.Severity, found.Rule, found.Message)
		}
	}
	for _, accepted := range result.Accepted {
		if isShipped(accepted.Finding) {
			t.Errorf("%s needs an exception for %s", accepted.Location, accepted.Rule)
		}
	}
	if !slices.ContainsFunc(result.Examined, func(read fact.Examined) bool { return read.Path == "Dockerfile" }) {
		t.Errorf("the Dockerfile is not among %v", result.Examined)
	}
}
