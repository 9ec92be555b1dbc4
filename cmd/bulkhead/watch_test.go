//go:build unix

package main

import (
	"encoding/json"
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/bulkhead-lint/bulkhead/app/report"
)

const sound = "services:\n  claude:\n    image: agent:1\n"

// watching starts a watch that ends with the test, and returns the way to wait for one of its lines.
func watching(t *testing.T, dir string, args ...string) func(event report.ChangeKind, rule, path string) {
	t.Helper()
	command := bulkheadCommand(t, dir, append([]string{"watch", "--format=json"}, args...)...)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	stdout, err := command.StdoutPipe()
	must(t, err)
	must(t, command.Start())
	deadline := time.AfterFunc(2*time.Minute, func() { _ = command.Process.Kill() })
	t.Cleanup(func() {
		defer deadline.Stop()
		if _ = command.Wait(); command.ProcessState.ExitCode() != exitClean {
			t.Errorf("an interrupt ended it with %v", command.ProcessState)
		}
	})
	lines := json.NewDecoder(stdout)
	return func(event report.ChangeKind, rule, path string) {
		t.Helper()
		for {
			var change report.Change
			if err := lines.Decode(&change); err != nil {
				t.Fatalf("no %s %s in %s: %v", event, rule, path, err)
			}
			if change.Event == event && (rule == "" || string(change.Finding.Rule) == rule && change.Finding.Location.Path == path) {
				return
			}
		}
	}
}

func TestWatchReportsWhatChanges(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	compose := filepath.Join(dir, "compose.yaml")
	writeFile(t, compose, []byte(sound))
	expect := watching(t, dir, "--trust")
	expect(report.Present, "egress/open", "compose.yaml")
	expect(report.Ready, "", "")

	// The watched tree cannot quiet the watch.
	writeFile(t, filepath.Join(dir, ".bulkhead/config.yaml"), []byte("version: 1\nexclude: [\"**\"]\n"))
	expect(report.Widened, "policy/widened", ".bulkhead/config.yaml")

	// Editors save by renaming.
	writeFile(t, compose+".tmp", []byte(sound+"    privileged: true\n"))
	must(t, os.Rename(compose+".tmp", compose))
	expect(report.Widened, "policy/widened", "compose.yaml")
	expect(report.Appeared, "execution/privileged", "compose.yaml")

	for range 500 {
		writeFile(t, compose, []byte(sound))
	}
	expect(report.Gone, "execution/privileged", "compose.yaml")

	// A directory that is removed and made again is watched again.
	for range 2 {
		writeFile(t, filepath.Join(dir, "a/b/compose.yaml"), []byte(sound))
		expect(report.Appeared, "egress/open", "a/b/compose.yaml")
		writeFile(t, filepath.Join(dir, "a/b/compose.yaml"), []byte(sound+"    pid: host\n"))
		expect(report.Appeared, "execution/host-namespace", "a/b/compose.yaml")
		must(t, os.RemoveAll(filepath.Join(dir, "a")))
		expect(report.Gone, "execution/host-namespace", "a/b/compose.yaml")
	}
}

func TestWatchOutlivesItsFolder(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	app, compose := filepath.Join(dir, "app"), filepath.Join(dir, "app/deploy/compose.yaml")
	writeFile(t, compose, []byte(sound))
	expect := watching(t, dir, "app")
	expect(report.Ready, "", "")
	for _, takeAway := range []func() error{func() error { return os.RemoveAll(app) }, func() error { return os.Rename(app, app+".old") }} {
		must(t, takeAway())
		expect(report.Gone, "egress/open", "app/deploy/compose.yaml")
		writeFile(t, compose, []byte(sound))
		expect(report.Appeared, "egress/open", "app/deploy/compose.yaml")
		writeFile(t, compose, []byte(sound+"    pid: host\n"))
		expect(report.Appeared, "execution/host-namespace", "app/deploy/compose.yaml")
	}
}

func TestAGuestCannotRewriteWhatAWatchWasGiven(t *testing.T) {
	t.Parallel()
	dir := t.TempDir()
	compose, policy := filepath.Join(dir, "app/compose.yaml"), filepath.Join(dir, "policy.yaml")
	writeFile(t, compose, []byte(sound+"    pid: host\n"))
	bulkhead(t, dir, "scan", "app", "--write-baseline", "wider.json")
	writeFile(t, compose, []byte(sound+"    network_mode: none\n"))
	bulkhead(t, dir, "scan", "app", "--write-baseline", "known.json")
	writeFile(t, policy, []byte("bulkhead: v1\nname: p\negress: {default: deny}\n"))
	expect := watching(t, dir, "app", "--baseline", "known.json", "--policy", "policy.yaml")
	expect(report.Ready, "", "")

	must(t, os.Rename(filepath.Join(dir, "wider.json"), filepath.Join(dir, "known.json")))
	writeFile(t, policy, []byte("bulkhead: v1\nname: p\n"))
	writeFile(t, compose, []byte(sound+"    pid: host\n"))
	expect(report.Appeared, "policy/drift", "app/compose.yaml")
	expect(report.Appeared, "execution/host-namespace", "app/compose.yaml")
}
