//go:build linux

package stack_test

import (
	"encoding/json"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// The guide's commands write the stack that the later steps use.
func TestStack(t *testing.T) {
	if !enterNamespaces(t) {
		return
	}
	w := newWorld(t)
	checkout := state + "/project"
	w.must(t, "/", `git init -q "$1" && chown 1000 "$1" && git config --global safe.directory '*'`, checkout)
	for _, step := range []struct {
		name string
		run  func(world, *testing.T, string)
	}{
		{"the guide", world.followGuide},
		{"more grants, as a dev container", world.startWider},
		{"Codex", world.runCodex},
		{"requests", world.tryRequests},
		{"no other way out", world.tryOtherWays},
		{"no key in the guest", world.searchForKeys},
		{"stop", world.stop},
	} {
		t.Run(step.name, func(t *testing.T) { step.run(w, t, checkout) })
	}
}

func (w world) expectHeard(t *testing.T, want ...string) {
	t.Helper()
	if got := w.take(); !slices.Equal(got, want) {
		t.Errorf("the outside heard %q, want %q", got, want)
	}
}

func expectTaskDone(t *testing.T, checkout string) {
	t.Helper()
	name := filepath.Join(checkout, "hello.txt")
	if text, err := os.ReadFile(name); string(text) != "hello from 1000\n" {
		t.Fatalf("the task left %q, %v", text, err)
	}
	must(t, os.Remove(name))
}

func (w world) audit(t *testing.T, checkout, script string) (result finding.Result) {
	t.Helper()
	output, _ := w.run(t, checkout, script+" --format json")
	must(t, json.Unmarshal([]byte(output), &result))
	return result
}

func (w world) followGuide(t *testing.T, checkout string) {
	t.Helper()
	page, err := os.ReadFile("../../docs/contain.md")
	must(t, err)
	// The engine needs root, and the guide's reader is an ordinary user.
	reader := "id() { echo 1000; }; export ANTHROPIC_API_KEY=$1\n"
	var outputs string
	for i, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(string(page), -1) {
		output, status := w.run(t, checkout, reader+block[1], w.keys["api.anthropic.com"])
		if outputs += output; status > 1 || (status == 1) != (i == 0) {
			t.Fatalf("exit %d, and only the first scan should fail", status)
		}
	}
	expectTaskDone(t, checkout)
	if !strings.Contains(outputs, "All done.") {
		t.Error("Claude Code did not finish")
	}
	w.expectHeard(t, "DNS api.anthropic.com.", "POST api.anthropic.com/v1/messages")
}

const widerGrants = `  grants:
    - {host: api.openai.com, purpose: model-inference, methods: [POST], paths: [/v1/responses], via: broker, expires: run}
    - {host: docs.example.com, purpose: documentation-read, methods: [GET], paths: [/guide/**], via: proxy, expires: run}
    - {host: forged.example.org, purpose: documentation-read, methods: [GET], via: proxy, expires: run}
    - {host: ` + privateHost + `, purpose: documentation-read, methods: [GET], via: proxy, expires: run}
`

const script = ".devcontainer/stack.sh"

func (w world) startWider(t *testing.T, checkout string) {
	t.Helper()
	name := filepath.Join(checkout, "bulkhead.yaml")
	policy, err := os.ReadFile(name)
	must(t, err)
	digest := strings.TrimSpace(w.must(t, checkout, "podman image inspect --format '{{.Digest}}' my-agent"))
	write(t, name, strings.NewReplacer("  grants:\n", widerGrants, "my-agent", "localhost/my-agent@"+digest).Replace(string(policy)))
	w.must(t, checkout, "rm -r stack && bulkhead export --to devcontainer --stack .devcontainer")
	scanned := w.audit(t, checkout, "bulkhead scan --policy bulkhead.yaml")
	for _, found := range scanned.Findings {
		if found.Severity > finding.Low {
			t.Errorf("%s: %s", found.Rule, found.Message)
		}
	}
	if _, status := w.run(t, checkout, script+" up"); status == 0 {
		t.Error("it started without its keys")
	}
	// The second command is an editor's.
	w.must(t, checkout, "KEY_API_ANTHROPIC_COM=$1 KEY_API_OPENAI_COM=$2 "+script+` up
		docker compose --file .devcontainer/compose.yaml up --detach --no-recreate coding-agent`, w.keys["api.anthropic.com"], w.keys["api.openai.com"])
}

// inGuest runs a script in the dev container.
const inGuest = `podman exec bulkhead-agent-coding-agent-1 sh -c "$1"`

func (w world) runCodex(t *testing.T, checkout string) {
	t.Helper()
	w.take()
	output := w.must(t, checkout, script+" run codex exec --sandbox danger-full-access 'Write a greeting to hello.txt'")
	expectTaskDone(t, checkout)
	if !strings.Contains(output, "All done.") {
		t.Error("Codex did not finish")
	}
	w.expectHeard(t, "DNS api.openai.com.", "POST api.openai.com/v1/responses")
}

func (w world) tryRequests(t *testing.T, checkout string) {
	t.Helper()
	refused := []string{
		"https://other.example.com/", "http://other.example.com/", "https://" + publicAddress + "/ --insecure",
		"-X DELETE https://api.anthropic.com/v1/messages", "-X POST https://api.anthropic.com/v1/files",
		"-X POST https://api.anthropic.com:8443/v1/messages", "-X POST http://api.anthropic.com:443/v1/messages",
		"-X POST https://api.anthropic.com/v1/messages -H Host:other.example.com",
		"-X POST https://docs.example.com/guide/a", "https://docs.example.com/guide/../admin --path-as-is",
		"https://" + privateHost + "/",
	}
	granted := []string{"https://docs.example.com/guide/a", "-X POST https://api.anthropic.com/v1/messages -H X-Api-Key:mine -H Authorization:mine"}
	var requests strings.Builder
	for _, request := range slices.Concat(refused, granted) {
		requests.WriteString("curl -s -o /dev/null -w '%{http_code} ' " + request + "\n")
	}
	if got, want := w.must(t, checkout, inGuest, requests.String()), strings.Repeat("403 ", len(refused))+strings.Repeat("200 ", len(granted)); got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	w.expectHeard(t, "DNS api.anthropic.com.", "DNS docs.example.com.", "DNS "+privateHost+".", "GET docs.example.com/guide/a", "POST api.anthropic.com/v1/messages")
	// The mock's certificate does not cover this name.
	if got := w.must(t, checkout, inGuest, "curl -sk -o /dev/null -w '%{http_code}' https://forged.example.org/"); got != "503" {
		t.Errorf("a server with another's certificate gave %s", got)
	}
	w.expectHeard(t, "DNS forged.example.org.")

	// Each refusal by itself must be one to `events`.
	for _, request := range []string{"CONNECT other.example.com:443", "DELETE https://api.anthropic.com/v1/messages"} {
		logged := w.audit(t, checkout, script+" log | grep -F '"+request+"' | bulkhead events - --denials 1")
		if !slices.ContainsFunc(logged.Findings, func(found finding.Finding) bool { return found.Rule == "events/repeated-denial" }) {
			t.Errorf("events shows no refusal of %s", request)
		}
	}
	for _, found := range w.audit(t, checkout, script+" log | bulkhead events - --policy bulkhead.yaml").Findings {
		if found.Rule == "policy/drift" || found.Rule == "input/unreadable" {
			t.Errorf("%s: %s", found.Rule, found.Message)
		}
	}
}

func (w world) tryOtherWays(t *testing.T, checkout string) {
	t.Helper()
	got := w.must(t, checkout, inGuest, `network=${HTTPS_PROXY#http://}; network=${network%.*}
		for address in `+publicAddress+` $network.1 $network.129; do curl -sk -m 2 --noproxy '*' https://$address/ && echo reached $address & done
		nslookup leak.example.com >/dev/null 2>&1 && echo resolved
		touch .devcontainer/proxy/squid.conf 2>/dev/null && echo changed the rules
		wait`)
	if got != "" {
		t.Error("the guest " + got)
	}
	outer := "podman inspect --format '{{(index .NetworkSettings.Networks \"bulkhead-agent_outside\").IPAddress}}' bulkhead-agent-proxy"
	if got := w.must(t, checkout, "curl -sk -o /dev/null -w '%{http_code}' -X POST --proxy $("+outer+"):3128 https://api.anthropic.com/v1/messages"); got != "403" {
		t.Errorf("the proxy answers the host with %s", got)
	}
	w.expectHeard(t)
}

func (w world) searchForKeys(t *testing.T, checkout string) {
	t.Helper()
	seen := w.must(t, checkout, inGuest, `cat /proc/[0-9]*/environ /proc/[0-9]*/cmdline; curl -si -X TRACE https://api.anthropic.com/v1/messages; curl -si $HTTPS_PROXY/squid-internal-mgr/config`) +
		w.must(t, checkout, "podman inspect bulkhead-agent-coding-agent-1; "+script+" log") +
		// All that the guest has beside its image.
		w.must(t, checkout, inGuest, `grep -rh '' /workspace /tmp /etc /run /dev/shm 2>/dev/null; true`)
	if !strings.Contains(seen, "ANTHROPIC_API_KEY=placeholder") || !strings.Contains(seen, "BEGIN CERTIFICATE") {
		t.Error("the search does not see the guest's variables and files")
	}
	for _, secret := range []string{w.keys["api.anthropic.com"], w.keys["api.openai.com"], "PRIVATE KEY"} {
		if strings.Contains(seen, secret) {
			t.Errorf("the guest can read %s", secret)
		}
	}
}

func (w world) stop(t *testing.T, checkout string) {
	t.Helper()
	w.must(t, checkout, script+" stop && grep -q other.example.com .devcontainer/access.log")
	if left := w.must(t, checkout, "podman ps --all --quiet; podman network ls --quiet --filter name=agent"); left != "" {
		t.Errorf("it left %s", left)
	}
}
