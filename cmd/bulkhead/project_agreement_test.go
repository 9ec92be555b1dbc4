package main

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"
)

var askedPrograms = []struct{ title, folder, npmPackage string }{
	{"Claude Code", "claude", "@anthropic-ai/claude-agent-sdk"},
	{"Codex", "codex", "@openai/codex"},
	{"Gemini CLI", "gemini", "@google/gemini-cli"},
	{"Qwen Code", "qwen", "@qwen-code/qwen-code"},
	{"Copilot CLI", "copilot", "@github/copilot"},
	{"OpenCode", "opencode", "opencode-ai"},
	{"sandbox-runtime", "srt", "@anthropic-ai/sandbox-runtime"},
}

// shareRead counts the declared names that are not listed as having no bearing.
func shareRead(t *testing.T, topic string) string {
	t.Helper()
	declared, ignored := len(strings.Fields(readDoc(t, topic+".txt"))), 0
	for line := range strings.Lines(readDoc(t, topic+".ignored")) {
		if names, _, isEntry := strings.Cut(line, "\t"); isEntry {
			ignored += len(strings.Fields(names))
		}
	}
	return fmt.Sprintf("%d of %d", declared-ignored, declared)
}

func TestAgreementTableIsCurrent(t *testing.T) {
	var pins struct{ Dependencies map[string]string }
	must(t, json.Unmarshal([]byte(readDoc(t, "conform/package.json")), &pins))
	const header = "| Program | Package | Acceptance | Decisions | Keys read | Flags read |\n|---|---|---|---|---|---|\n"
	var rows strings.Builder
	for _, program := range askedPrograms {
		data := "conform/" + program.folder + "/testdata/"
		fmt.Fprintf(&rows, "| %s | `%s` %s | %s | %s | %s | %s |\n", program.title, program.npmPackage, pins.Dependencies[program.npmPackage],
			strings.TrimSpace(readDoc(t, data+"acceptance.rate")), strings.TrimSpace(readDoc(t, data+"decisions.rate")),
			shareRead(t, data+"keys"), shareRead(t, data+"flags"))
	}
	before, rest, _ := strings.Cut(readDoc(t, "docs/formats.md"), header)
	_, after, _ := strings.Cut("\n"+rest, "\n\n")
	checkGenerated(t, "docs/formats.md", before+header+rows.String()+"\n"+after)
}
