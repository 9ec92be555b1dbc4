//go:build linux

// Package stack_test runs an exported stack with Podman, Compose, Squid and the real agents, in a made-up world.
package stack_test

import (
	"archive/tar"
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/bulkhead-lint/bulkhead/conform"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// programVariable names the build of bulkhead, and tells a test that it is inside its namespaces.
const programVariable = "BULKHEAD_STACK_PROGRAM"

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func write(t *testing.T, name, text string) {
	t.Helper()
	must(t, os.MkdirAll(filepath.Dir(name), 0o755))
	must(t, os.WriteFile(name, []byte(text), 0o755))
}

// enterNamespaces runs the test again with no network, and with mounts and processes that end with it.
// It reports whether this is that second run.
func enterNamespaces(t *testing.T) bool {
	t.Helper()
	if os.Getenv(programVariable) != "" {
		return true
	}
	conform.NeedLive(t)
	testtool.NeedRoot(t)
	for tool := range strings.FieldsSeq("podman runc docker-compose squid openssl curl busybox ip iptables") {
		testtool.Need(t, tool)
	}
	if version, _ := exec.CommandContext(t.Context(), "squid", "-v").Output(); !bytes.Contains(version, []byte("--with-openssl")) {
		testtool.Unavailable(t, "Squid was built without OpenSSL")
	}
	again := exec.CommandContext(t.Context(), "unshare", "--net", "--mount", "--pid", "--fork", "--kill-child", "--mount-proc",
		// A shell stays as the first process, to reap the engine's orphans.
		"sh", "-c", `"$@"; exit`, "sh", os.Args[0], "-test.v", "-test.timeout=20m", "-test.run=^"+t.Name()+"$")
	again.Env = []string{
		"PATH=" + os.Getenv("PATH"), "BULKHEAD_ORACLES=" + os.Getenv("BULKHEAD_ORACLES"), programVariable + "=" + testtool.StaticBuild(t),
	}
	output, err := again.CombinedOutput()
	t.Logf("%s", output)
	must(t, err)
	return false
}

// A world has an engine with two images, a resolver, and one public address, at which the mock answers for every name.
type world struct {
	env []string
	*mock
}

// state is memory, and short enough for the engine's sockets.
const state = "/run/world"

const engineSettings = `[containers]
default_ulimits = ["nofile=4096:4096", "nproc=4096:4096"]
log_driver = "k8s-file"
[network]
network_config_dir = "/run/world/networks"
[engine]
runtime = "runc"
cgroup_manager = "cgroupfs"
events_logger = "file"
lock_type = "file"
`

// dockerShim stands for the `docker` that Podman ships, with the `compose` of its later releases.
const dockerShim = `#!/bin/sh
[ "$1" != compose ] || { shift && exec docker-compose "$@"; }
exec podman "$@"
`

func newWorld(t *testing.T) world {
	t.Helper()
	w := world{env: []string{
		"PATH=" + state + "/bin:" + os.Getenv("PATH"), "HOME=" + state + "/home", "TMPDIR=" + state + "/tmp",
		"CONTAINERS_CONF=" + state + "/containers.conf", "CONTAINERS_STORAGE_CONF=" + state + "/storage.conf", "DOCKER_HOST=unix://" + state + "/socket",
	}}
	w.must(t, "/", `mount -t tmpfs tmpfs /run && mount -t tmpfs tmpfs /var/lib && mount -t tmpfs tmpfs /dev/shm
		mkdir -p $HOME $TMPDIR `+state+`/bin && ln -s "$1" `+state+`/bin/bulkhead
		ip link set lo up && ip address add `+publicAddress+`/32 dev lo && ip address add `+privateAddress+`/32 dev lo
		echo nameserver `+publicAddress+` >/run/resolv.conf && mount --bind /run/resolv.conf /etc/resolv.conf
		echo 127.0.0.1 localhost >/run/hosts && mount --bind /run/hosts /etc/hosts`, os.Getenv(programVariable))
	write(t, state+"/containers.conf", engineSettings)
	write(t, state+"/storage.conf", fmt.Sprintf("[storage]\ndriver = \"overlay\"\ngraphroot = \"%[1]s/images\"\nrunroot = \"%[1]s/running\"\n", state))
	write(t, state+"/bin/docker", dockerShim)
	w.mock = startMock(t)
	w.importImages(t)
	service := w.command(t, "/", "exec podman system service --time 0 $DOCKER_HOST")
	must(t, service.Start())
	t.Cleanup(func() { _ = service.Wait() }) // the test's end kills it
	w.must(t, "/", "until [ -S "+state+"/socket ]; do sleep 0.1; done")
	return w
}

func (w world) command(t *testing.T, dir, script string, arguments ...string) *exec.Cmd {
	t.Helper()
	command := exec.CommandContext(t.Context(), "sh", append([]string{"-ec", script, "sh"}, arguments...)...)
	command.Dir, command.Env, command.WaitDelay = dir, w.env, 5*time.Second
	return command
}

// run returns a script's standard output and status, and logs the rest.
func (w world) run(t *testing.T, dir, script string, arguments ...string) (output string, status int) {
	t.Helper()
	var stderr bytes.Buffer
	command, start := w.command(t, dir, script, arguments...), time.Now()
	command.Stderr = &stderr
	stdout, err := command.Output()
	if err != nil && !errors.As(err, new(*exec.ExitError)) {
		t.Fatal(err)
	}
	t.Logf("$ %s (%.1fs)\n%s%s", script, time.Since(start).Seconds(), &stderr, stdout[:min(len(stdout), 6000)])
	return string(stdout), command.ProcessState.ExitCode()
}

func (w world) must(t *testing.T, dir, script string, arguments ...string) string {
	t.Helper()
	output, status := w.run(t, dir, script, arguments...)
	if status != 0 {
		t.Fatalf("exit %d", status)
	}
	return output
}

// importImages makes the agent's image, and a stand-in for Debian's in which the proxy's packages are already installed.
func (w world) importImages(t *testing.T) {
	t.Helper()
	modules := filepath.Join(os.Getenv("BULKHEAD_ORACLES"), "node_modules")
	squid, err := filepath.EvalSymlinks(testtool.Need(t, "squid"))
	must(t, err)
	w.importImage(t, "docker.io/library/debian:bookworm-slim", func(i image) {
		i.program("/usr/sbin/squid", squid)
		for _, helper := range []string{"security_file_certgen", "unlinkd"} {
			i.program("/usr/lib/squid/"+helper, filepath.Join(squid, "../../lib/squid", helper))
		}
		i.program("/usr/bin/openssl", testtool.Need(t, "openssl"))
		i.copy("/usr/share/squid/mime.conf", "/usr/share/squid/errors/templates/*", "/usr/share/squid/icons/*.png", "/usr/share/squid/icons/silk/*")
		i.text("/usr/bin/apt-get", "#!/bin/sh\n")
		i.text("/usr/bin/printenv", "#!/bin/sh\neval \"printf '%s\\n' \\\"\\$$1\\\"\"\n")
		i.text("/etc/ssl/certs/ca-certificates.crt", w.certificate)
	})
	w.importImage(t, "my-agent", func(i image) {
		i.file("/usr/bin/codex", i.one(modules+"/@openai/codex-linux-*/vendor/*/bin/codex"))
		i.program("/usr/bin/claude", i.one(modules+"/@anthropic-ai/claude-agent-sdk-linux-*64/claude"))
		i.program("/bin/bash", testtool.Need(t, "bash"))
		i.program("/usr/bin/curl", testtool.Need(t, "curl"))
	})
}

// An image is a root filesystem that is being written, from this machine's programs.
type image struct {
	t       *testing.T
	archive *tar.Writer
	has     map[string]bool
}

func (w world) importImage(t *testing.T, name string, fill func(image)) {
	t.Helper()
	file, err := os.Create(state + "/image.tar")
	must(t, err)
	i := image{t, tar.NewWriter(file), map[string]bool{}}
	i.file("/bin/busybox", testtool.Need(t, "busybox"))
	for applet := range strings.FieldsSeq("sh cat chmod env grep id ls mkdir nslookup rm sleep touch true") {
		must(t, i.archive.WriteHeader(&tar.Header{Name: "/bin/" + applet, Typeflag: tar.TypeSymlink, Linkname: "busybox"}))
	}
	must(t, i.archive.WriteHeader(&tar.Header{Name: "/tmp/", Typeflag: tar.TypeDir, Mode: 0o1777}))
	i.text("/etc/passwd", "root:x:0:0::/root:/bin/sh\nproxy:x:13:13::/bin:/bin/sh\n")
	fill(i)
	must(t, errors.Join(i.archive.Close(), file.Close()))
	w.must(t, state, `podman import --quiet --change ENV=PATH=/usr/sbin:/usr/bin:/bin image.tar "$1" && rm image.tar`, name)
}

func (i image) add(name string, size int64, content io.Reader) {
	if !i.has[name] {
		i.has[name] = true
		must(i.t, i.archive.WriteHeader(&tar.Header{Name: name, Mode: 0o755, Size: size}))
		_, err := io.Copy(i.archive, content)
		must(i.t, err)
	}
}

func (i image) text(name, text string) { i.add(name, int64(len(text)), strings.NewReader(text)) }

func (i image) file(name, source string) {
	file, err := os.Open(source)
	must(i.t, err)
	defer file.Close()
	info, err := file.Stat()
	must(i.t, err)
	i.add(name, info.Size(), file)
}

func (i image) glob(pattern string) []string {
	names, _ := filepath.Glob(pattern)
	if len(names) == 0 {
		i.t.Fatalf("there is no %s", pattern)
	}
	return names
}

func (i image) one(pattern string) string { return i.glob(pattern)[0] }

func (i image) copy(patterns ...string) {
	for _, pattern := range patterns {
		for _, name := range i.glob(pattern) {
			i.file(name, name)
		}
	}
}

// program adds a program with its libraries.
func (i image) program(name, source string) {
	i.file(name, source)
	libraries, err := exec.CommandContext(i.t.Context(), "ldd", source).Output()
	must(i.t, err)
	i.copy(regexp.MustCompile(`/\S+`).FindAllString(string(libraries), -1)...)
}
