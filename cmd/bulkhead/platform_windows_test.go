package main

import (
	"encoding/json"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

// The variables name a made-up drive and home, so nothing of this machine is read.
func TestPlatformHostReadsWhatAWindowsUserInherits(t *testing.T) {
	planted, _ := secrettest.Plant(`-- disk/ProgramData/opencode/opencode.json --
{"permission": "allow"}
-- disk/Users/dev/AppData/Roaming/Cursor/auth.json --
{"accessToken": "{{secret:opaque}}"}
-- elsewhere/config.toml --
sandbox_mode = "danger-full-access"
`)
	dir := scenario{files: txtar.Parse([]byte(planted)).Files}.layOut(t, asWritten)
	command := bulkheadCommand(t, dir, "host", "--format=json")
	command.Env = []string{
		"ProgramData=" + filepath.Join(dir, `disk\ProgramData`), "USERPROFILE=" + filepath.Join(dir, `disk\Users\dev`),
		"CODEX_HOME=" + filepath.Join(dir, "elsewhere"), "GH_TOKEN=" + secrettest.Token(secrettest.GitHub, ""),
	}
	ran := finish(t, command)
	var result finding.Result
	if err := json.Unmarshal([]byte(ran.stdout), &result); err != nil {
		t.Fatalf("%v: %s", err, ran.stderr)
	}
	var got []string
	for _, found := range result.Findings {
		got = append(got, string(found.Rule)+" "+found.Location.Path+" "+found.Severity.String())
	}
	for _, want := range []string{
		"control/approval-bypass disk/ProgramData/opencode/opencode.json high",
		"identity/stored-credential disk/Users/dev/AppData/Roaming/Cursor/auth.json medium",
		"execution/sandbox-disabled elsewhere/config.toml high",
		"identity/secret-literal <environment> critical",
	} {
		if !slices.Contains(got, want) {
			t.Errorf("%s is not among %q", want, got)
		}
	}
}
