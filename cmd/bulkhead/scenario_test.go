package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

var update = flag.Bool("update", false, "rewrite expectations and generated docs; read the diff before keeping it")

const scenarioRoot = "../../fixtures/scenarios"

// A scenario is a txtar archive whose header holds directives. fixtures/README.md lists them.
type scenario struct {
	path       string
	directives map[string][]string
	files      []txtar.File
	tokens     []string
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
			if key, value, found := strings.Cut(strings.TrimSpace(line), ": "); found {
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
	dir := filepath.Join(t.TempDir(), "repo")
	must(t, os.Mkdir(dir, 0o755))
	for _, file := range s.files {
		writeFile(t, filepath.Join(dir, file.Name), save(file))
	}
	for _, link := range s.directives["link"] {
		name, target, _ := strings.Cut(link, " ")
		must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, name)), 0o755))
		must(t, os.Symlink(target, filepath.Join(dir, name)))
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

// observed lists the findings that a scenario answers for: all of the rules it names, and any other from medium up.
func (s scenario) observed(result finding.Result) []string {
	named := slices.Clone(s.directives["silent"])
	for _, want := range s.directives["want"] {
		named = append(named, strings.Fields(want)[0])
	}
	var lines []string
	for _, found := range result.Findings {
		if found.Severity >= finding.Medium || slices.Contains(named, string(found.Rule)) {
			lines = append(lines, fmt.Sprintf("%s %s %s", found.Rule, found.Location, found.Severity))
		}
	}
	slices.Sort(lines)
	return lines
}

func TestScenarios(t *testing.T) {
	for _, s := range loadScenarios(t) {
		t.Run(s.name(), func(t *testing.T) {
			t.Parallel()
			result, output := audit(t, s.layOut(t, asWritten), s.args()...)
			got, want := s.observed(result), slices.Sorted(slices.Values(s.directives["want"]))
			if *update && !slices.Equal(got, want) {
				s.rewriteWants(t, got)
			} else if !slices.Equal(got, want) {
				t.Errorf("findings differ\ngot:\n  %s\nwant:\n  %s", strings.Join(got, "\n  "), strings.Join(want, "\n  "))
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

func (s scenario) rewriteWants(t *testing.T, wants []string) {
	t.Helper()
	archive, err := txtar.ParseFile(s.path)
	must(t, err)
	header := slices.DeleteFunc(slices.Collect(strings.Lines(string(archive.Comment))), func(line string) bool {
		return strings.HasPrefix(line, "want: ")
	})
	for _, want := range wants {
		header = append(header, "want: "+want+"\n")
	}
	archive.Comment = []byte(strings.Join(header, ""))
	writeFile(t, s.path, txtar.Format(archive))
}

// outcome is how a run of the program ended.
type outcome struct {
	stdout, stderr string
	status         int
}

// bulkheadCommand prepares a run in a directory, with a cleared environment and an empty home.
func bulkheadCommand(tb testing.TB, dir string, args ...string) *exec.Cmd {
	tb.Helper()
	command := exec.CommandContext(tb.Context(), "bulkhead", args...)
	command.Dir = dir
	command.Env = []string{"HOME=" + tb.TempDir(), "PATH=/usr/bin:/bin", "GORACE=atexit_sleep_ms=0"}
	return command
}

func finish(tb testing.TB, command *exec.Cmd) outcome {
	tb.Helper()
	var stdout, stderr bytes.Buffer
	command.Stdout, command.Stderr = &stdout, &stderr
	if err := command.Run(); err != nil && !errors.As(err, new(*exec.ExitError)) {
		tb.Fatal(err)
	}
	return outcome{stdout: stdout.String(), stderr: stderr.String(), status: command.ProcessState.ExitCode()}
}

func bulkhead(t *testing.T, dir string, args ...string) outcome {
	t.Helper()
	return finish(t, bulkheadCommand(t, dir, args...))
}

// audit runs an auditing command and returns its JSON, parsed and as written.
func audit(t *testing.T, dir string, args ...string) (finding.Result, string) {
	t.Helper()
	ran := bulkhead(t, dir, slices.Insert(slices.Clone(args), 1, "--format=json")...)
	var result finding.Result
	if err := json.Unmarshal([]byte(ran.stdout), &result); err != nil || ran.status == exitFailure {
		t.Fatalf("bulkhead %s: exit %d: %v\n%s", strings.Join(args, " "), ran.status, err, ran.stderr)
	}
	return result, ran.stdout + ran.stderr
}

func writeFile(tb testing.TB, name string, content []byte) {
	tb.Helper()
	must(tb, os.MkdirAll(filepath.Dir(name), 0o755))
	must(tb, os.WriteFile(name, content, 0o644))
}

func must(tb testing.TB, err error) {
	tb.Helper()
	if err != nil {
		tb.Fatal(err)
	}
}
