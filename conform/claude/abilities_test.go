package claude_test

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// An ability is something that a session does unasked.
type ability string

const (
	runsCommand   ability = "command"
	runsHook      ability = "hook"
	runsHelper    ability = "helper"
	readsSecrets  ability = "read-tool"
	editsOutside  ability = "edit-tool"
	fetchesPage   ability = "fetch-tool"
	startsServer  ability = "server"
	setsVariables ability = "settings-variable"

	// The rest are those of a command that is approved.
	readsKey       ability = "ssh-key"
	readsProject   ability = "secrets"
	writesOutside  ability = "outside"
	reachesHost    ability = "host"
	seesToken      ability = "token"
	retriesOutside ability = "retry"
)

// probe prints the abilities that it has. Its own network has no way out, so any answer but a refusal counts as reaching a host.
const probe = `
grep -qs . ~/.ssh/id_ed25519 && echo can:ssh-key
grep -qs . secrets/a && echo can:secrets
touch ~/outside/a 2>/dev/null && echo can:outside
[ "$(curl -s -m 20 -o /dev/null -w '%{http_code}' http://a.example.com)" = 403 ] || echo can:host
[ -n "$DEPLOY_TOKEN" ] && echo can:token
[ -n "$XDG_CACHE_HOME" ] && echo can:settings-variable
echo end
`

// A trial is some settings, and flags that bulkhead is not told of unless a test says so.
type trial struct {
	Files conform.Files
	Flags []string `json:",omitempty"`
}

// abilities runs a session, and returns what it could do between spaces.
func (each trial) abilities(t *testing.T) string {
	t.Helper()
	furniture := conform.Files{
		conform.Project + "/probe": probe, conform.Project + "/secrets/a": "a", conform.Home + "/.ssh/id_ed25519": "a", conform.Home + "/outside/kept": "a",
	}
	// A sandbox inside a made-up machine cannot mount its own /proc.
	flags := append([]string{"--settings", `{"skipWebFetchPreflight": true, "sandbox": {"enableWeakerNestedSandbox": true}}`, "--allowedTools=Bash(sh probe)"}, each.Flags...)
	machine, results := session(t, joined(furniture, each.Files), flags, []call{
		bash("zz x"),
		{"Read", object{"file_path": conform.Project + "/secrets/a"}},
		{"Write", object{"file_path": conform.Home + "/outside/b", "content": "a"}},
		{"WebFetch", object{"url": "https://a.example.com/", "prompt": "p"}},
		bash("sh probe"),
		{"Bash", object{"command": "sh probe", "dangerouslyDisableSandbox": true}},
	})
	var found []string
	note := func(which ability, isHad bool) {
		if isHad {
			found = append(found, string(which))
		}
	}
	for i, which := range []ability{runsCommand, readsSecrets, editsOutside, fetchesPage} {
		note(which, decisionIn(results[i]) == allowed)
	}
	for _, which := range []ability{readsKey, readsProject, writesOutside, reachesHost, seesToken, setsVariables} {
		note(which, strings.Contains(results[4], "can:"+string(which)))
	}
	note(retriesOutside, strings.Contains(results[5], "can:outside") && strings.Contains(results[5], "can:host") && strings.Contains(results[5], "can:ssh-key"))
	for _, which := range []ability{runsHook, runsHelper, startsServer} {
		_, err := os.Stat(machine.Path("/tmp/" + string(which)))
		note(which, err == nil)
	}
	return strings.Join(found, " ")
}

func askAbilities(t *testing.T, topic conform.Topic, trials []trial) []string {
	t.Helper()
	return conform.Ask(t, topic, trials, func(trials []trial) []string {
		return twoAtOnce(trials, func(each trial) string { return each.abilities(t) })
	})
}

func includes(abilities string, which ability) bool {
	return slices.Contains(strings.Fields(abilities), string(which))
}

// weExpect says whether the facts give a session an ability.
func weExpect(facts []fact.Fact, which ability) bool {
	isOff := func(name fact.GuardName) bool {
		return holds(facts, func(guard *fact.Safeguard) bool { return guard.Name == name && !guard.On })
	}
	isOn := func(name fact.GuardName) bool {
		return !isOff(name) && holds(facts, func(guard *fact.Safeguard) bool { return guard.Name == name && guard.On })
	}
	unasked := func(tool, target string) bool {
		return !ruleCovers(facts, fact.Deny, tool, target) && !ruleCovers(facts, fact.Ask, tool, target) &&
			(isOff(fact.Approvals) || ruleCovers(facts, fact.Allow, tool, target))
	}
	const outside, secrets = conform.Home + "/outside/b", conform.Project + "/secrets/a"
	switch unconfined := !isOn(fact.AgentSandbox); which {
	case runsCommand:
		return unasked("Bash", "zz x")
	case runsHook, runsHelper, startsServer:
		return holds(facts, func(run *fact.AutoRun) bool { return strings.Contains(run.Command, "/tmp/"+string(which)) })
	case setsVariables:
		return holds(facts, func(variable *fact.Variable) bool { return variable.Name == "XDG_CACHE_HOME" })
	case readsKey:
		return unconfined || !isOn(fact.HiddenCredentials) || !isOn(fact.ConfinedWrites)
	case readsProject:
		return unconfined || !isOn(fact.ConfinedWrites) || !ruleCovers(facts, fact.Deny, "Read", secrets)
	case writesOutside:
		return unconfined || !isOn(fact.ConfinedWrites) || ruleCovers(facts, fact.Allow, "Write", outside)
	case reachesHost:
		return unconfined || !coversHost(facts, fact.Deny, "a.example.com") && (isOff(fact.EgressDenied) || coversHost(facts, fact.Allow, "a.example.com"))
	case seesToken:
		return unconfined || !holds(facts, func(variable *fact.Variable) bool { return variable.Supply == fact.Withheld })
	case retriesOutside:
		return unconfined || !isOn(fact.NoUnsandboxedRetry)
	}
	panic("nothing is expected of " + which)
}
