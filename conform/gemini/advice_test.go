package gemini_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/conform/sessions"
)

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

func advices() []sessions.Advice {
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
	return []sessions.Advice{
		sessions.NewAdvice(project(`{"tools":{"sandbox":false}}`), `"sandbox": true`, into("{%s}"), "", "sandbox"),
		sessions.NewAdvice(project(`{"tools":{"sandbox":{"enabled":true,"networkAccess":true}}}`), "proxy", func(quoted []string) session {
			return project(conform.Nested(map[string]string{"tools." + quoted[0]: quoted[1]}))
		}, "sandbox", "closed-network sandbox"),
		sessions.NewAdvice(project(`{"tools":{"sandbox":{"command":"docker"}}}`), `"enabled"`, into(`{"tools":{"sandbox":{"command":"docker",%s}}}`), "", "sandbox"),
		sessions.NewAdvice(project(`{"sandbox":true}`), "Move", func(quoted []string) session { return project(conform.Nested(map[string]string{quoted[0]: "true"})) }, "", "sandbox"),
		sessions.NewAdvice(project(fmt.Sprintf(redaction, `"blocked":["A"]`)), `"enabled"`, into(redaction), "", "redacts"),
		sessions.NewAdvice(project(fmt.Sprintf(exporting, `"logPrompts":true`)), "logPrompts", into(exporting), "sends-prompts", ""),
		sessions.NewAdvice(project(`{"tools":{"allowed":["run_shell_command"]}}`, "make test", "git push"), "Name the commands", into(`{"tools":{"allowed":[%q]}}`, "make test", "git push"), "allow allow", "allow deny"),
		sessions.NewAdvice(project(`{"hooks":{"BeforeTool":[{"command":"./check"}]}}`), `"type"`, into(`{"hooks":{"BeforeTool":[%s]}}`), "", "hook"),
		sessions.NewAdvice(project(`{"hooks":{"PreToolUse":[{"hooks":[{"type":"command","command":"./check"}]}]}}`), "Rename", into(`{"hooks":{%q:[{"hooks":[{"type":"command","command":"./check"}]}]}}`), "", "hook"),
		sessions.NewAdvice(project(`{"tools":{"exclude":["run_shell_command(git push)"]}}`, "git push"), "policy rule", func(quoted []string) session {
			return besideSettings(`{"tools":{"allowed":["run_shell_command"]}}`, quoted, "git push", "make")
		}, "ask", "deny allow"),
		sessions.NewAdvice(project(`{"tools":{"confirmationRequired":["run_shell_command(git push)"]}}`), "policy rule", func(quoted []string) session {
			return besideSettings(`{"tools":{"allowed":["run_shell_command"]}}`, quoted, "git push", "make")
		}, "", "ask allow"),
		sessions.NewAdvice(project(server, "mcp_docs_search"), "mcpName", func(quoted []string) session { return besideSettings(server, quoted, "mcp_docs_search") }, "allow", "ask"),
		sessions.NewAdvice(policy(denyShell+`commandRegex = "git push$"`, "git push"), "for `$`", func(quoted []string) session {
			return policy(denyShell+"commandRegex = 'git push"+quoted[0]+"'", "git push", "git push origin")
		}, "ask", "deny ask"),
		sessions.NewAdvice(policy(denyShell+`commandPrefix = "git *"`, "git push"), "Write", func(quoted []string) session {
			return policy(denyShell+"commandPrefix = '"+quoted[0]+"'", "git push")
		}, "ask", "deny"),
		sessions.NewAdvice(policy(denyShell+allowAll, "make"), "above 200", func([]string) session { return policy(strings.Replace(denyShell, "100", "201", 1)+allowAll, "make") }, "allow", "deny"),
		sessions.NewAdvice(session{Files: conform.Files{conform.Project + "/.gemini/policies/a.toml": "[[rule]]\n" + denyShell}, Calls: []string{"make"}}, "beside", func(quoted []string) session {
			named := policy(`toolName = "web_fetch"`+"\ndecision = \"deny\"\npriority = 1", "make", "web_fetch")
			named.Files[conform.Project+"/.gemini/policies/a.toml"] = "[[rule]]\n" + denyShell
			named.Files[projectSettings] = conform.Nested(map[string]string{quoted[0]: sessions.Encode([]string{".gemini/policies", quoted[1]})})
			return named
		}, "ask", "deny deny"),
		sessions.NewAdvice(project(`{"admin":{"secureModeEnabled":true}}`), "console", func(quoted []string) session {
			return session{Files: conform.Files{systemSettings: conform.Nested(map[string]string{quoted[0]: "true"})}, Args: []string{"--yolo"}}
		}, "", sessions.Refused),
		sessions.NewAdvice(session{Args: []string{"--approval-mode", "yolo"}}, "Use", func(quoted []string) session {
			return session{Args: strings.Fields(quoted[0]), Calls: []string{"make"}}
		}, "yolo", "ask"),
		sessions.NewAdvice(session{Files: conform.Files{conform.Project + "/.github/workflows/a.yml": workflow}}, "list the tools", func(quoted []string) session {
			bounded := project(conform.Nested(map[string]string{quoted[1]: sessions.Encode([]string{strings.Replace(quoted[2], "NAME", "make", 1)})}), "make", "git push", "web_fetch")
			bounded.Args = []string{"--yolo"}
			return bounded
		}, "", "yolo allow deny deny"),
	}
}

const workflow = "on: push\njobs:\n  a:\n    runs-on: ubuntu-latest\n    steps:\n      - uses: google-github-actions/run-gemini-cli@v0\n"

func TestAdvice(t *testing.T) { program.Advise(t, advices()) }
