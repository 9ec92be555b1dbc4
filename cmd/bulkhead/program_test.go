package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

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
	command.Env = []string{"HOME=" + tempDir(tb), "PATH=/usr/bin:/bin", "GORACE=atexit_sleep_ms=0"}
	return command
}

// tempDir is TempDir that also works under Wine 8, which lacks the call that os.RemoveAll makes.
func tempDir(tb testing.TB) string {
	tb.Helper()
	dir := tb.TempDir()
	if runtime.GOOS == "windows" {
		tb.Cleanup(func() { removeEach(dir) })
	}
	return dir
}

func removeEach(name string) {
	entries, _ := os.ReadDir(name) // TempDir reports what is left
	for _, entry := range entries {
		removeEach(filepath.Join(name, entry.Name()))
	}
	_ = os.Remove(name)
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
