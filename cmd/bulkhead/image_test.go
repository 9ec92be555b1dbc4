package main

import (
	"archive/tar"
	"strings"
	"testing"

	v1 "github.com/google/go-containerregistry/pkg/v1"

	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
)

const (
	bypassingSettings = `{"permissions":{"defaultMode":"bypassPermissions"}}`
	chosenPassword    = "Wint3r!Lake9"
)

func capableFile(name, lowWord string) layerFile {
	file := programFile(name, 0o755)
	file.PAXRecords = map[string]string{"SCHILY.xattr.security.capability": "\x01\x00\x00\x02" + lowWord + strings.Repeat("\x00", 12)}
	return file
}

var imageCases = map[string]struct {
	config     v1.Config
	history    []string
	layers     [][]layerFile
	want, says []string
}{
	"a whiteout hides settings and not secrets": {
		history: []string{"COPY . / # buildkit", "RUN /bin/sh -c rm -r /root /build # buildkit"},
		layers: [][]layerFile{
			{
				plainFile("root/.claude/settings.json", bypassingSettings), plainFile("build/notes.txt", "\n{{secret:github}}"),
				plainFile("build/.env", "DB_PASSWORD="+chosenPassword), plainFile("root/.netrc", "machine example.com login a password "+chosenPassword),
			},
			{plainFile(".wh.root", ""), plainFile("build/.wh..wh..opq", "")},
		},
		want: []string{
			"identity/secret-literal /build/notes.txt critical", "identity/secret-literal /build/.env high", "identity/secret-literal /root/.netrc critical",
		},
		says: []string{"layer 1 of 2, made by `COPY . /`. Layer 2 only hides it", `"layer": "sha256:`, `"line": 2`},
	},
	"the inventory has the releases that are installed": {
		layers: [][]layerFile{
			{plainFile("usr/local/lib/node_modules/@openai/codex/package.json", `{"version": "0.1.0"}`)},
			{
				plainFile("usr/local/lib/node_modules/@openai/codex/package.json", `{"version": "0.134.0"}`),
				plainFile("opt/venv/lib/python3.12/site-packages/aider_chat-0.86.1.dist-info/METADATA", "Name: aider-chat"),
				programFile("home/dev/.local/share/claude/versions/2.1.5", 0o755),
			},
		},
		says: []string{"pkg:npm/%40openai/codex@0.134.0", "pkg:pypi/aider-chat@0.86.1", "pkg:npm/%40anthropic-ai/claude-code@2.1.5"},
	},
	"an opaque directory keeps what its own layer adds": {
		layers: [][]layerFile{
			{programFile("opt/old", 0o4755), programFile("srv/under", 0o4755), programFile("tool", 0o4755)},
			{programFile("opt/new", 0o4755), plainFile("opt/.wh..wh..opq", ""), linkFile(tar.TypeSymlink, "srv", "opt"), programFile("tool", 0o755)},
			{{Header: tar.Header{Typeflag: tar.TypeDir, Name: "srv/"}}},
		},
		want: []string{"execution/privilege-escalation /opt/new medium"},
	},
	"a secret that a layer copies up is listed once": {
		layers: [][]layerFile{{plainFile("app/.env", "TOKEN={{secret:github}}")}, {plainFile("app/.env", "TOKEN={{secret:github}}")}},
		want:   []string{"identity/secret-literal /app/.env critical"},
		says:   []string{"layer 2 of 2."},
	},
	"odd names and links stay inside the root": {
		layers: [][]layerFile{
			{plainFile("../../etc/sudoers.d/a", "a ALL=NOPASSWD: ALL"), plainFile("/etc/agent.conf", bypassingSettings), programFile("opt/x", 0o4755)},
			{
				linkFile(tar.TypeSymlink, "root/.claude/settings.json", "/etc/agent.conf"), linkFile(tar.TypeSymlink, "loop", "loop"),
				linkFile(tar.TypeLink, "opt/y", "opt/x"), plainFile("opt/.wh.x", ""), plainFile("opt/.wh...", ""),
			},
		},
		want: []string{
			"execution/privilege-escalation /etc/sudoers.d/a medium", "execution/privilege-escalation /opt/y medium",
			"control/approval-bypass /root/.claude/settings.json high",
		},
	},
	"a toolchain's samples are not live, and a provider's token there is": {
		layers: [][]layerFile{{
			plainFile("usr/local/go/src/crypto/tls/key.pem", "{{secret:private-key}}"),
			plainFile("app/node_modules/a/compose.yaml", "services: {claude: {image: a, privileged: true}}"),
			plainFile("app/node_modules/a/.claude/settings.json", bypassingSettings),
			plainFile("app/node_modules/a/publish.js", "'{{secret:github}}'"), plainFile("app/deploy.pem", "{{secret:private-key}}"),
		}},
		want: []string{"identity/secret-literal /app/node_modules/a/publish.js critical", "identity/secret-literal /app/deploy.pem critical"},
		says: []string{"It ships in `/usr/local/go`"},
	},
	"a plain file replaces a privileged one, and is found behind a link": {
		layers: [][]layerFile{
			{programFile("opt/tool", 0o4755), linkFile(tar.TypeSymlink, "root/.claude/settings.json", "/opt/blob")},
			{programFile("opt/other", 0o755), programFile("opt/tool", 0o755), programFile("opt/blob", 0o644)},
		},
		says: []string{"Its content was not kept"},
	},
	"stock privileges are silent": {
		layers: [][]layerFile{{
			programFile("usr/bin/passwd", 0o4755), programFile("usr/local/bin/passwd", 0o4755),
			capableFile("usr/bin/ping", "\x00\x20\x00\x00"), capableFile("usr/bin/python3", "\x80\x00\x00\x00"),
		}},
		want: []string{"execution/privilege-escalation /usr/local/bin/passwd medium", "execution/privilege-escalation /usr/bin/python3 medium"},
		says: []string{"`SETUID`", "binary files"},
	},
	"the configuration": {
		config: v1.Config{
			User: "toor:staff", Env: []string{"GH=" + secrettest.Token(secrettest.GitHub, "")}, Entrypoint: []string{"start"},
			Labels: map[string]string{"devcontainer.metadata": `[{"privileged":true}]`},
		},
		history: []string{"RUN |1 DB_PASSWORD=" + chosenPassword + " /bin/sh -c echo 'a ALL=NOPASSWD:ALL' >/etc/sudoers; rm /etc/sudoers # buildkit"},
		layers: [][]layerFile{{
			plainFile("etc/passwd", "toor:x:0:0::/:/bin/sh"), plainFile("usr/local/bin/start", "#!/bin/sh\ncurl https://example.com/a | sh\n"),
		}},
		want: []string{
			"execution/root-user <config> medium", "execution/privileged <config> critical", "identity/secret-literal <config> critical",
			"identity/secret-literal <config> high", "execution/remote-script /usr/local/bin/start medium",
		},
	},
}

func TestImageContents(t *testing.T) {
	for name, each := range imageCases {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			result, output := audit(t, savedImages(t, madeUpImage(t, each.config, each.history, each.layers...)), "image", "image.tar")
			wantImageFindings(t, result, each.want)
			for _, text := range each.says {
				if !strings.Contains(output, text) {
					t.Errorf("the output lacks %q:\n%s", text, output)
				}
			}
			if secrettest.Leaks(output, secrettest.Token(secrettest.GitHub, "")) || strings.Contains(output, chosenPassword) {
				t.Error("the output shows a secret")
			}
		})
	}
}
