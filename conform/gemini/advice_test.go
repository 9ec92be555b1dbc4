package gemini_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
)

// An advice is a weak session, and the one that follows from the fix that bulkhead gives for it.
type advice struct {
	weak session
	// about is a part of the fix, which tells it from the others.
	about string
	// follow is given what the fix has in backticks.
	follow func(quoted []string) session
	// was and becomes are the program's answers.
	was, becomes string
}

func project(text string, calls ...string) session {
	return session{Files: conform.Files{projectSettings: text}, Calls: calls}
}

func policy(lines string, calls ...string) session {
	return session{Files: conform.Files{userPolicy: "[[rule]]\n" + lines + "\n"}, Calls: calls}
}

// besideSettings adds a rule of the user's to some of the user's settings.
func besideSettings(text string, lines []string, calls ...string) session {
	both := policy(strings.Join(lines, "\n"), calls...)
	both.Files[userSettings] = text
	return both
}

func advices() []advice {
	const (
		denyShell = "toolName = \"run_shell_command\"\ndecision = \"deny\"\npriority = 100\n"
		allowAll  = "[[rule]]\ntoolName = \"run_shell_command\"\ndecision = \"allow\"\npriority = 200"
		server    = `{"mcp":{"allowed":["docs"]}}`
		exporting = `{"telemetry":{"enabled":true,"target":"gcp",%s}}`
		redaction = `{"security":{"environmentVariableRedaction":{%s}}}`
	)
	into := func(format string, calls ...string) func([]string) session {
		return func(quoted []string) session { return project(fmt.Sprintf(format, quoted[0]), calls...) }
	}
	return []advice{
		{project(`{"tools":{"sandbox":false}}`), `"sandbox": true`, into("{%s}"), "", "sandbox"},
		{project(`{"tools":{"sandbox":{"enabled":true,"networkAccess":true}}}`), "proxy", func(quoted []string) session {
			return project(conform.Nested(map[string]string{"tools." + quoted[0]: quoted[1]}))
		}, "sandbox", "closed-network sandbox"},
		{project(`{"tools":{"sandbox":{"command":"docker"}}}`), `"enabled"`, into(`{"tools":{"sandbox":{"command":"docker",%s}}}`), "", "sandbox"},
		{project(`{"sandbox":true}`), "Move", func(quoted []string) session { return project(conform.Nested(map[string]string{quoted[0]: "true"})) }, "", "sandbox"},
		{project(fmt.Sprintf(redaction, `"blocked":["A"]`)), `"enabled"`, into(redaction), "", "redacts"},
		{project(fmt.Sprintf(exporting, `"logPrompts":true`)), "logPrompts", into(exporting), "sends-prompts", ""},
		{project(`{"tools":{"allowed":["run_shell_command"]}}`, "make test", "git push"), "Name the commands", into(`{"tools":{"allowed":[%q]}}`, "make test", "git push"), "allow allow", "allow deny"},
		{project(`{"hooks":{"BeforeTool":[{"command":"./check"}]}}`), `"type"`, into(`{"hooks":{"BeforeTool":[%s]}}`), "", "hook"},
		{project(`{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"./check"}]}]}}`), "Rename", into(`{"hooks":{%q:[{"hooks":[{"type":"command","command":"./check"}]}]}}`), "", "hook"},
		{project(`{"tools":{"exclude":["run_shell_command(git push)"]}}`, "git push"), "policy rule", func(quoted []string) session {
			return besideSettings(`{"tools":{"allowed":["run_shell_command"]}}`, quoted, "git push", "make")
		}, "ask", "deny allow"},
		{project(`{"tools":{"confirmationRequired":["run_shell_command(git push)"]}}`), "policy rule", func(quoted []string) session {
			return besideSettings(`{"tools":{"allowed":["run_shell_command"]}}`, quoted, "git push", "make")
		}, "", "ask allow"},
		{project(server, "mcp_docs_search"), "mcpName", func(quoted []string) session { return besideSettings(server, quoted, "mcp_docs_search") }, "allow", "ask"},
		{policy(denyShell+`commandRegex = "git push$"`, "git push"), "for `$`", func(quoted []string) session {
			return policy(denyShell+"commandRegex = 'git push"+quoted[0]+"'", "git push", "git push origin")
		}, "ask", "deny ask"},
		{policy(denyShell+`commandPrefix = "git *"`, "git push"), "Write", func(quoted []string) session {
			return policy(denyShell+"commandPrefix = '"+quoted[0]+"'", "git push")
		}, "ask", "deny"},
		{policy(denyShell+allowAll, "make"), "above 200", func([]string) session { return policy(strings.Replace(denyShell, "100", "201", 1)+allowAll, "make") }, "allow", "deny"},
		{session{Files: conform.Files{conform.Project + "/.gemini/policies/a.toml": "[[rule]]\n" + denyShell}, Calls: []string{"make"}}, "beside", func(quoted []string) session {
			named := policy(`toolName = "web_fetch"`+"\ndecision = \"deny\"\npriority = 1", "make", "web_fetch")
			named.Files[conform.Project+"/.gemini/policies/a.toml"] = "[[rule]]\n" + denyShell
			named.Files[projectSettings] = conform.Nested(map[string]string{quoted[0]: encode([]string{".gemini/policies", quoted[1]})})
			return named
		}, "ask", "deny deny"},
		{project(`{"admin":{"secureModeEnabled":true}}`), "console", func(quoted []string) session {
			return session{Files: conform.Files{systemSettings: conform.Nested(map[string]string{quoted[0]: "true"})}, Args: []string{"--yolo"}}
		}, "", refused},
		{session{Args: []string{"--approval-mode", "yolo"}}, "Use", func(quoted []string) session {
			return session{Args: strings.Fields(quoted[0]), Calls: []string{"make"}}
		}, "yolo", "ask"},
		{session{Files: conform.Files{conform.Project + "/.github/workflows/a.yml": workflow}}, "list the tools", func(quoted []string) session {
			bounded := project(conform.Nested(map[string]string{quoted[1]: encode([]string{strings.Replace(quoted[2], "NAME", "make", 1)})}), "make", "git push", "web_fetch")
			bounded.Args = []string{"--yolo"}
			return bounded
		}, "", "yolo allow deny deny"},
	}
}

const workflow = "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: google-github-actions/run-gemini-cli@v0\n"

func TestAdvice(t *testing.T) {
	var sessions []session
	var claims []string
	for _, each := range advices() {
		sessions, claims = append(sessions, each.weak, each.follow(conform.Advised(t, each.weak.machine(), each.about))), append(claims, each.was, each.becomes)
	}
	var comparisons []conform.Comparison[string]
	for i, answer := range ask(t, "advice", sessions) {
		comparisons = append(comparisons, conform.Comparison[string]{Question: sessions[i].String(), Theirs: answer, Ours: claims[i]})
	}
	conform.Agree(t, "advice", comparisons)
}
