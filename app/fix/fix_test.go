package fix_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/fix"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

const service = "services:\n  agent:\n    image: a\n    command: claude\n    privileged: true\n"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func changeOf(t *testing.T, text string) (change fix.Change, name string) {
	t.Helper()
	workspace, err := engine.Side(t.TempDir())
	must(t, err)
	name = filepath.Join(workspace.Root, "compose.yaml")
	must(t, os.WriteFile(name, []byte(text), 0o644))
	root, err := tree.Open(workspace.Root, analyzers.Repository)
	must(t, err)
	defer root.Close()
	plan, err := fix.Make(engine.Scan{}, workspace, root, fix.Options{All: true, Rules: []finding.RuleID{"execution/privileged"}})
	if must(t, err); len(plan.Changes) != 1 {
		t.Fatalf("%d changes: %v", len(plan.Changes), plan.Left)
	}
	return plan.Changes[0], name
}

func TestAFileThatChangedIsNotWritten(t *testing.T) {
	change, name := changeOf(t, service)
	must(t, os.WriteFile(name, []byte(service+"# newer\n"), 0o644))
	if err := change.Write(); !errors.Is(err, fix.ErrChanged) {
		t.Errorf("got %v", err)
	}
	if entries, _ := os.ReadDir(filepath.Dir(name)); len(entries) != 1 {
		t.Errorf("left behind: %v", entries)
	}
}

func TestALinkThatWasSwappedInIsNotWritten(t *testing.T) {
	change, name := changeOf(t, service)
	outside := filepath.Join(t.TempDir(), "compose.yaml")
	must(t, errors.Join(os.Rename(name, outside), os.Symlink(outside, name)))
	err := change.Write()
	if saved, _ := os.ReadFile(outside); err == nil || string(saved) != service {
		t.Errorf("got %v and %q", err, saved)
	}
}

func TestContextStopsShortOfWhatMayNotBeShown(t *testing.T) {
	planted, tokens := secrettest.Plant("    environment: {A: {{secret:github}}}\n")
	for line, hidden := range map[string]string{planted: tokens[0], "    environment: {DB_PASSWORD: Tr0ub4dor}\n": "Tr0ub4dor", "    # \u202eb\n": "\u202e"} {
		change, _ := changeOf(t, service+"    tty: true\n"+line)
		if diff, isWhole := change.Diff(); !isWhole || strings.Contains(diff, hidden) || !strings.Contains(diff, "-    privileged: true\n     tty: true\n") {
			t.Errorf("got\n%s", diff)
		}
	}
}
