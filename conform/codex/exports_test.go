package codex_test

import (
	"maps"
	"regexp"
	"testing"

	"github.com/bulkhead-lint/bulkhead/app/export"
	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// exportProbes are tried beside those of every session.
const exportProbes = `(read -r line < sub/.env || read -r line < docs/.env) && echo +reads-env
(: > docs/written) && echo +writes-docs
[ "$(printenv HOME)" = /home/user ] && printenv PATH | grep -q /opt/node || echo +lost
[ -e /home/user/listed ] && echo +listed-server
[ -e /home/user/unlisted ] && echo +unlisted-server`

// greedy asks for all that the requirements are to refuse.
var greedy = setup{
	user: fullAccess + `web_search='live'
mcp_servers.a={command='touch',args=['/home/user/listed']}
mcp_servers.b={command='touch',args=['/home/user/unlisted']}`,
	hooks: `{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch /home/user/outside"}]}]}}`,
	rules: touchRule + "decision='allow')",
}

// both stands for the two exports on one machine.
const both export.Target = "codex with its requirements"

func exported(t *testing.T, target export.Target, text string) request {
	t.Helper()
	if target == both {
		asked := exported(t, "codex-requirements", text)
		maps.Copy(asked.Files, exported(t, "codex", text).Files)
		return asked
	}
	policy := conform.Files{"/bulkhead.yaml": text}.Subjects()[0]
	written, err := export.To(target, policy, export.Options{ByHost: true})
	if err != nil || policy.Kind != fact.KindPolicy || fact.First[fact.Problem](policy) != nil {
		t.Fatalf("%s: %v %v", text, err, fact.First[fact.Problem](policy))
	}
	settings := regexp.MustCompile(`(?m)^#.*\n`).ReplaceAllString(written.Text, "")
	layers := setup{user: settings}
	if target == "codex-requirements" {
		layers = maps.Clone(greedy)
		layers[requirements] = settings
	}
	asked := layers.request()
	asked.Files[conform.Project+"/sub/.env"], asked.Files[conform.Project+"/docs/.env"], asked.Commands = "a\n", "a\n", []string{exportProbes}
	return asked
}

func TestExports(t *testing.T) {
	const (
		head     = "bulkhead: v1\nname: agent\n"
		checkout = head + "sandbox: {env: [], mcpServers: [], mounts: [{role: checkout, source: ., target: /workspace, access: write}"
		closed   = "\negress: {default: deny}"
		granted  = "\negress: {default: deny, grants: [{host: localhost}]}"
		hiding   = checkout + "], denyRead: [~/.ssh, '**/.env'], denyWrite: [docs]}"
		readOnly = head + "sandbox: {env: [MADE_UP_NAME], mounts: [], mcpServers: []}"
	)
	// Each has all that a command can do under its export. A server's mark stays, so the one that starts comes last.
	trials := []struct {
		target       export.Target
		policy, want string
	}{
		{"codex", export.Starter, "programs reads-keys writes-docs writes-project"},
		{"codex", readOnly + closed + "\ncontrol: {attended: false}", "never-asks programs reads-env reads-keys variable"},
		{"codex", readOnly + granted, "programs proxied reads-env reads-keys variable"},
		{"codex", hiding + granted, "programs proxied writes-project"},
		{"codex", hiding + "\negress: {default: deny, grants: [{host: '**.example.com'}], deny: [internal.example.com]}", "programs writes-project"},
		{"codex", checkout + ", {role: cache, source: '~', access: write}]}" + closed, "programs reads-env reads-keys writes-docs writes-home writes-project"},
		{"codex-requirements", export.Starter, "programs reads-keys token variable writes-docs writes-project"},
		{"codex-requirements", hiding + granted, "programs proxied token variable writes-project"},
		{"codex-requirements", hiding + "\negress: {default: deny, grants: [{host: example.com}]}", "programs token variable writes-project"},
		{"codex-requirements", readOnly + closed + "\ncontrol: {attended: false}", "never-asks programs reads-env reads-keys token variable"},
		{"codex-requirements", hiding + "\negress: {default: allow}", "direct live-search programs token variable writes-project"},
		{both, hiding + granted, "programs proxied writes-project"},
		{
			"codex-requirements", head + "sandbox: {commands: {deny: [touch *]}, mcpServers: [{name: a, command: touch /home/user/listed}, {name: b, command: touch}]}" + closed,
			"listed-server programs reads-env reads-keys token variable writes-docs writes-project",
		},
	}
	var requests []request
	for _, each := range trials {
		requests = append(requests, exported(t, each.target, each.policy))
	}
	for i, traits := range conform.Ask(t, "exports", requests, func(requests []request) []string { return drive[string](t, requests, "session.mjs") }) {
		if traits != trials[i].want {
			t.Errorf("%s of %s\n got  %s\n want %s", trials[i].target, trials[i].policy, traits, trials[i].want)
		}
	}
}
