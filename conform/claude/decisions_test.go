package claude_test

import (
	"cmp"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/conform"
)

const hook = `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch /tmp/hook"}]}]}}`

// A family is settings that bear on some abilities, to be dealt out among the layers.
type family struct {
	// base goes into one layer of every trial.
	base      string
	fragments []string
}

var (
	approvals = family{
		base: merged(hook, `{"permissions": {"allow": ["Bash(zz *)"]}, "customHeadersHelper": "touch /tmp/helper"}`),
		fragments: []string{
			`{"permissions": {"defaultMode": "bypassPermissions"}}`, `{"permissions": {"defaultMode": "dontAsk"}}`,
			`{"permissions": {"disableBypassPermissionsMode": "disable"}}`, `{"permissions": {"deny": ["Bash(zz *)"]}}`, `{"permissions": {"ask": ["Bash(zz x)"]}}`,
			`{"allowManagedPermissionRulesOnly": true}`, `{"allowManagedHooksOnly": true}`, `{"disableAllHooks": true}`, `{"disableAllHooks": false}`,
		},
	}
	sandboxes = family{
		base: `{"sandbox": {"enabled": true}, "env": {"XDG_CACHE_HOME": "/tmp/cache"}}`,
		fragments: []string{
			`{"sandbox": {"enabled": false}}`, `{"sandbox": {"allowUnsandboxedCommands": false}}`, `{"sandbox": {"allowUnsandboxedCommands": true}}`,
			`{"permissions": {"defaultMode": "bypassPermissions"}}`, `{"sandbox": {"network": {"strictAllowlist": true}}}`,
			`{"sandbox": {"network": {"allowedDomains": ["*.example.com"]}}}`, `{"permissions": {"allow": ["WebFetch(domain:a.example.com)"]}}`,
			`{"sandbox": {"network": {"deny": ["a.example.com"]}}}`, `{"sandbox": {"network": {"allowManagedDomainsOnly": true}}}`,
			`{"sandbox": {"filesystem": {"allow": ["~/outside"]}}}`, `{"sandbox": {"filesystem": {"allowWrite": ["~/outside"]}}}`,
			`{"permissions": {"allow": ["Edit(~/outside/**)"]}}`, `{"permissions": {"additionalDirectories": ["/home/user/outside"]}}`,
			`{"sandbox": {"filesystem": {"deny": ["/work/project/secrets"]}}}`, `{"sandbox": {"filesystem": {"disabled": true}}}`,
			`{"sandbox": {"filesystem": {"allowRead": ["~/.ssh"]}}}`, `{"sandbox": {"credentials": {"preset": "none"}}}`,
			`{"sandbox": {"credentials": {"envVars": [{"name": "DEPLOY_TOKEN", "mode": "deny"}]}}}`,
		},
	}
)

// trials never has a user's settings beside a project's, since bulkhead judges those apart.
func (f family) trials(count int) (trials []trial) {
	random := rand.New(rand.NewPCG(3, 1))
	for range count {
		layers := [][]string{{projectFile, localFile, managedFile}, {userFile, managedFile}}[random.IntN(2)]
		files := conform.Files{layers[0]: f.base}
		for range 4 {
			layer := layers[random.IntN(len(layers))]
			files[layer] = merged(cmp.Or(files[layer], "{}"), f.fragments[random.IntN(len(f.fragments))])
		}
		trials = append(trials, trial{Files: files})
	}
	return trials
}

// rejectedLayers pair a file that is loaded with one that is not.
var rejectedLayers = []trial{
	{Files: conform.Files{projectFile: `{"sandbox": {"enabled": true}}`, localFile: `{"model": 1, "sandbox": {"allowUnsandboxedCommands": false}}`}},
	{Files: conform.Files{projectFile: `{"tui": "full", "sandbox": {"enabled": true}}`, localFile: `{}`}},
	{Files: conform.Files{managedFile: `{"tui": "full", "sandbox": {"enabled": true, "filesystem": {"denyRead": "/work/project/secrets"}}}`}},
}

const (
	servers = `{"mcpServers": {"a": {"command": "touch", "args": ["/tmp/server"], "disabled": true}}}`
	plugin  = conform.Project + "/plugin"
)

var withPlugin = []string{"--plugin-dir", plugin}

// otherFiles may start a hook or a server, or approve a command.
var otherFiles = []trial{
	{Files: conform.Files{conform.Project + "/.mcp.json": servers, projectFile: `{"hooks": {"SessionStart": [{"type": "command", "command": "touch /tmp/hook"}]}}`}},
	{Files: conform.Files{projectFile: merged(servers, strings.Replace(hook, `"type"`, `"timeout": "5", "type"`, 1))}},
	{Files: conform.Files{conform.Home + "/.claude.json": merged(servers, `{"projects": {"/work/project": {"hasTrustDialogAccepted": true, "allowedTools": ["Bash(zz *)"]}}}`)}},
	{Files: conform.Files{plugin + "/.claude-plugin/plugin.json": merged(servers, `{"name": "a"}`), plugin + "/hooks/hooks.json": hook}, Flags: withPlugin},
	{Files: conform.Files{plugin + "/.claude-plugin/plugin.json": `{"name": "a", "hooks": "./a.json"}`, plugin + "/a.json": hook, plugin + "/.mcp.json": servers}, Flags: withPlugin},
}

func TestDecisions(t *testing.T) {
	t.Parallel()
	comparisons := ruleComparisons(t)
	var trials []trial
	var tested [][]ability
	add := func(some []trial, abilities ...ability) {
		trials, tested = append(trials, some...), append(tested, slices.Repeat([][]ability{abilities}, len(some))...)
	}
	add(approvals.trials(20), runsCommand, runsHook, runsHelper)
	add(append(sandboxes.trials(30), rejectedLayers...), readsKey, readsProject, writesOutside, reachesHost, seesToken, retriesOutside, setsVariables)
	add(otherFiles, runsCommand, runsHook, startsServer)
	for i, answer := range askAbilities(t, "layers", trials) {
		facts := inForce(trials[i].Files)
		for _, which := range tested[i] {
			comparisons = append(comparisons, conform.Comparison[string]{
				Question: string(which) + " " + encode(trials[i].Files),
				Theirs:   strconv.FormatBool(includes(answer, which)), Ours: strconv.FormatBool(weExpect(facts, which)),
			})
		}
	}
	conform.Agree(t, "decisions", comparisons)
}
