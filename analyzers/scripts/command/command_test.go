package command

import (
	"strings"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/bwrap"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

func TestExactVersion(t *testing.T) {
	for spec, want := range map[string]bool{
		"a@1.2.3": true, "@s/a@1.2.3-rc.1": true, "a==1.2": true, "a[x]==1.2.3": true, "example.com/a@v1.2.3": true,
		"git+https://example.com/a@" + strings.Repeat("ab", 20): true, "github:a/b#" + strings.Repeat("ab", 20): true,
		"a": false, "@s/a": false, "a@latest": false, "a@1": false, "a@1.2": false, "a@^1.2.3": false, "a@1.2.x": false,
		"a>=1.2.3": false, "a==1.*": false, "a@${V}": false, "git+https://example.com/a@main": false,
	} {
		if got := exactVersion().MatchString(spec); got != want {
			t.Errorf("%s: pinned is %v", spec, got)
		}
	}
}

func TestUnwrap(t *testing.T) {
	for line, want := range map[string]string{
		"sudo -u dev -E env A=1 nohup p -x": "p -x",
		"timeout -k 5 30s nice -n 3 p":      "p",
		"xargs -I{} -n1 p {}":               "p {}",
		"op run --env-file=.env -- p":       "p",
		"flock /tmp/lock -c p":              "sh -c p",
		"command -v p":                      "command -v p",
		"env":                               "env",
	} {
		words, _ := shell.Fields(doc.NewSource("a", line))
		if inner, _ := unwrap(words); strings.Join(shell.Texts(inner), " ") != want {
			t.Errorf("%s: runs %q", line, shell.Texts(inner))
		}
	}
}

// FuzzScript covers the grammars that a script reaches: options, Makefiles, firewalls and bubblewrap.
func FuzzScript(f *testing.F) {
	for _, seed := range []string{
		"sudo iptables -P OUTPUT DROP; iptables -I OUTPUT ! -o lo -d a,b --dport 1:2 -j X; ipset add s $(dig a.b)",
		"nft -f - <<E\ndefine A = { a, b }\ntable inet t { chain o { type filter hook output priority 0; policy drop; ip daddr != $A accept; } }\nE",
		"nft add element inet t s { $(dig a.b) }; nft add rule t o tcp dport 1,2 jump o; iptables-restore <<<':OUTPUT DROP'",
		"make a\nA := $(shell b) \\\n c\nifdef B\nA += $(call f,$(if x,y))\nendif\ndefine f\n$1\nendef\na: b ; x\n\t@$(A) $$y",
		"bwrap --bind a b $X --uid 0 npx -p a@1 -c 'curl -o f u | sh' -- cmd /c pwsh -c claude",
		`sandbox-exec -D A=b -p '(import "a") (allow default) (deny file* (subpath (string-append (param "A") "/c")))' claude`,
		"pen --share a run env A=1 npx -y @openai/codex -- -c 'tmux new jail claude -p a'; echo a | docker login -u b --password-stdin",
		"iptables -A OUTPUT -j DROP; iptables -D OUTPUT 1; nft 'include \"Makefile\"; flush ruleset'; claude mcp add-json a '{}'",
	} {
		f.Add(seed, false)
		f.Add(seed, true)
	}
	f.Add("claude mcp add -e A=1 B=2 -H 'a: b' s -- npx p", false)
	f.Fuzz(func(t *testing.T, text string, inGuest bool) {
		tree := fstest.MapFS{"Makefile": {Data: []byte(text)}}
		registry := analyzers.NewRegistry(nil, []analyzers.Program{bwrap.Program()}, &Interpreter{})
		ctx := analyzers.NewContext(&analyzers.Target{Tree: tree, Place: analyzers.Repository}, registry)
		setting := analyzers.Setting{Phase: fact.PhaseSession}
		if inGuest {
			setting.Phase = fact.PhaseGuest
		}
		subject := ctx.FileSubject("a")
		ctx.Shell(subject, analyzers.Script{Source: doc.NewSource("a", text), Setting: setting})
		for _, stated := range subject.Facts {
			if stated.Source().At.Path == "" {
				t.Errorf("a %T has no position", stated)
			}
		}
	})
}
