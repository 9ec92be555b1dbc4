package main

import (
	"flag"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/diff"
	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

var update = flag.Bool("update", false, "rewrite expectations and generated docs; read the diff before keeping it")

const scenarioRoot = "../../fixtures/scenarios"

// A scenario is a txtar archive whose header holds directives. fixtures/README.md lists them.
type scenario struct {
	path       string
	directives map[string][]string
	// wants are the expected findings, each a `want` line and the indented ones below it.
	wants  []string
	files  []txtar.File
	tokens []string
}

func loadScenarios(t *testing.T) []scenario {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(scenarioRoot, "*", "*.txtar"))
	must(t, err)
	var scenarios []scenario
	for _, path := range paths {
		saved, err := os.ReadFile(path)
		must(t, err)
		planted, tokens := secrettest.Plant(string(saved))
		archive := txtar.Parse([]byte(planted))
		loaded := scenario{path: path, directives: map[string][]string{}, files: archive.Files, tokens: tokens}
		for line := range strings.Lines(string(archive.Comment)) {
			switch key, value, found := strings.Cut(strings.TrimSpace(line), ": "); {
			case strings.HasPrefix(line, indent):
				loaded.wants[len(loaded.wants)-1] += line
			case key == "want":
				loaded.wants = append(loaded.wants, line)
			case found:
				loaded.directives[key] = append(loaded.directives[key], value)
			}
		}
		scenarios = append(scenarios, loaded)
	}
	return scenarios
}

func (s scenario) name() string {
	return filepath.Base(filepath.Dir(s.path)) + "/" + strings.TrimSuffix(filepath.Base(s.path), ".txtar")
}

func (s scenario) args() []string {
	if lines := s.directives["run"]; len(lines) > 0 {
		return strings.Fields(lines[0])
	}
	return []string{"scan"}
}

// layOut writes the scenario's files, passing each through save, and returns their directory.
func (s scenario) layOut(t *testing.T, save func(txtar.File) []byte) string {
	t.Helper()
	dir := filepath.Join(tempDir(t), "repo")
	must(t, os.Mkdir(dir, 0o755))
	for _, file := range s.files {
		writeFile(t, filepath.Join(dir, file.Name), save(file))
	}
	for _, link := range s.directives["link"] {
		name, target, _ := strings.Cut(link, " ")
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		err := os.Symlink(target, filepath.Join(dir, name))
		if _, statErr := os.Lstat(filepath.Join(dir, name)); statErr != nil && runtime.GOOS == "windows" {
			t.Skip("it needs a symbolic link, which Wine does not make and Windows makes only in developer mode")
		}
		must(t, err)
	}
	for _, mode := range s.directives["mode"] {
		octal, name, _ := strings.Cut(mode, " ")
		bits, err := strconv.ParseUint(octal, 8, 32)
		must(t, err)
		must(t, os.Chmod(filepath.Join(dir, name), fs.FileMode(bits)))
	}
	return dir
}

func asWritten(file txtar.File) []byte { return file.Data }

func TestScenarios(t *testing.T) {
	for _, s := range loadScenarios(t) {
		t.Run(s.name(), func(t *testing.T) {
			t.Parallel()
			if runtime.GOOS == "windows" && has.Any(strings.Join(s.wants, ""), "identity/loose-permissions", "is not executable") {
				t.Skip("it needs Unix permissions")
			}
			dir := s.layOut(t, asWritten)
			result, output := audit(t, dir, s.args()...)
			if got := s.observed(result, dir); *update && !slices.Equal(got, s.wants) {
				s.rewriteWants(t, got)
			} else if difference := diff.Diff("want", []byte(strings.Join(s.wants, "")), "got", []byte(strings.Join(got, ""))); difference != nil {
				t.Errorf("%s", difference)
			}
			s.checkDirectives(t, result, output)
		})
	}
}

func (s scenario) checkDirectives(t *testing.T, result finding.Result, output string) {
	t.Helper()
	for _, rule := range s.directives["silent"] {
		if slices.ContainsFunc(result.Findings, func(found finding.Finding) bool { return string(found.Rule) == rule }) {
			t.Errorf("%s must stay silent", rule)
		}
	}
	for _, text := range s.directives["says"] {
		if !strings.Contains(output, text) {
			t.Errorf("the output lacks %q", text)
		}
	}
	for _, token := range s.tokens {
		if secrettest.Leaks(output, token) {
			t.Error("the output shows a secret")
		}
	}
	if len(result.Examined) == 0 && len(result.Findings) == 0 {
		t.Error("nothing was examined")
	}
}
