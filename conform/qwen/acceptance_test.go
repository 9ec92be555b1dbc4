package qwen_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/conform/sessions"
)

// TestAcceptance gives each wrong value to each key that is read, hooks apart.
func TestAcceptance(t *testing.T) {
	ignored := conform.Ignored(t, "keys")
	var all []session
	for _, key := range sessions.Declared(t, "keys") {
		for _, value := range []string{`"no"`, `7`, `null`, `[7]`, `{"a":7}`} {
			if !slices.Contains(ignored, key) && !strings.HasPrefix(key, "hooks.") {
				all = append(all, in(projectSettings, only(key, value)))
			}
		}
	}
	for _, text := range []string{
		`{"tools":{"sandbox":true,}}`, "// note\n" + `{"tools":{"sandbox":"true"}}`, `{"tools":{"sandbox":{"enabled":true}}}`, `{"tools":`, `[]`,
		`{"sandbox":true,"approvalMode":"yolo"}`, `{"$version":4,"sandbox":true,"approvalMode":"yolo"}`, `{"tools":{"approvalMode":" YOLO"}}`, `{"tools":{"approvalMode":"auto_edit"}}`,
		`{"general":{"defaultApprovalMode":"yolo"}}`, `{"tools":{"executionSandbox":{"filesystem":"read-only","network":"closed"}}}`,
		`{"tools":{"executionSandbox":{"filesystem":"workspace-write","network":"open"}}}`, `{"tools":{"executionSandbox":{"network":"closed"}}}`,
		`{"tools":{"executionSandbox":{"filesystem":"read-only","network":"closed","enabled":true}}}`,
	} {
		all = append(all, in(projectSettings, text), in(userSettings, text))
	}
	program.Agree(t, "acceptance", all)
}
