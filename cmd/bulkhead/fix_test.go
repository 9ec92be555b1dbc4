package main

import (
	"io/fs"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

func plainFilesIn(t *testing.T, dir string) map[string]string {
	t.Helper()
	files := map[string]string{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && entry.Type().IsRegular() {
			saved, _ := os.ReadFile(filepath.Join(dir, name)) // a scenario may forbid it
			files[name] = string(saved)
		}
		return err
	}))
	return files
}

func fixIn(t *testing.T, dir string, flags ...string) outcome {
	t.Helper()
	ran := bulkhead(t, dir, append([]string{"fix"}, flags...)...)
	if ran.status == exitFailure {
		t.Fatalf("fix %v: %s", flags, ran.stderr)
	}
	return ran
}

func applyPatch(t *testing.T, dir, patch string) {
	t.Helper()
	command := exec.CommandContext(t.Context(), testtool.Need(t, "patch"), "-p1", "--fuzz=0", "--no-backup-if-mismatch")
	command.Dir, command.Stdin = dir, strings.NewReader(patch)
	if ran := finish(t, command); ran.status != 0 || strings.Contains(ran.stdout, "offset") {
		t.Errorf("%s%s\n%s", ran.stdout, ran.stderr, patch)
	}
}

func failingIn(result finding.Result) int {
	return len(slices.DeleteFunc(result.Findings, func(found finding.Finding) bool { return found.Severity < finding.High }))
}

func TestFixHoldsOfEveryScenario(t *testing.T) {
	if testing.Short() {
		t.Skip("it repeats every scenario, and adds no concurrency")
	}
	for _, s := range loadScenarios(t) {
		if s.directives["run"] != nil {
			continue
		}
		t.Run(s.name(), func(t *testing.T) {
			t.Parallel()
			original := s.layOut(t, asWritten)
			preview := fixIn(t, original, "--all")
			scenario{tokens: s.tokens}.checkDirectives(t, finding.Result{Findings: []finding.Finding{{}}}, preview.stdout+preview.stderr)
			if strings.Contains(preview.stderr, "Edits: 0.") {
				return
			}
			patched, written := s.layOut(t, asWritten), s.layOut(t, asWritten)
			fixIn(t, written, "--all", "--write")
			applyPatch(t, patched, preview.stdout)
			if !strings.Contains(preview.stderr, "leaves out") && !maps.Equal(plainFilesIn(t, patched), plainFilesIn(t, written)) {
				t.Errorf("the patch is not what --write does:\n%s", preview.stdout)
			}
			if again := fixIn(t, written, "--all"); !strings.Contains(again.stderr, "Edits: 0.") {
				t.Errorf("a second run changes more:\n%s", again.stdout)
			}
			if ran := bulkhead(t, written, "diff", "--fail-on=low", original, "."); ran.status != exitClean {
				t.Errorf("the edits widen access:\n%s", ran.stdout)
			}
		})
	}
}

func TestFixMendsThePilotHoweverSaved(t *testing.T) {
	t.Parallel()
	all := loadScenarios(t)
	pilot := all[slices.IndexFunc(all, func(s scenario) bool { return s.name() == "pilot/pilot" })]
	clean := pilot.layOut(t, asWritten)
	before, _ := audit(t, clean, "scan")
	fixIn(t, clean, "--all", "--write")
	after, _ := audit(t, clean, "scan")
	if was, left := failingIn(before), failingIn(after); left*10 > was*3 {
		t.Errorf("%d of %d failing findings are left", left, was)
	}
	mended := plainFilesIn(t, clean)
	for _, form := range savedForms[:3] {
		dir := pilot.layOut(t, form.save)
		fixIn(t, dir, "--all", "--write")
		for name, saved := range plainFilesIn(t, dir) {
			if saved != string(form.save(txtar.File{Data: []byte(mended[name])})) {
				t.Errorf("%s, saved as %s:\n%s", name, form.name, doc.Decode([]byte(saved)))
			}
		}
	}
}

// Each file of an archive is followed by NAME.want, which is what `fix --all --write` makes of it.
func TestFixEditsEachSyntax(t *testing.T) {
	paths, err := filepath.Glob("../../fixtures/fixes/*.txtar")
	must(t, err)
	for _, path := range paths {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			archive, err := txtar.ParseFile(path)
			must(t, err)
			given := slices.DeleteFunc(slices.Clone(archive.Files), func(file txtar.File) bool { return strings.HasSuffix(file.Name, ".want") })
			dir := scenario{files: given}.layOut(t, asWritten)
			fixIn(t, dir, "--all", "--write")
			got, written := &txtar.Archive{Comment: archive.Comment}, plainFilesIn(t, dir)
			for _, file := range given {
				if got.Files = append(got.Files, file); written[file.Name] != string(file.Data) {
					got.Files = append(got.Files, txtar.File{Name: file.Name + ".want", Data: []byte(written[file.Name])})
				}
			}
			checkGenerated(t, strings.TrimPrefix(filepath.ToSlash(path), "../../"), string(txtar.Format(got)))
		})
	}
}
