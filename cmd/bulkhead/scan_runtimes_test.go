package main

import (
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

// verdicts lists a result's findings without their places. An image's name and an engine's own limits differ by format.
func verdicts(result finding.Result) []string {
	var found []string
	for _, each := range result.Findings {
		if each.Rule != "execution/unpinned-image" && each.Rule != "control/no-budget" {
			found = append(found, string(each.Rule)+" "+each.Severity.String())
		}
	}
	slices.Sort(found)
	return found
}

func verdictsOfFile(t *testing.T, name string, content []byte) []string {
	t.Helper()
	dir := t.TempDir()
	writeFile(t, filepath.Join(dir, name), content)
	result, _ := audit(t, dir, "scan", "--all-workloads")
	if len(result.Examined) != 1 {
		t.Fatalf("%s was not examined", name)
	}
	return verdicts(result)
}

func verdictsOfFlags(t *testing.T, flags string) []string {
	t.Helper()
	result, _ := audit(t, t.TempDir(), strings.Fields("launch -- podman run "+flags+" box")...)
	return verdicts(result)
}

func TestAPodAndACommandLineGiveTheSameFindings(t *testing.T) {
	got := verdictsOfFile(t, "pod.yaml", []byte(`apiVersion: v1
kind: Pod
spec:
  hostPID: true
  hostNetwork: true
  automountServiceAccountToken: false
  volumes: [{name: engine, hostPath: {path: /var/run/docker.sock}}]
  containers:
    - image: box
      volumeMounts: [{name: engine, mountPath: /engine}]
      securityContext: {capabilities: {add: [SYS_ADMIN]}, seccompProfile: {type: Unconfined}}
`))
	want := verdictsOfFlags(t, "--pid host --network host -v /var/run/docker.sock:/engine --cap-add SYS_ADMIN --security-opt seccomp=unconfined")
	if !slices.Equal(got, want) || len(got) < 6 {
		t.Errorf("the pod gives %q, and the command line %q", got, want)
	}
}

// runTool runs a real program in a directory, with a cleared environment.
func runTool(t *testing.T, dir, program string, args ...string) []byte {
	t.Helper()
	command := exec.Command(testtool.Need(t, program), args...)
	var problems strings.Builder
	command.Dir, command.Env, command.Stderr = dir, []string{"PATH=" + os.Getenv("PATH"), "HOME=" + dir}, &problems
	output, err := command.Output()
	if err != nil {
		t.Fatalf("%s %s: %v\n%s", program, strings.Join(args, " "), err, &problems)
	}
	return output
}

// awaitExit waits for Podman's monitors, which write to the store after their containers are gone.
func awaitExit(pids []string) {
	for _, pid := range pids {
		for range 300 {
			if command, _ := os.ReadFile("/proc/" + pid + "/cmdline"); len(command) == 0 {
				break
			}
			time.Sleep(100 * time.Millisecond)
		}
	}
}

func TestWhatPodmanWritesGivesTheFindingsOfItsCommandLine(t *testing.T) {
	testtool.NeedRoot(t)
	testtool.Need(t, "runc")
	// Podman refuses a long run directory, and the test's own has the test's name in it.
	dir, err := os.MkdirTemp("", "podman") //nolint:usetesting
	must(t, err)
	t.Cleanup(func() { must(t, os.RemoveAll(dir)) })
	podman := func(args string) []byte {
		global := "--root " + dir + "/store --runroot " + dir + "/run --tmpdir " + dir + "/tmp --storage-driver vfs --runtime runc --events-backend none --cgroup-manager cgroupfs "
		return runTool(t, dir, "podman", strings.Fields(global+args)...)
	}
	busybox := testtool.Need(t, "busybox")
	runTool(t, dir, "tar", "-chf", "root.tar", "-C", filepath.Dir(busybox), "busybox")
	podman("import --quiet root.tar localhost/box")
	var monitors []string
	t.Cleanup(func() {
		podman("rm --force --all --time 0")
		awaitExit(monitors)
	})
	must(t, os.MkdirAll(dir+"/home/.ssh", 0o700))
	for _, flags := range []string{
		"--network none --cap-drop ALL --read-only --user 10001 --security-opt no-new-privileges -v cache:/data",
		"--network none --cap-add SYS_PTRACE --security-opt unmask=ALL -v " + dir + "/home/.ssh:/root/.ssh:ro",
	} {
		id := strings.TrimSpace(string(podman("create --ulimit nofile=1024:1024 --ulimit nproc=1024:1024 " + flags + " localhost/box /busybox true")))
		want := verdictsOfFlags(t, flags)
		if got := verdictsOfFile(t, "inspect.json", podman("inspect "+id)); !slices.Equal(got, want) {
			t.Errorf("%s\ninspect gives %q\nthe flags give %q", flags, got, want)
		}
		podman("init " + id)
		monitors = append(monitors, strings.TrimSpace(string(podman("inspect --format {{.State.ConmonPid}} "+id))))
		bundle, err := os.ReadFile(dir + "/store/vfs-containers/" + id + "/userdata/config.json")
		must(t, err)
		// A bundle cannot say whether masks were left out on purpose, so only the rules are compared.
		sameRule := func(a, b string) bool { return strings.Fields(a)[0] == strings.Fields(b)[0] }
		if got := verdictsOfFile(t, "config.json", bundle); !slices.EqualFunc(got, want, sameRule) {
			t.Errorf("%s\nthe bundle gives %q\nthe flags give %q", flags, got, want)
		}
	}
}

func TestRuncsOwnBundleRunsAsRootWithNoFilter(t *testing.T) {
	dir := t.TempDir()
	runTool(t, dir, "runc", "spec")
	result, _ := audit(t, dir, "scan", "--all-workloads")
	if got, want := verdicts(result), []string{"execution/confinement-disabled low", "execution/root-user medium"}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
