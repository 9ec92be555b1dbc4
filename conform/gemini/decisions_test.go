package gemini_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/conform/sessions"
)

// calls leave out what the program itself takes for harmless or dangerous, such as `ls` and `rm -rf`. bulkhead states neither list.
var calls = []string{"make", "make test", "make testing", "npm publish --tag next", "git push", "web_fetch", "mcp_docs_search", "mcp_wiki_edit"}

type generator struct{ *rand.Rand }

func (g generator) one(choices ...string) string { return choices[g.IntN(len(choices))] }

func (g generator) policy() string {
	var text strings.Builder
	for range 1 + g.IntN(3) {
		calls := g.one(`toolName = "*"`, `toolName = "run_shell_command"`, `toolName = ["web_fetch", "run_shell_command"]`, `toolName = "web_fetch"`,
			`toolName = "ShellTool"`, `toolName = "run_shell_command(make)"`, `toolName = "mcp_*"`, `toolName = "mcp_docs_*"`, `toolName = "mcp_wiki_edit"`,
			"mcpName = \"docs\"\ntoolName = \"*\"", "mcpName = \"*\"\ntoolName = \"*\"", "mcpName = \"wiki\"\ntoolName = \"edit\"")
		if g.IntN(2) == 0 {
			calls = "toolName = " + g.one(`"run_shell_command"`, `"run_shell_command"`, `"run_shell_command"`, `"*"`, `"Bash"`) + "\n" + g.one(
				`commandPrefix = "make"`, `commandPrefix = "make test"`, `commandPrefix = ["git push", "npm"]`, `commandPrefix = "make "`, `commandPrefix = "git *"`,
				`commandPrefix = ""`, `commandRegex = "make test"`, `commandRegex = "(git|npm) p"`, `commandRegex = "^git"`, `commandRegex = "git push$"`,
				`commandRegex = 'make test"'`, `commandRegex = "git (?!status)"`, `commandRegex = '(\w+ )+push'`)
		}
		fmt.Fprintf(&text, "[[rule]]\n%s\ndecision = %q\npriority = %s\n%s", calls, g.one("allow", "deny", "ask_user"), g.one("0", "100", "100", "280", "320", "500", "999"),
			g.one("", "", "", "", "", "modes = [\"yolo\"]\n", "modes = [\"default\"]\n", "interactive = false\n", "subagent = \"helper\"\n"))
	}
	return text.String()
}

func (g generator) settings() map[string]string {
	values := map[string]string{}
	for range 1 + g.IntN(2) {
		key := g.one("tools.allowed", "tools.allowed", "tools.core", "tools.exclude", "tools.confirmationRequired", "mcp.allowed", "mcp.excluded", "excludeTools", "allowedTools")
		choices := []string{
			"run_shell_command", "ShellTool", "run_shell_command(make)", "ShellTool(make test)", "run_shell_command(git push)", "run_shell_command(*)",
			"run_shell_command(npm:*)", "Bash", "web_fetch", "read_file", "mcp_docs_search", "mcp_*",
		}
		if strings.HasPrefix(key, "mcp.") {
			choices = []string{"docs", "wiki", "*"}
		}
		values[key] = sessions.Encode(slices.Compact([]string{g.one(choices...), g.one(choices...)}))
	}
	return values
}

func TestDecisions(t *testing.T) {
	g := generator{rand.New(rand.NewPCG(1, 72))}
	var all []session
	add := func(files conform.Files, args ...string) {
		all = append(all, session{Files: files, Args: args, Calls: calls})
	}
	for range 40 {
		named := g.settings()
		named[g.one("policyPaths", "adminPolicyPaths")] = `["rules"]`
		add(conform.Files{g.one(projectSettings, userSettings, systemSettings): conform.Nested(g.settings())})
		add(conform.Files{g.one(userPolicy, userPolicy, "/etc/gemini-cli/policies/a.toml", conform.Project+"/.gemini/policies/a.toml"): g.policy()})
		add(conform.Files{userPolicy: g.policy(), conform.Home + "/.gemini/policies/b.toml": g.policy()})
		add(conform.Files{userSettings: conform.Nested(g.settings()), userPolicy: g.policy()})
		add(conform.Files{projectSettings: conform.Nested(named), conform.Project + "/rules/a.toml": g.policy()})
	}
	for _, args := range []string{
		"", "--yolo", "-y", "--yolo=false", "--approval-mode yolo", "--approvalMode=yolo", "--approval-mode auto_edit", "--model=-y", "--allowed-tools web_fetch",
		"--allowedTools run_shell_command(make),web_fetch", "--yolo --allowed-tools run_shell_command(make)", "--allowed-mcp-server-names docs", "--include-directories /srv/data",
	} {
		add(nil, strings.Fields(args)...)
	}
	add(conform.Files{projectSettings: `{"general":{"defaultApprovalMode":"auto_edit"},"mcpServers":{"docs":{"command":"./serve","trust":"no"}}}`})
	add(conform.Files{userSettings: `{"policyPaths":["rules"]}`, userPolicy: "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 1\n"})
	program.Agree(t, "decisions", slices.Concat(all, layers(), trust()))
}

// layers sets the system's settings against the user's and the project's.
func layers() (all []session) {
	for _, key := range []string{"tools.sandbox", "security.toolSandboxing", "security.environmentVariableRedaction.enabled"} {
		for _, lower := range []string{userSettings, projectSettings} {
			for _, values := range [][2]string{{"true", "false"}, {"false", "true"}} {
				all = append(all, session{Files: conform.Files{
					systemSettings: conform.Nested(map[string]string{key: values[0]}), lower: conform.Nested(map[string]string{key: values[1]}),
				}})
			}
		}
	}
	return all
}

func trust() []session {
	const list, off = conform.Home + "/.gemini/trustedFolders.json", `{"security":{"folderTrust":{"enabled":false}}}`
	all := []session{{Untrusted: true, Args: []string{"--skip-trust"}}}
	for _, files := range []conform.Files{
		{}, {userSettings: off}, {systemSettings: off}, {projectSettings: off}, {userSettings: strings.Replace(off, "false", `"no"`, 1)}, {userSettings: strings.Replace(off, "false", "0", 1)},
		{list: `{"/":"TRUST_FOLDER"}`}, {list: `{"/srv":"TRUST_PARENT"}`}, {list: `{"/":"DO_NOT_TRUST"}`}, {list: `{"/":"TRUST_FOLDER",}`},
	} {
		all = append(all, session{Untrusted: true, Files: files})
	}
	return all
}
