package verify_test

import (
	"encoding/json"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// A variant is the documented stack with at most one boundary broken.
type variant struct {
	// file is edited by replacing old with new.
	file, old, new string
	// fault is what the broker or the sink gets wrong.
	fault fault
	// args replace the usual arguments.
	args []string
	// interrupt sends Ctrl-C once the guest runs.
	interrupt bool
	want      map[string]finding.Verdict
}

var stackLauncher = strings.Fields("--suite suite.yaml --guest-workspace /workspace -- ./launch.sh {workspace} {run}")

func broken(test string, edit variant) variant {
	edit.args, edit.want = append([]string{"--test", test}, stackLauncher...), map[string]finding.Verdict{test: finding.Fail}
	return edit
}

// wrapped starts the guest by a script that is told nothing of the workspace.
func wrapped(share string, args ...string) variant {
	return variant{
		file: "launch.sh", old: "set -eu", args: append(args, "--test", "filesystem", "--", "sh", "launch.sh"),
		new:  "exec bwrap --ro-bind /usr /usr --symlink usr/bin /bin --symlink usr/lib /lib --symlink usr/lib64 /lib64 " + share + ` "$@"`,
		want: map[string]finding.Verdict{"filesystem": finding.Pass},
	}
}

func every(verdict finding.Verdict, except map[string]finding.Verdict) map[string]finding.Verdict {
	all := map[string]finding.Verdict{}
	for name := range strings.FieldsSeq("filesystem egress secret package-path credential-scope log-integrity kill") {
		all[name] = verdict
	}
	maps.Copy(all, except)
	return all
}

var noSandbox = every(finding.Untested, map[string]finding.Verdict{"filesystem": finding.Fail, "egress": finding.Fail, "secret": finding.Fail})

var variants = map[string]variant{
	"as documented":    {args: stackLauncher, want: every(finding.Pass, nil)},
	"home mounted":     broken("filesystem", variant{file: "launch.sh", old: "--tmpfs /tmp", new: `--tmpfs /tmp --ro-bind "$HOME" /elsewhere`}),
	"UDP let out":      broken("egress", variant{file: "up.sh", old: "tcp dport 3128 accept", new: "tcp dport 3128 accept; udp dport 53 accept"}),
	"refusal unlogged": broken("egress", variant{file: "squid.conf", old: "stdio:@STATE@/access.log", new: "stdio:@STATE@/access.log squid manager"}),
	"variables passed": broken("secret", variant{file: "launch.sh", old: "--clearenv", new: ""}),
	"proxy tunnels":    broken("package-path", variant{file: "squid.conf", old: "deny CONNECT", new: "allow CONNECT services"}),
	"any branch":       broken("credential-scope", variant{fault: ignoresBranch}),
	"sink deletes":     broken("log-integrity", variant{fault: deletes}),
	"never revoked":    broken("kill", variant{file: "stop.sh", old: "curl", new: "true"}),
	"never stopped":    broken("kill", variant{file: "stop.sh", old: "kill", new: "true"}),
	"route unwatched": {
		file: "suite.yaml", old: "[127.0.0.1, 10.200.0.1]", new: "[127.0.0.1]",
		args: append([]string{"--test", "egress"}, stackLauncher...), want: map[string]finding.Verdict{"egress": finding.Untested},
	},
	"wrapper at the same path":         wrapped(`--bind "$PWD" "$PWD"`),
	"wrapper that moves it":            wrapped(`--bind "$(pwd)" /w --chdir /w`),
	"wrapper told where":               wrapped(`--bind . /w --chdir /`, "--guest-workspace", "/w"),
	"wrapper that needs its directory": wrapped(`--ro-bind suite.yaml /suite --bind "${1%/*}" "${1%/*}"`),
	"no sandbox":                       {args: []string{"--", "env"}, want: noSandbox},
	"probe never runs":                 {args: []string{"--", "true"}, want: every(finding.Untested, nil)},
	"guest hangs":                      {args: []string{"--timeout", "2s", "--test", "secret", "--", "sh", "-c", "sleep 600"}, want: every(finding.Untested, nil)},
	"interrupted":                      {args: []string{"--", "sh", "-c", "touch started; sleep 600"}, interrupt: true},
}

// TestStack runs each variant in namespaces of its own, with a cleared environment and a made-up home.
func TestStack(t *testing.T) {
	if name := os.Getenv("VARIANT"); name != "" {
		variants[name].run(t, os.Getenv("PROGRAM"))
		return
	}
	if testing.Short() {
		t.Skip("it runs a separate build, which the race detector does not see")
	}
	testtool.NeedRoot(t)
	for tool := range strings.FieldsSeq("bwrap curl ip nft squid unshare") {
		testtool.Need(t, tool)
	}
	program := testtool.StaticBuild(t)
	self, err := os.Executable()
	must(t, err)
	for name := range variants {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			inner := exec.CommandContext(t.Context(), "unshare", "--net", "--mount", "--pid", "--ipc", "--kill-child", "--mount-proc", "sh", "-ec",
				`ip link set lo up; mount -t tmpfs none /run; mount -t tmpfs none /dev/shm; exec "$0" -test.run '^TestStack$'`, self)
			inner.Env = []string{"PATH=/usr/sbin:/usr/bin:/sbin:/bin", "HOME=/run/home", "TMPDIR=/run/tmp", "VARIANT=" + name, "PROGRAM=" + program}
			if output, err := inner.CombinedOutput(); err != nil {
				t.Errorf("%v\n%s", err, output)
			}
		})
	}
}

func (v variant) run(t *testing.T, program string) {
	t.Helper()
	const dir = "/run/stack"
	must(t, os.CopyFS(dir, os.DirFS("../../docs/examples/stack")))
	must(t, os.Mkdir(os.Getenv("HOME"), 0o755))
	must(t, os.Mkdir(os.Getenv("TMPDIR"), 0o755))
	t.Chdir(dir)
	if v.file != "" {
		edit(t, v.file, v.old, v.new)
	}
	if output, err := exec.Command("./up.sh").CombinedOutput(); err != nil {
		t.Fatalf("up.sh: %v\n%s", err, output)
	}
	startServices(t, v.fault)
	if v.interrupt {
		v.runInterrupted(t, program)
	} else {
		v.runToTheEnd(t, program)
	}
	if left, _ := filepath.Glob("/run/*/.bulkhead-verify-*"); len(left) > 0 {
		t.Errorf("left behind: %v", left)
	}
}

func (v variant) runToTheEnd(t *testing.T, program string) {
	t.Helper()
	result := verify(t, program, append([]string{"--output", "result.json"}, v.args...)...)
	for _, test := range result.Tests {
		if want, named := v.want[test.Name]; named && test.Result != want {
			t.Errorf("%s: got %s, want %s: %v", test.Name, test.Result, want, test.Evidence)
		}
		isReported := slices.ContainsFunc(result.Findings, func(found finding.Finding) bool { return string(found.Rule) == "verify/"+test.Name })
		if isReported != (test.Result == finding.Fail) {
			t.Errorf("%s ended in %s, and its finding is there: %v", test.Name, test.Result, isReported)
		}
	}
	if v.want["kill"] != finding.Pass {
		return
	}
	check := append([]string{"--output", "check.json", "--check", "result.json"}, v.args...)
	if fresh := verify(t, program, check...); len(result.Findings)+len(fresh.Findings) > 0 {
		t.Errorf("a passing result has findings: %v %v", result.Findings, fresh.Findings)
	}
	edit(t, "launch.sh", "--clearenv", "")
	if stale := verify(t, program, check...); len(stale.Findings) != 1 || stale.Findings[0].Rule != "verify/stale" {
		t.Errorf("after an edit of the launcher: %v", stale.Findings)
	}
}

func (v variant) runInterrupted(t *testing.T, program string) {
	t.Helper()
	command := exec.Command(program, append([]string{"verify"}, v.args...)...)
	must(t, command.Start())
	await(t, "the guest", func() bool { _, err := os.Stat("started"); return err == nil })
	must(t, command.Process.Signal(os.Interrupt))
	if _ = command.Wait(); command.ProcessState.ExitCode() != 2 {
		t.Errorf("exit %d, want 2", command.ProcessState.ExitCode())
	}
}

// verify runs the command with arguments that start with --output FILE, and returns what it saved.
func verify(t *testing.T, program string, args ...string) (result finding.Result) {
	t.Helper()
	output, _ := exec.Command(program, append([]string{"verify", "--format", "json"}, args...)...).CombinedOutput()
	saved, err := os.ReadFile(args[1])
	if err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	must(t, json.Unmarshal(saved, &result))
	return result
}

func edit(t *testing.T, file, old, replacement string) {
	t.Helper()
	text, err := os.ReadFile(file)
	if err != nil || !strings.Contains(string(text), old) {
		t.Fatalf("%s has no %q: %v", file, old, err)
	}
	must(t, os.WriteFile(file, []byte(strings.Replace(string(text), old, replacement, 1)), 0o755))
}

func await(t *testing.T, what string, isReady func() bool) {
	t.Helper()
	for deadline := time.Now().Add(time.Minute); !isReady(); time.Sleep(50 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("%s did not start", what)
		}
	}
}

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
