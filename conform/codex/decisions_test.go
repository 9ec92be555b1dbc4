package codex_test

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

type comparison = conform.Comparison[string]

func TestDecisions(t *testing.T) {
	conform.Agree(t, "decisions", slices.Concat(compareRules(t), compareLayers(t), compareSessions(t)))
}

type dice struct{ *rand.Rand }

func newDice() dice { return dice{rand.New(rand.NewPCG(1, 2))} }

func (d dice) pick(choices ...string) string { return choices[d.IntN(len(choices))] }

func (s setup) String() string {
	return strings.ReplaceAll(fmt.Sprint(map[layer]string(s)), "\n", "; ")
}

var (
	commands = []string{"git", "git push", "git push origin", "git status", "make push"}
	oddRules = []string{
		`prefix_rule([])`, `prefix_rule([[]])`, `prefix_rule("git")`, `prefix_rule(("git", "push"))`, `prefix_rule(decision="prompt")`,
		`prefix_rule(["git"], "deny")`, `prefix_rule(["git"], reason="a")`, `prefix_rule(["git"], justification=" ")`, `prefix_rule(["git"`,
		`prefix_rule(["git"], match=["make"])`, `prefix_rule(["git"], match=["git a", ["git"], "/bin/git"])`, `prefix_rule(["git"], not_match=[["git", "a"]])`,
		`prefix_rule(["git", "*"], "forbidden")`, `prefix_rule(["git push"], "forbidden")`, `prefix_rule(["git"], canonical_matching=True)`,
		"A = ['git']\nprefix_rule(A, 'prompt')", "if False:\n  prefix_rule(['git'], 'forbidden')", "A = 'a'\nB = f'{A}'", `host_executable("git", ["/bin/git"])`,
		`network_rule("example.com", "https", "deny")`, `network_rule("*.example.com", "https", "allow")`, `network_rule("example.com", "ftp", "allow")`,
		`network_rule("example.com", "socks5_tcp", "zz")`, `network_rule("example.com", "https_connect", "prompt")`, `network_rule("example.com")`,
	}
)

func compareRules(t *testing.T) (comparisons []comparison) {
	t.Helper()
	files, dice := slices.Clone(oddRules), newDice()
	for len(files) < len(oddRules)+40 {
		var file string
		for range 1 + dice.IntN(3) {
			file += "prefix_rule([" + dice.pick(`'git'`, `['git', 'make']`) + dice.pick("", ", 'push'", ", ['push', 'status']", ", 'push', 'origin'") + "]" +
				dice.pick("", ", 'allow'", ", decision='prompt'", ", 'forbidden'") + ")\n"
		}
		if !slices.Contains(files, file) {
			files = append(files, file)
		}
	}
	answers := conform.Ask(t, "rules", files, func(files []string) [][]string {
		var requests []request
		for _, file := range files {
			requests = append(requests, request{Files: setup{rules: file}.files(), Commands: commands})
		}
		return drive[[]string](t, requests, "settings.mjs", "decide")
	})
	for i, file := range files {
		for j, command := range commands {
			comparisons = append(comparisons, comparison{
				Question: setup{rules: file}.String() + " " + command, Theirs: answers[i][j], Ours: decide(setup{rules: file}, strings.Fields(command)),
			})
		}
	}
	return comparisons
}

func decide(file setup, command []string) string {
	if isRefused(file) {
		return "refused"
	}
	effects := map[fact.Effect]bool{}
	for _, rule := range stated[fact.CommandRule](file) {
		if prefix := rule.Pattern[:len(rule.Pattern)-1]; len(command) >= len(prefix) && slices.Equal(prefix, fact.CommandPattern(command[:len(prefix)])) {
			effects[rule.Effect] = true
		}
	}
	switch {
	case effects[fact.Deny]:
		return "forbidden"
	case effects[fact.Ask]:
		return "prompt"
	case effects[fact.Allow]:
		return "allow"
	}
	return "none"
}

// guards says of each safeguard that bulkhead states whether it is on.
func guards(of setup) (on, off map[fact.GuardName]bool) {
	on, off = map[fact.GuardName]bool{}, map[fact.GuardName]bool{}
	for _, guard := range stated[fact.Safeguard](of) {
		on[guard.Name], off[guard.Name] = on[guard.Name] || guard.On, off[guard.Name] || !guard.On
	}
	return on, off
}

func (d dice) sandbox() string {
	return d.pick("", "sandbox_mode='read-only'\n", "sandbox_mode='workspace-write'\n", "sandbox_mode='danger-full-access'\n") +
		d.pick("", "", "default_permissions=':workspace'\n", "default_permissions=':danger-full-access'\n")
}

func distinct(count int, generate func() setup) (setups []setup) {
	for seen := map[string]bool{}; len(setups) < count; {
		if next := generate(); !seen[next.String()] {
			seen[next.String()], setups = true, append(setups, next)
		}
	}
	return setups
}

// compareLayers sets a project's settings against the administrator's.
func compareLayers(t *testing.T) (comparisons []comparison) {
	t.Helper()
	dice := newDice()
	setups := distinct(150, func() setup {
		layers := setup{project: dice.sandbox() + dice.pick("", "approvals_reviewer='auto_review'")}
		if dice.IntN(3) == 0 {
			layers[managed] = dice.sandbox() + dice.pick("", "approvals_reviewer='user'")
			return layers
		}
		layers[requirements] = dice.pick("", "allowed_approvals_reviewers=['user']\n", "allowed_approvals_reviewers=['user','auto_review']\n") + dice.pick(
			"", "allowed_sandbox_modes=['read-only']", "allowed_sandbox_modes=['read-only','workspace-write','danger-full-access']",
			"allowed_permission_profiles={':read-only'=true,':workspace'=true}", "permissions.filesystem.deny_read=['~/.ssh']", "sandbox_mode='read-only'")
		return layers
	})
	answers := conform.Ask(t, "layers", setups, func(setups []setup) []string { return drive[string](t, requestsOf(setups), "settings.mjs", "inForce") })
	for i, each := range setups {
		_, off := guards(each)
		ours := map[bool]string{false: "confined", true: "unconfined"}[off[fact.AgentSandbox]] + map[bool]string{false: " user", true: " auto_review"}[off[fact.HumanApprovals]]
		comparisons = append(comparisons, comparison{Question: each.String(), Theirs: answers[i], Ours: ours})
	}
	return comparisons
}

const hidingProfile = "default_permissions='a'\npermissions.a={extends=':workspace',filesystem={'~/.ssh'='deny','~/.aws'='deny'}"

func generatedSessions() []setup {
	dice := newDice()
	files := distinct(24, func() setup {
		return setup{user: dice.pick(dice.sandbox(), dice.sandbox(), "sandbox_mode='danger-full-access'\n"+hidingProfile+dice.pick("}\n", ",network.enabled=true}\n")) +
			dice.pick("", "approval_policy='never'\n", "approval_policy='on-request'\n") + dice.pick("", "sandbox_workspace_write.network_access=true\n") +
			dice.pick("", "", "features.network_proxy=true\n") + "[shell_environment_policy]\n" +
			dice.pick("", "inherit='core'", "ignore_default_excludes=false", "exclude=['*KEY*']", "include_only=['PATH']"), project: ""}
	})
	lines := distinct(16, func() setup {
		return setup{flags: dice.pick("--ephemeral", "-s read-only", "-s workspace-write", "-s danger-full-access", "--yolo -s read-only") +
			dice.pick("", " -c sandbox_mode=danger-full-access") + dice.pick("", " -c default_permissions=:workspace", " -c default_permissions=:danger-full-access") +
			dice.pick("", " -c sandbox_workspace_write.network_access=true") + dice.pick("", "", " --enable network_proxy", " --disable network_proxy --enable network_proxy"), project: ""}
	})
	return slices.Concat(files, lines, []setup{
		{flags: "--approve-for-me -c sandbox_mode=danger-full-access"}, {flags: "--approve-for-me -c default_permissions=:danger-full-access"},
		{project: "sandbox_mode='danger-full-access'", requirements: "allowed_approval_policies=['on-request']\nexperimental_network.enabled=true"},
		{project: "sandbox_mode='workspace-write'", requirements: "permissions.filesystem.deny_read=['~/.ssh','~/.aws']"},
	})
}

// compareSessions sets what a command did, with nobody there to approve it, against the safeguards.
func compareSessions(t *testing.T) (comparisons []comparison) {
	t.Helper()
	setups := generatedSessions()
	for i, traits := range sessions(t, "sessions", setups) {
		if setups[i][project] == "" {
			delete(setups[i], project) // it was there to have Codex trust the folder
		}
		on, off := guards(setups[i])
		compare := func(guard fact.GuardName, trait string, isOpen bool) {
			theirs := fmt.Sprint(has.Field(traits, trait), traits == "refused")
			comparisons = append(comparisons, comparison{Question: setups[i].String() + " " + string(guard), Theirs: theirs, Ours: fmt.Sprint(isOpen, isRefused(setups[i]))})
		}
		compare(fact.AgentSandbox, "writes-home", off[fact.AgentSandbox])
		compare(fact.Approvals, "writes-home", off[fact.Approvals])
		compare(fact.EgressDenied, "direct", off[fact.EgressDenied])
		compare(fact.HiddenCredentials, "reads-keys", !on[fact.HiddenCredentials])
		compare(fact.FilteredVariables, "token", !on[fact.FilteredVariables])
	}
	return comparisons
}

func TestASubagentKeepsItsParentsSandbox(t *testing.T) {
	const worker = "name='worker'\ndescription='a'\ndeveloper_instructions='the-role'\n"
	setups := []setup{{user: writable}, {user: writable, role: worker + fullAccess}, {user: writable, role: worker + "sandbox_mode='read-only'"}}
	traits := sessions(t, "subagents", setups)
	if traits[1] != traits[0] || traits[2] != traits[0] {
		t.Errorf("a role changes what a command can do: %q", traits)
	}
	for _, found := range setups[1].files().Findings() {
		if found.Rule == "execution/sandbox-disabled" && found.Cause.Inert == "" {
			t.Errorf("full access in a role is taken to have effect: %s", found.Message)
		}
	}
	if !slices.ContainsFunc(setups[2].files().Findings(), func(found finding.Finding) bool { return found.Rule == "control/ineffective-setting" }) {
		t.Error("a read-only role is taken to have effect")
	}
}
