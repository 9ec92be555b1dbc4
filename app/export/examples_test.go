package export_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/export"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func examples(t *testing.T) map[string]string {
	t.Helper()
	names, err := filepath.Glob("../../docs/examples/*.bulkhead.yaml")
	must(t, err)
	files := map[string]string{}
	for _, name := range names {
		text, err := os.ReadFile(name)
		must(t, err)
		files[filepath.Base(name)] = string(text)
	}
	return files
}

// Each example stays within the baseline, and the settings exported from it keep it.
func TestExamples(t *testing.T) {
	for name, targets := range map[string][]export.Target{"laptop": {"claude"}, "devcontainer": {"compose", "squid"}, "ci": {"docker"}} {
		t.Run(name, func(t *testing.T) {
			files := examples(t)
			subjects := read(files, "").Subjects
			policy := subjects[slices.IndexFunc(subjects, func(subject *fact.Subject) bool { return subject.Name == name })]
			if fact.First[fact.Within](policy) == nil {
				t.Error("it names no baseline")
			}
			files[policy.File] += "appliesTo:\n"
			for _, target := range targets {
				written, err := export.To(target, policy, export.Options{})
				must(t, err)
				files[exportFiles[target]] = written.Text
				files[policy.File] += "  - " + exportFiles[target] + "\n"
			}
			for _, found := range engine.Judge(read(files, ""), engine.Options{}).Findings {
				if found.Severity > finding.Medium || found.Rule == "control/ineffective-setting" {
					t.Errorf("%s %s: %s", found.Rule, found.Location, found.Message)
				}
			}
		})
	}
}
