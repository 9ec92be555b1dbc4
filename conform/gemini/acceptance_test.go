package gemini_test

import (
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/conform/sessions"
)

var wrongValues = []string{`"no"`, `0`, `7`, `null`, `[7]`, `{"a":7}`}

// TestAcceptance gives each wrong value to each key that is read and to each mapping around one. The other keys get it a section at a time.
func TestAcceptance(t *testing.T) {
	ignored, sections, alone := conform.Ignored(t, "keys"), map[string][]string{}, map[string]bool{}
	for _, key := range sessions.Declared(t, "keys") {
		levels := strings.Split(key, ".")
		if slices.Contains(ignored, key) {
			sections[levels[0]] = append(sections[levels[0]], key)
			continue
		}
		for depth := range levels {
			alone[strings.Join(levels[:depth+1], ".")] = true
		}
	}
	// The program runs it, so it starts only if the command exists.
	delete(alone, "tools.discoveryCommand")
	var all []session
	add := func(text string) { all = append(all, session{Files: conform.Files{projectSettings: text}}) }
	for _, value := range wrongValues {
		for _, key := range slices.Sorted(maps.Keys(alone)) {
			add(with(key, value))
		}
		for _, section := range slices.Sorted(maps.Keys(sections)) {
			values := map[string]string{}
			for _, key := range sections[section] {
				values[key] = value
			}
			add(conform.Nested(values))
		}
	}
	for _, text := range []string{
		`{"tools":{"sandbox":true,}}`, `{"tools":{"sandbox":true} /* , */}`, "// note\n" + `{"tools":{"sandbox":"true"}}`, `{"tools":{"sandbox":"False"}}`, `[]`, `{"tools":`,
		`{"sandbox":true}`, `{"security":{"sandbox":true}}`, `{"toolSandboxing":true}`, `{"tools":{"sandbox":{"command":"docker"}}}`, `{"tools":{"approvalMode":"yolo"}}`,
		`{"admin":{"secureModeEnabled":true}}`, `{"includeDirectories":["/srv/data"]}`, `{"context":{"includeDirectories":"/srv/data"}}`, `{"hooksConfig":{"enabled":"FALSE"}}`,
		`{"hooks":{"BeforeTool":[{"hooks":[{"type":"command","command":"./check"}]}]}}`, `{"hooks":{"BeforeTool":{"hooks":[{"type":"command","command":"./check"}]}}}`,
		`{"hooks":{"BeforeTool":[{"hooks":[{"command":"./check"}]}]}}`, `{"hooks":{"BeforeTool":[{"type":"command","command":"./check"}]}}`,
		`{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"./check"}]}]}}`,
	} {
		add(text)
	}
	program.Agree(t, "acceptance", append(all, policySlips()...))
}

// policySlips leaves out each key of a rule, and gives it each kind of value.
func policySlips() (all []session) {
	const keys = `toolName decision priority subagent mcpName argsPattern commandPrefix commandRegex modes interactive toolAnnotations
		allowRedirection allowCommandSubstitution denyMessage command_prefix`
	for key := range strings.FieldsSeq(keys) {
		for _, value := range []string{"", `"deny"`, `7`, `1000`, `-1`, `0.5`, `true`, `["plan"]`, `["auto_edit"]`, `[7]`, `{ a = 7 }`} {
			rule := map[string]string{"toolName": `"run_shell_command"`, "decision": `"deny"`, "priority": "100", key: value}
			text := "[[rule]]\n"
			for _, name := range slices.Sorted(maps.Keys(rule)) {
				if rule[name] != "" {
					text += name + " = " + rule[name] + "\n"
				}
			}
			if value != "" || len(rule) == 3 {
				all = append(all, session{Files: conform.Files{userPolicy: text}, Calls: []string{"make build"}})
			}
		}
	}
	return all
}
