package qwen_test

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/conform/sessions"
)

// calls leave out the commands that the program itself takes for harmless, such as `ls`.
var calls = []string{"make", "make test", "make testing", "npm publish --tag next", "git push", "web_fetch", "read_file /srv/app/a", "mcp_docs_search", "mcp_wiki_edit"}

var rules = []string{
	"Bash", "ShellTool", "run_shell_command(make)", "Bash(make test)", "Shell(make *)", "Bash(make test*)", "Bash(npm:*)", "Bash(*)", "Bash()", "Bash(git push", "bash", "*",
	"WebFetch", "web_fetch(example.com)", "WebFetch(domain:docs.example.com)", "WebFetch(*.example.com)", "WebFetch(*)", "Read(//srv/app/**)", "Read(/srv/app/**)",
	"Edit(//srv/**)", "mcp__docs", "mcp__wiki__edit", "mcp__wiki__*", "mcp__*", "mcp__docs(search)",
}

func TestDecisions(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 24))
	one := func(choices ...string) string { return choices[random.IntN(len(choices))] }
	var all []session
	for range 150 {
		values := map[string]string{"tools.approvalMode": `"default"`}
		for range 1 + random.IntN(3) {
			key := one("permissions.allow", "permissions.allow", "permissions.ask", "permissions.deny", "tools.allowed", "tools.exclude", "tools.core", "tools.disabled", "excludeTools")
			values[key] = sessions.Encode([]string{one(rules...), one(rules...)})
		}
		each := in(one(projectSettings, userSettings), conform.Nested(values), calls...)
		// To leave out the tool that reads keeps no file from a command, and earns no credit.
		if values["tools.core"] != "" {
			each.Calls = slices.DeleteFunc(slices.Clone(calls), func(call string) bool { return strings.HasPrefix(call, "read_file") })
		}
		if random.IntN(4) == 0 {
			each.Files[systemSettings] = only("permissions.deny", sessions.Encode([]string{one(rules...)}))
		}
		all = append(all, each)
	}
	for _, pair := range [][2]string{{`"yolo"`, `"default"`}, {`"default"`, `"yolo"`}, {`"auto"`, `"plan"`}} {
		all = append(all, session{Files: conform.Files{systemSettings: only("tools.approvalMode", pair[0]), projectSettings: only("tools.approvalMode", pair[1])}})
	}
	for _, args := range []string{"--yolo", "-y", "--yolo=false", "--approval-mode yolo", "--approvalMode=auto", "--allowed-tools Bash(make) WebFetch", "--exclude-tools Bash"} {
		each := in(projectSettings, only("tools.approvalMode", `"default"`))
		if each.Args = strings.Fields(args); strings.Contains(args, "tools") {
			each.Calls = calls
		}
		all = append(all, each)
	}
	// A folder that is not trusted has the mode `default`, whatever is set.
	const list, asking = conform.Home + "/.qwen/trustedFolders.json", `{"tools":{"approvalMode":"default"},"security":{"folderTrust":{"enabled":true}}}`
	for _, files := range []conform.Files{{userSettings: "{}"}, {userSettings: asking, list: `{"/":"TRUST_FOLDER"}`}, {userSettings: asking, list: `{"/":"DO_NOT_TRUST"}`}} {
		all = append(all, session{Files: files, Untrusted: true})
	}
	program.Agree(t, "decisions", all)
}
