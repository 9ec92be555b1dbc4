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

func TestAgreementTableIsCurrent(t *testing.T) {
	var pins struct{ Dependencies map[string]string }
	must(t, json.Unmarshal([]byte(readDoc(t, "conform/package.json")), &pins))
	const header = "| Program | Package | Acceptance | Decisions | Keys read | Flags read |\n|---|---|---|---|---|---|\n"
	var rows strings.Builder
	for _, program := range askedPrograms {
		fmt.Fprintf(&rows, "| %s | `%s` %s |", program.title, program.npmPackage, pins.Dependencies[program.npmPackage])
		for _, topic := range []string{"acceptance", "decisions", "keys", "flags"} {
			fmt.Fprintf(&rows, " %s |", strings.TrimSpace(readDoc(t, "conform/"+program.folder+"/testdata/"+topic+".rate")))
		}
		rows.WriteString("\n")
	}
	before, rest, _ := strings.Cut(readDoc(t, "docs/formats.md"), header)
	_, after, _ := strings.Cut("\n"+rest, "\n\n")
	checkGenerated(t, "docs/formats.md", before+header+rows.String()+"\n"+after)
}
