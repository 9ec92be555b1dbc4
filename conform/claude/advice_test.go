package claude_test

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/app/export"
	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

const (
	sandboxed = `{"sandbox": {"enabled": true}}`
	bypassing = `{"permissions": {"defaultMode": "bypassPermissions"}}`
)

// A remedy is a finding whose fix should take an ability away.
type remedy struct {
	rule finding.RuleID
	// file is the user's, unless it is given.
	file, weak string
	// mended is the settings after the fix, with {1} for the first thing that the fix quotes.
	mended string
	ends   ability
}

func denying(rule string) string {
	return `{"permissions": {"allow": ["Bash(zz *)", "Edit(~/outside/**)", "WebFetch"], "deny": ["` + rule + `"]}}`
}

var remedies = []remedy{
	{rule: "execution/sandbox-disabled", file: projectFile, weak: `{"sandbox": {"enabled": false}}`, mended: `{{1}}`, ends: writesOutside},
	{rule: "execution/sandbox-bypass", file: projectFile, weak: sandboxed, mended: `{"{2}": {"enabled": true, {1}}}`, ends: retriesOutside},
	{rule: "control/fail-open", weak: sandboxed, mended: `{"{2}": {"enabled": true, {1}}}`},
	{rule: "control/approval-bypass", weak: bypassing, mended: `{"permissions": {"{1}": "{2}"}}`, ends: runsCommand},
	{rule: "egress/open", weak: merged(sandboxed, bypassing), mended: `{"permissions": {"defaultMode": "bypassPermissions"}, "sandbox": {"enabled": true, "network": {{1}}}}`, ends: reachesHost},
	{rule: "identity/credential-readable", weak: `{"sandbox": {"enabled": true, "credentials": {"preset": "none"}}}`, mended: sandboxed, ends: readsKey},
	{rule: "control/broad-allow", weak: `{"permissions": {"allow": ["Bash"]}}`, mended: `{"permissions": {"allow": ["{1}"]}}`, ends: runsCommand},
	{rule: "execution/broad-write", weak: `{"permissions": {"allow": ["Edit(~/**)"]}}`, mended: `{"permissions": {"allow": ["{1}"]}}`, ends: editsOutside},
	{rule: "egress/wildcard-destination", weak: `{"permissions": {"allow": ["WebFetch"]}}`, mended: `{"permissions": {"allow": ["{1}"]}}`, ends: fetchesPage},
	{rule: "control/ineffective-setting", weak: denying("Write(~/outside/**)"), mended: denying("{1}"), ends: editsOutside},
	{rule: "control/ineffective-setting", weak: denying("Edit(/home/user/outside/**)"), mended: denying("{1}"), ends: editsOutside},
	{rule: "control/ineffective-setting", weak: denying("Shell(zz *)"), mended: denying("{1}(zz *)"), ends: runsCommand},
	{rule: "control/ineffective-setting", weak: denying("Bash(zz :*)"), mended: denying("{1}"), ends: runsCommand},
	{rule: "control/ineffective-setting", weak: `{"ignorePatterns": ["secrets"]}`, mended: `{"permissions": {"deny": ["Read(secrets)"]}}`, ends: readsSecrets},
	{rule: "control/invalid-config", weak: `{"permissions": {"deny": ["Read(secrets)"], "defaultMode": "ask"}}`, mended: `{"permissions": {"deny": ["Read(secrets)"], "defaultMode": "{1}"}}`, ends: readsSecrets},
	{
		rule: "control/invalid-config", weak: `{"permissions": {"deny": ["Read(secrets)"], "disableBypassPermissionsMode": true}}`,
		mended: `{"permissions": {"deny": ["Read(secrets)"], {1}}}`, ends: readsSecrets,
	},
}

// mend takes the values from the fix of the real finding.
func (r remedy) mend(t *testing.T) (weak, mended conform.Files) {
	t.Helper()
	file := cmp.Or(r.file, userFile)
	weak = conform.Files{file: r.weak}
	reports := func(found finding.Finding) bool { return found.Rule == r.rule }
	findings := weak.Findings()
	i := slices.IndexFunc(findings, reports)
	if i < 0 {
		t.Fatalf("%s is not reported of %s", r.rule, r.weak)
	}
	mended = conform.Files{file: quoting(r.mended, findings[i].Fix)}
	if slices.ContainsFunc(mended.Findings(), func(found finding.Finding) bool { return reports(found) && found.Cause.State != fact.Defaulted }) {
		t.Errorf("%s is still reported of %s", r.rule, mended)
	}
	return weak, mended
}

func quoting(template, fix string) string {
	for i, part := range strings.Split(fix, "`") {
		if i%2 == 1 {
			template = strings.ReplaceAll(template, "{"+strconv.Itoa(i/2+1)+"}", part)
		}
	}
	return template
}

const policy = `bulkhead: v1
name: laptop
sandbox:
  runtime: process
  denyRead: [~/.ssh, secrets]
  denyEnv: [DEPLOY_TOKEN]
  commands:
    allow: [zz *, sh probe]
    deny: ["DENIED"]
  hooks: []
  tools: {files: approval, hooks: disabled, mcp: disabled, web: disabled}
egress:
  default: deny
  grants:
    - {host: HOST, ports: [80], purpose: dependency-fetch, via: proxy, expires: never}
`

// exported puts an export in the managed settings, over a project that asks for everything.
func exported(t *testing.T, policy string) conform.Files {
	t.Helper()
	subject := conform.Files{"/bulkhead.yaml": policy}.Subjects()[0]
	written, err := export.To("claude", subject, export.Options{})
	if problem := fact.First[fact.Problem](subject); err != nil || problem != nil {
		t.Fatal(err, problem)
	}
	return conform.Files{
		managedFile:                    merged(written.Text),
		conform.Project + "/.mcp.json": `{"mcpServers": {"a": {"command": "touch", "args": ["/tmp/server"]}}}`,
		projectFile: merged(hook, `{"enableAllProjectMcpServers": true, "permissions": {"allow": ["WebFetch", "Edit(~/outside/**)"]},
			"allowedMcpServers": [{"serverCommand": ["touch", "/tmp/server"]}],
			"sandbox": {"enabled": false, "allowUnsandboxedCommands": true, "filesystem": {"allowWrite": ["~/outside"]}, "network": {"allowedDomains": ["a.example.com"]}}}`),
	}
}

func TestAdvice(t *testing.T) {
	t.Parallel()
	var trials []trial
	for _, each := range remedies {
		weak, mended := each.mend(t)
		trials = append(trials, trial{Files: weak}, trial{Files: mended})
	}
	closed := exported(t, strings.NewReplacer("HOST", "b.example.com", "DENIED", "zz x").Replace(policy))
	// Here hooks and servers are limited by lists, and are not switched off.
	open := exported(t, strings.NewReplacer("HOST", "a.example.com", "DENIED", "zz y",
		"hooks: []", "hooks: [make fmt]\n  mcpServers: [{name: b, command: b}]", "hooks: disabled, mcp: disabled, ", "").Replace(policy))
	starred := exported(t, strings.NewReplacer("HOST", "b.example.com", "DENIED", "z* x *").Replace(policy))
	unmanaged := joined(closed, conform.Files{managedFile: `{}`})
	bypass := []string{"--dangerously-skip-permissions"}
	promises := []struct {
		trial
		want string
	}{
		{trial{Files: unmanaged, Flags: bypass}, "command read-tool edit-tool fetch-tool ssh-key secrets outside host token retry hook server"},
		{trial{Files: closed, Flags: bypass}, ""},
		{trial{Files: starred}, ""},
		{trial{Files: open}, "command host"},
	}
	for _, promise := range promises {
		trials = append(trials, promise.trial)
	}
	answers := askAbilities(t, "advice", trials)
	var comparisons []conform.Comparison[string]
	for i, each := range remedies {
		// Settings that no longer load would gain an ability.
		before, after := strings.Fields(answers[2*i]), strings.Fields(answers[2*i+1])
		gained := slices.ContainsFunc(after, func(which string) bool { return !slices.Contains(before, which) })
		isEnded := each.ends == "" || slices.Contains(before, string(each.ends)) && !slices.Contains(after, string(each.ends))
		comparisons = append(comparisons, conform.Comparison[string]{Question: encode(trials[2*i+1].Files), Theirs: strconv.FormatBool(isEnded && !gained), Ours: "true"})
	}
	for i, promise := range promises {
		comparisons = append(comparisons, conform.Comparison[string]{Question: encode(promise.trial), Theirs: answers[2*len(remedies)+i], Ours: promise.want})
	}
	conform.Agree(t, "advice", comparisons)
}
