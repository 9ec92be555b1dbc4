package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding/unicode"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A savedForm is a way to save the same files that must change no finding.
type savedForm struct {
	name string
	save func(txtar.File) []byte
	// parent is the directory that the target is moved into.
	parent string
	// movesLines leaves lines out of the comparison.
	movesLines bool
}

var savedForms = []savedForm{
	{name: "BOM", save: func(file txtar.File) []byte { return slices.Concat([]byte("\uFEFF"), file.Data) }},
	{name: "CRLF", save: withCRLF},
	{name: "UTF-16", save: asUTF16},
	{name: "odd directory", save: asWritten, parent: "Mes dépôts (été) 作業"},
	{name: "blank lines", save: withBlankLines, movesLines: true},
}

func withCRLF(file txtar.File) []byte {
	return bytes.ReplaceAll(file.Data, []byte("\n"), []byte("\r\n"))
}

func asUTF16(file txtar.File) []byte {
	// The encoder replaces what it cannot encode, and so never fails.
	encoded, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(withCRLF(file))
	return encoded
}

// withBlankLines leaves a "#!" line first, since it has no meaning elsewhere.
func withBlankLines(file txtar.File) []byte {
	top := 0
	if bytes.HasPrefix(file.Data, []byte("#!")) {
		top = bytes.IndexByte(file.Data, '\n') + 1
	}
	return slices.Concat(file.Data[:top], []byte("\n\n"), file.Data[top:])
}

// layOut puts the scenario below base, in place of what was there.
func (f savedForm) layOut(t *testing.T, s scenario, base string) string {
	t.Helper()
	dir := s.layOut(t, func(file txtar.File) []byte {
		// A saved result pins the very bytes of the files that it tested, and only it is read as text.
		if s.args()[0] == "verify" && filepath.Ext(file.Name) != ".json" {
			return file.Data
		}
		return f.save(file)
	})
	moved := filepath.Join(base, cmp.Or(f.parent, "plain"))
	must(t, os.RemoveAll(moved))
	must(t, os.Rename(filepath.Dir(dir), moved))
	return filepath.Join(moved, filepath.Base(dir))
}

func (f savedForm) identities(s scenario, result finding.Result) []string {
	var lines []string
	for _, found := range result.Findings {
		if f.movesLines {
			found.Location.Line = 0
		}
		if f.parent != "" && len(s.args()) > 1 {
			// An argument may name a file outside the root, whose fingerprints hold its absolute path.
			found.Fingerprint = ""
		}
		lines = append(lines, fmt.Sprintf("%s %s %s %s", found.Rule, found.Location, found.Severity, found.Fingerprint))
	}
	return lines
}

func TestScenariosHoweverSaved(t *testing.T) {
	if testing.Short() {
		t.Skip("it repeats every scenario many times, and adds no concurrency")
	}
	for _, s := range loadScenarios(t) {
		t.Run(s.name(), func(t *testing.T) {
			t.Parallel()
			base := t.TempDir()
			clean, _ := audit(t, savedForm{save: asWritten}.layOut(t, s, base), s.args()...)
			for _, form := range savedForms {
				t.Run(form.name, func(t *testing.T) {
					saved, output := audit(t, form.layOut(t, s, base), s.args()...)
					got, want := form.identities(s, saved), form.identities(s, clean)
					if gained, lost := linesMissing(got, want), linesMissing(want, got); gained != "" || lost != "" {
						t.Errorf("gained:\n%s\nlost:\n%s", gained, lost)
					}
					secrecy := scenario{tokens: s.tokens}
					secrecy.checkDirectives(t, saved, output)
				})
			}
		})
	}
}

func TestScenariosFromAnotherDirectory(t *testing.T) {
	if testing.Short() {
		t.Skip("it repeats every scenario, and adds no concurrency")
	}
	identities := func(result finding.Result) (lines []string) {
		for _, found := range result.Findings {
			lines = append(lines, fmt.Sprintf("%s %s %s %s", found.Rule, found.Subject, found.Severity, found.Fingerprint))
		}
		return lines
	}
	for _, s := range loadScenarios(t) {
		if s.directives["run"] != nil {
			continue
		}
		t.Run(s.name(), func(t *testing.T) {
			t.Parallel()
			dir := s.layOut(t, asWritten)
			inside, _ := audit(t, dir, "scan")
			outside, _ := audit(t, filepath.Dir(dir), "scan", filepath.Base(dir))
			got, want := identities(outside), identities(inside)
			if gained, lost := linesMissing(got, want), linesMissing(want, got); gained != "" || lost != "" {
				t.Errorf("gained:\n%s\nlost:\n%s", gained, lost)
			}
		})
	}
}

func linesMissing(lines, from []string) string {
	return strings.Join(slices.DeleteFunc(slices.Clone(lines), func(line string) bool { return slices.Contains(from, line) }), "\n")
}

// TestScenariosInUpperCase renames the files, but not what refers to them, as a disk that ignores case allows.
// A file then earns no credit from its neighbours, so findings may be gained, and routes may change.
func TestScenariosInUpperCase(t *testing.T) {
	failing := func(result finding.Result) (lines []string) {
		for _, found := range result.Findings {
			if found.Severity >= finding.High && found.Rule.Group() != "route" {
				lines = append(lines, strings.ToLower(fmt.Sprintf("%s %s", found.Rule, found.Location)))
			}
		}
		return lines
	}
	for _, s := range loadScenarios(t) {
		// The one scenario is about names that differ in case.
		if s.name() == "claude/other-letter-case" || s.directives["run"] != nil || s.directives["link"] != nil || s.directives["mode"] != nil {
			continue
		}
		// Go, Terraform, Helm and systemd list a directory and compare the names exactly, on any disk.
		if slices.ContainsFunc(s.files, func(file txtar.File) bool {
			return has.AnySuffix(file.Name, ".go", ".tf", "Chart.yaml") || strings.Contains(file.Name, ".service.d/")
		}) {
			continue
		}
		t.Run(s.name(), func(t *testing.T) {
			t.Parallel()
			clean, _ := audit(t, s.layOut(t, asWritten), "scan")
			for i := range s.files {
				s.files[i].Name = strings.ToUpper(s.files[i].Name)
			}
			renamed, _ := audit(t, s.layOut(t, asWritten), "scan")
			if lost := linesMissing(failing(clean), failing(renamed)); lost != "" {
				t.Errorf("lost:\n%s", lost)
			}
		})
	}
}
