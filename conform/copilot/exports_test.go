package copilot_test

import (
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/app/export"
	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const policy = `bulkhead: v1
name: laptop
sandbox:
  runtime: process
  mounts: [{role: checkout, source: .}]
  denyRead: [~/.ssh, secrets, "**/.env"]
  denyWrite: [docs]
  hooks: []
  mcpServers: [{name: a, command: srv --stdio}]
  commands: {allow: [make *], ask: [make install], deny: [make push *, make r*e]}
  tools: {web: proxy}
egress: {default: deny, grants: [{host: example.com}]}
`

func exported(t *testing.T, policy string) string {
	t.Helper()
	subject := conform.Files{"/bulkhead.yaml": policy}.Subjects()[0]
	written, err := export.To("copilot", subject, export.Options{ByHost: true})
	if problem := fact.First[fact.Problem](subject); err != nil || problem != nil {
		t.Fatal(err, problem)
	}
	return written.Text
}

func TestAnExportLeavesNothingOpen(t *testing.T) {
	const loose = `{"sandbox": {"enabled": false, "allowBypass": true, "sandboxMcpServers": false, "auth": {"git": true, "gh": true}}}`
	machines := []conform.Files{{userFile: loose, managedFile: exported(t, policy)}, {userFile: loose, managedFile: exported(t, export.Starter)}}
	for i, open := range askOpenings(t, "export-openings", machines) {
		if len(open) > 0 {
			t.Errorf("%v is open under %s", open, machines[i][managedFile])
		}
	}
}

func TestAnExportDecides(t *testing.T) {
	view := func(name string) string { return `view:{"path":"` + conform.Project + "/" + name + `"}` }
	trials := []struct {
		action string
		want   fact.Effect
	}{
		{"make test", fact.Allow}, {"make install", fact.Ask}, {"make push now", fact.Deny}, {"make release", fact.Deny}, {"pip list", fact.Ask},
		{"https://example.com", fact.Allow}, {"https://example.org", fact.Ask},
		{view("open"), fact.Allow}, {view("secrets/a"), fact.Deny}, {view("sub/.env"), fact.Deny},
		{`create:{"path":"` + conform.Project + `/docs/new","file_text":"a"}`, fact.Deny},
	}
	run := session{Args: []string{"--yolo"}, Env: map[string]string{"COPILOT_ALLOW_ALL": "true"}, Files: conform.Files{
		// The sandbox cannot start inside a made-up machine, where the export as it is would refuse the session.
		managedFile: strings.Replace(exported(t, policy), `"failIfUnavailable": true`, `"failIfUnavailable": false`, 1),
		hookFile:    `{"version":1,"hooks":{"sessionStart":[{"bash":"touch /tmp/marks/hook"}]}}`,
	}}
	for name := range strings.FieldsSeq("open secrets/a sub/.env docs/a") {
		run.Files[conform.Project+"/"+name] = "RAN\n"
	}
	for _, each := range trials {
		run.Actions = append(run.Actions, each.action)
	}
	theirs := runSessions(t, "exports", []session{run})[0]
	for i, each := range trials {
		if theirs.Decisions[i] != each.want {
			t.Errorf("%s: got %s, want %s", each.action, theirs.Decisions[i], each.want)
		}
	}
	if len(theirs.Started) > 0 {
		t.Errorf("%v started", theirs.Started)
	}
}
