package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/rules/wording"
)

// editable returns the origins of the facts in a directory whose fixes hold edits.
func editable(t *testing.T, dir string) (origins []fact.Origin) {
	t.Helper()
	var read struct {
		Subjects []struct{ Facts []struct{ Fact fact.Origin } }
	}
	must(t, json.Unmarshal([]byte(bulkhead(t, dir, "facts").stdout), &read))
	for _, subject := range read.Subjects {
		for _, each := range subject.Facts {
			if each.Fact.Fix != nil && len(each.Fact.Fix.Edits) > 0 {
				origins = append(origins, each.Fact)
			}
		}
	}
	return origins
}

func applyEdit(t *testing.T, dir string, edit fact.Edit) {
	t.Helper()
	name := filepath.Join(dir, edit.At.Path)
	saved, err := os.ReadFile(name)
	must(t, err)
	lines := strings.SplitAfter(string(saved), "\n")
	line := lines[edit.At.Line-1]
	within := line[edit.At.Column-1 : edit.At.EndColumn-1]
	if !strings.Contains(within, edit.Old) {
		t.Errorf("%s holds %q, not %q", edit.At, within, edit.Old)
	}
	lines[edit.At.Line-1] = line[:edit.At.Column-1] + strings.Replace(within, edit.Old, edit.New, 1) + line[edit.At.EndColumn-1:]
	writeFile(t, name, []byte(strings.Join(lines, "")))
}

// checkEdits applies one fix to fresh files, and returns how many findings it was the fix of.
func (s scenario) checkEdits(t *testing.T, origin fact.Origin) (mended int) {
	t.Helper()
	dir := s.layOut(t, asWritten)
	isOwn := func(found finding.Finding) bool {
		return found.Location.Start() == origin.At.Start() && found.Fix == wording.Fix(origin.Fix)
	}
	before, _ := audit(t, dir, "scan")
	for _, edit := range origin.Fix.Edits {
		applyEdit(t, dir, edit)
	}
	if after, _ := audit(t, dir, "scan"); slices.ContainsFunc(after.Findings, isOwn) {
		t.Errorf("%s: the finding at %s outlives its edit", s.name(), origin.At)
	}
	return len(slices.DeleteFunc(before.Findings, func(found finding.Finding) bool { return !isOwn(found) }))
}

func TestEditsEndTheirFindings(t *testing.T) {
	if testing.Short() {
		t.Skip("it repeats every scenario, and adds no concurrency")
	}
	t.Parallel()
	mended := 0
	for _, s := range loadScenarios(t) {
		if s.directives["run"] == nil {
			for _, origin := range editable(t, s.layOut(t, asWritten)) {
				mended += s.checkEdits(t, origin)
			}
		}
	}
	if t.Logf("%d findings have edits", mended); mended == 0 {
		t.Error("no scenario has a finding with an edit")
	}
}
