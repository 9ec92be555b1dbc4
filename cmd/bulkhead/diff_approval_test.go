package main

import (
	"encoding/json"
	"maps"
	"path/filepath"
	"slices"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func TestAnApprovalPassesThatChangeAndNoOther(t *testing.T) {
	const settings, pod = ".claude/settings.json", "pod.yaml"
	old := map[string]string{
		settings: `{"permissions": {"allow": ["Bash(make:*)"], "deny": ["Read(.env)"]}}`,
		pod:      "apiVersion: v1\nkind: Pod\nspec: {containers: [{image: claude-code, name: [}",
	}
	const approved = `{"permissions": {"allow": ["Bash(make:*)", "WebFetch(domain:*.example.com)", "Bash(git:*)"], "deny": ["Read(.env)", "Bash(git push:*)"]}}`
	diff := func(t *testing.T, edits map[string]string, flags ...string) (int, finding.Result) {
		t.Helper()
		dir, edited := t.TempDir(), maps.Clone(old)
		edited[settings], edited["bulkhead.yaml"] = approved, "{bulkhead: v1, name: new, egress: {grants: [{host: example.com}]}, identity: {credentials: [{name: git}]}}"
		maps.Copy(edited, edits)
		for side, files := range map[string]map[string]string{"old": old, "new": edited} {
			for name, text := range files {
				writeFile(t, filepath.Join(dir, side, name), []byte(text))
			}
		}
		ran := bulkhead(t, dir, slices.Concat([]string{"diff", "old", "new", "--format", "json"}, flags)...)
		var result finding.Result
		must(t, json.Unmarshal([]byte(ran.stdout), &result))
		return ran.status, result
	}
	status, first := diff(t, nil)
	if status != exitFindings || len(first.ApprovalID) != 40 {
		t.Fatalf("exit %d, with the id %q", status, first.ApprovalID)
	}
	for name, each := range map[string]struct {
		edits map[string]string
		want  int
	}{
		"as reviewed":  {nil, exitClean},
		"another file": {map[string]string{"CLAUDE.md": "Run the tests.\n"}, exitClean},
		"laid out and ordered anew": {map[string]string{settings: `{"permissions": {
			"deny": ["Bash(git push:*)", "Read(.env)"],
			"allow": ["Bash(git:*)", "Bash(make:*)", "WebFetch(domain:*.example.com)"]}}`}, exitClean},
		"an old grant removed": {map[string]string{
			settings: `{"permissions": {"allow": ["WebFetch(domain:*.example.com)", "Bash(git:*)"], "deny": ["Read(.env)", "Bash(git push:*)"]}}`,
		}, exitClean},
		"without its denial": {map[string]string{
			settings: `{"permissions": {"allow": ["Bash(make:*)", "WebFetch(domain:*.example.com)", "Bash(git:*)"], "deny": ["Read(.env)"]}}`,
		}, exitFindings},
		"an old denial removed": {map[string]string{
			settings: `{"permissions": {"allow": ["Bash(make:*)", "WebFetch(domain:*.example.com)", "Bash(git:*)"], "deny": ["Bash(git push:*)"]}}`,
		}, exitFindings},
		"a second widening":      {map[string]string{"compose.yaml": "services: {claude: {image: a, privileged: true}}"}, exitFindings},
		"an unread file changed": {map[string]string{pod: old[pod] + "\nhostPID: true"}, exitFindings},
	} {
		t.Run(name, func(t *testing.T) {
			status, result := diff(t, each.edits, "--approve", first.ApprovalID)
			isAccepted := slices.ContainsFunc(result.Accepted, func(accepted finding.Accepted) bool { return accepted.By == finding.ByApproval })
			if status != each.want || isAccepted != (each.want == exitClean) {
				t.Errorf("exit %d, want %d: %q", status, each.want, result.Notes)
			}
		})
	}
}
