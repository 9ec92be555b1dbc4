//go:build unix

package main

import (
	"io"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"
	"time"

	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

// listenAt binds a socket at a short path and moves it into place, since a socket's address is limited to about 100 bytes.
func listenAt(t *testing.T, name string) *net.UnixListener {
	t.Helper()
	short, err := os.MkdirTemp("", "s") //nolint:usetesting // t.TempDir is too long
	must(t, err)
	defer os.Remove(short)
	listener, err := net.ListenUnix("unix", &net.UnixAddr{Name: filepath.Join(short, "s")})
	must(t, err)
	t.Cleanup(func() { listener.Close() })
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.Rename(filepath.Join(short, "s"), name))
	return listener
}

func severitiesByPath(result finding.Result) map[string]finding.Severity {
	severities := map[string]finding.Severity{}
	for _, found := range result.Findings {
		severities[found.Location.Path] = max(severities[found.Location.Path], found.Severity)
	}
	return severities
}

func TestHostConnectsOnlyWhenAskedAndSendsNothing(t *testing.T) {
	dir := t.TempDir()
	engine := listenAt(t, filepath.Join(dir, "run", strings.Repeat("long", 30), "docker.sock"))
	unknown, outside := listenAt(t, filepath.Join(dir, "run/app.sock")), listenAt(t, filepath.Join(dir, "outside/containerd.sock"))
	must(t, listenAt(t, filepath.Join(dir, "run/podman.sock")).Close())
	must(t, os.Symlink("../outside/containerd.sock", filepath.Join(dir, "run/containerd.sock")))
	writeFile(t, filepath.Join(dir, "run/notes/docker.sock"), []byte("text"))
	// The audit has ended, so any connection is already queued.
	accept := func(listener *net.UnixListener) net.Conn {
		must(t, listener.SetDeadline(time.Now().Add(200*time.Millisecond)))
		connection, _ := listener.Accept()
		return connection
	}

	result, _ := audit(t, dir, "host", "--sockets", "run")
	if got := severitiesByPath(result); len(got) != 2 || got["run/podman.sock"] != finding.Critical || accept(engine) != nil {
		t.Errorf("without --connect: got %v", got)
	}
	result, _ = audit(t, dir, "host", "--sockets", "run", "--connect")
	if got := severitiesByPath(result); got["run/podman.sock"] != finding.Medium || accept(unknown) != nil || accept(outside) != nil {
		t.Errorf("with --connect: got %v", got)
	}
	connection := accept(engine)
	if connection == nil {
		t.Fatal("the engine's socket was not tried")
	}
	if sent, err := io.ReadAll(connection); err != nil || len(sent) > 0 {
		t.Errorf("sent %q, %v", sent, err)
	}
}

func TestHostShowsNoPlantedToken(t *testing.T) {
	dir := t.TempDir()
	tokens := []string{secrettest.Token(secrettest.GitHub, "socket")}
	listenAt(t, filepath.Join(dir, "run", tokens[0], "docker.sock"))
	for name, text := range map[string]string{
		"env": "A={{secret:github:1}}\x00DB_PASSWORD={{secret:opaque:2}}\x00PLAIN={{secret:opaque:3}}\x00" +
			"DOCKER_HOST=tcp://a:{{secret:opaque:4}}@example.com\x00NODE_OPTIONS=--require x --token {{secret:opaque:5}}\x00KEY={{secret:private-key}}\x00",
		"mounts":                              "2 1 8:1 /home/dev/{{secret:github:6}} /mnt rw - cifs //files/share rw,password={{secret:opaque:7}}",
		"home/.claude/settings.json":          `{"env":{"API_TOKEN":"{{secret:opaque:8}}"}}`,
		"home/.codex/auth.json":               `{"tokens":{"refresh_token":"{{secret:opaque:9}}"`,
		"home/.zsh_history":                   "export NPM_TOKEN={{secret:opaque:10}}",
		"disk/root/.claude/history.jsonl":     `{"display":"{{secret:anthropic}}"}`,
		"disk/root/.claude/.credentials.json": `{"claudeAiOauth":{"accessToken":"{{secret:claude-access}}"}}`,
	} {
		planted, added := secrettest.Plant(text)
		writeFile(t, filepath.Join(dir, name), []byte(planted))
		tokens = append(tokens, added...)
	}
	for _, format := range report.Formats() {
		ran := bulkhead(t, dir, strings.Fields("host --env env --mounts mounts --sockets run --home home --root disk --min-severity info --format "+format)...)
		shown := "docker.sock"
		if format == "cyclonedx" {
			shown = "DB_PASSWORD"
		}
		leaked := slices.IndexFunc(tokens, func(token string) bool { return secrettest.Leaks(ran.stdout+ran.stderr, token) })
		if ran.status != exitFindings || leaked >= 0 || !strings.Contains(ran.stdout, shown) {
			t.Errorf("%s: exit %d, leaked token %d\n%s%s", format, ran.status, leaked, ran.stdout, ran.stderr)
		}
	}
}

func TestHostDoesNotWaitOnAFIFO(t *testing.T) {
	dir := t.TempDir()
	const fifo = "home/.claude/projects/app/one.jsonl"
	must(t, os.MkdirAll(filepath.Dir(filepath.Join(dir, fifo)), 0o755))
	must(t, syscall.Mkfifo(filepath.Join(dir, fifo), 0o600))
	listenAt(t, filepath.Join(dir, "home/.ssh/control"))
	result, _ := audit(t, dir, "host", "--home", "home")
	if got := severitiesByPath(result); got[fifo] != finding.High || got["home/.ssh/control"] >= finding.Medium {
		t.Errorf("got %v", got)
	}
}

// Each command line also names a made-up source, so that none can fall back on this machine.
func TestHostRefusesBadSources(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, "env"), []byte("A=1\n"))
	for flags, want := range map[string]string{
		"--home=": "--home needs a path", "--home absent": "no such file", "--home env": "not a directory", "--mounts .": "is a directory",
		"--pid 0": "--pid needs", "--connect": "--connect needs", "--launcher env": "starts no sandbox",
	} {
		ran := bulkhead(t, dir, strings.Fields("host --env env "+flags)...)
		if ran.status != exitFailure || ran.stdout != "" || !strings.Contains(ran.stderr, want) {
			t.Errorf("%s: exit %d: %s", flags, ran.status, ran.stderr)
		}
	}
}

func TestHostKnowsADeniedPathByItsAbsoluteName(t *testing.T) {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	must(t, err)
	key, _ := secrettest.Plant("{{secret:github}}")
	writeFile(t, filepath.Join(dir, "home/keys/ci"), []byte(key))
	writeFile(t, filepath.Join(dir, "policy.yaml"), []byte("bulkhead: v1\nname: laptop\nsandbox: {denyRead: ['"+filepath.Join(dir, "home/keys")+"']}\n"))
	result, _ := audit(t, dir, "host", "--home", "home", "--policy", "policy.yaml")
	if !slices.ContainsFunc(result.Findings, func(found finding.Finding) bool {
		return found.Rule == "policy/drift" && found.Location.Path == "home/keys/ci"
	}) {
		t.Errorf("no drift among %+v", result.Findings)
	}
}
