package main

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

const spelledFiles = `-- a repo/deploy/compose.yaml --
services: {agent: {image: a, command: claude, privileged: true}}
-- a repo/.claude/settings.json --
{"permissions": {"defaultMode": "acceptEdits", "allow": ["Bash"]}}
-- outside/managed-settings.json --
{"permissions": {"defaultMode": "bypassPermissions"}}
`

func layOutSpelled(t *testing.T) (parent, repo string) {
	t.Helper()
	parent = scenario{files: txtar.Parse([]byte(spelledFiles)).Files}.layOut(t, withCRLF)
	return parent, filepath.Join(parent, "a repo")
}

// spellingsOf returns ways to name a directory that this system takes.
func spellingsOf(dir string) []string {
	spellings := []string{dir, dir + string(filepath.Separator), dir + filepath.FromSlash("/deploy/..")}
	if runtime.GOOS == "windows" {
		spellings = append(spellings, filepath.ToSlash(dir), strings.ToLower(dir), strings.ToUpper(dir), dir[len("C:"):])
	}
	return spellings
}

func placesAndFingerprints(result finding.Result, prefix string) (lines []string) {
	for _, found := range result.Findings {
		lines = append(lines, prefix+found.Location.String()+" "+found.Fingerprint)
	}
	return lines
}

func TestPlatformPathsGiveTheSameFindings(t *testing.T) {
	t.Parallel()
	parent, repo := layOutSpelled(t)
	inside, _ := audit(t, repo, "scan")
	check := func(from, given, prefix string) {
		t.Helper()
		result, _ := audit(t, from, "scan", given)
		if got, want := placesAndFingerprints(result, ""), placesAndFingerprints(inside, prefix); len(got) == 0 || !slices.Equal(got, want) {
			t.Errorf("%s from %s:\ngot  %q\nwant %q", given, from, got, want)
		}
	}
	for _, given := range append(spellingsOf(repo), filepath.FromSlash("./a repo/")) {
		check(parent, given, "a repo/")
	}
	check(filepath.Join(parent, "outside"), filepath.FromSlash("../a repo"), filepath.ToSlash(repo)+"/")
	// conform/wine names a second drive.
	if drive := os.Getenv("BULKHEAD_OTHER_DRIVE"); drive != "" {
		check(drive, repo, filepath.ToSlash(repo)+"/")
	}
	result, _ := audit(t, repo, "scan", filepath.Join("deploy", "compose.yaml"))
	if got := placesAndFingerprints(result, ""); len(got) == 0 || !slices.Contains(placesAndFingerprints(inside, ""), got[0]) {
		t.Errorf("a named file: %q", got)
	}
}

func TestPlatformShowsASuppliedFileByItsPath(t *testing.T) {
	t.Parallel()
	parent, repo := layOutSpelled(t)
	managed := filepath.Join(parent, "outside", "managed-settings.json")
	for from, want := range map[string]string{parent: "outside/managed-settings.json", repo: filepath.ToSlash(managed)} {
		result, _ := audit(t, from, "scan", "--managed", managed, repo)
		if !slices.ContainsFunc(result.Findings, func(found finding.Finding) bool { return found.Location.Path == want }) {
			t.Errorf("nothing at %s: %q", want, placesAndFingerprints(result, ""))
		}
	}
}

func TestPlatformWritesFiles(t *testing.T) {
	t.Parallel()
	parent, repo := layOutSpelled(t)
	output, baseline := filepath.Join(parent, "outside", "out.sarif"), filepath.Join("outside", "baseline.json")
	writeFile(t, output, []byte("earlier"))
	bulkhead(t, parent, "scan", "--format=sarif", "--output", output, repo)
	if saved := plainFilesIn(t, parent)["outside/out.sarif"]; !strings.Contains(saved, `"uri": "a%20repo/deploy/compose.yaml"`) {
		t.Errorf("--output wrote:\n%s", saved)
	}
	if ran := bulkhead(t, parent, "scan", "--output", os.DevNull, repo); ran.status != exitFindings {
		t.Errorf("--output %s: %+v", os.DevNull, ran)
	}
	bulkhead(t, parent, "scan", "--write-baseline", baseline, repo)
	if ran := bulkhead(t, repo, "scan", "--baseline", filepath.Join("..", baseline)); ran.status != exitClean {
		t.Errorf("the baseline does not hold: %+v", ran)
	}
	if patch := fixIn(t, parent, "--all", repo).stdout; !strings.Contains(patch, "a repo/deploy/compose.yaml") {
		t.Errorf("the patch:\n%s", patch)
	}
	fixIn(t, parent, "--all", "--write", repo)
	written := plainFilesIn(t, repo)
	if mended := written["deploy/compose.yaml"]; len(written) != 2 || strings.Contains(mended, "privileged: true") || !strings.HasSuffix(mended, "\r\n") {
		t.Errorf("fix left %q", written)
	}
}
