package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// TestAuditsConnectToNothingRunNothingAndWriteNothing watches the system calls
// of each command, on a target full of hooks, scripts and CUE.
func TestAuditsConnectToNothingRunNothingAndWriteNothing(t *testing.T) {
	strace := testtool.Need(t, "strace")
	program, err := exec.LookPath("bulkhead")
	must(t, err)
	dir := t.TempDir()
	for _, s := range loadScenarios(t) {
		for _, file := range s.files {
			writeFile(t, filepath.Join(dir, s.name(), file.Name), file.Data)
		}
	}
	listenAt(t, filepath.Join(dir, "docker.sock"))
	writeFile(t, filepath.Join(dir, "env.txt"), []byte("DOCKER_HOST=tcp://build.example.com:2375\n"))
	// The one program that may start is bulkhead itself, which evaluates CUE in a child.
	harmless := regexp.MustCompile(`^\d+ +(execve\("(` + regexp.QuoteMeta(program) + `|/proc/self/exe)"|openat2?\(.*(O_RDONLY|"/dev/null")|<\.\.\. |\?\?\?)`)
	for _, args := range []string{
		"scan",
		"launch -- docker run -v /var/run/docker.sock:/s --env-file env.txt registry.example.com/agent claude",
		"host --env env.txt --sockets . --home pilot/pilot --root .",
	} {
		log := filepath.Join(t.TempDir(), "calls")
		command := bulkheadCommand(t, dir)
		command.Path, command.Args = strace, slices.Concat([]string{
			strace, "--follow-forks", "--seccomp-bpf", "--quiet=all", "--signal=none", "--output", log,
			"--trace=socket,connect,sendto,execve,execveat,openat,openat2,mkdirat,unlinkat,renameat,renameat2,symlinkat,linkat,fchmodat,truncate",
			program,
		}, strings.Fields(args))
		if ran := finish(t, command); ran.status != exitFindings {
			t.Fatalf("%s: exit %d\n%s", args, ran.status, ran.stderr)
		}
		calls, err := os.ReadFile(log)
		must(t, err)
		for call := range strings.Lines(string(calls)) {
			if !harmless.MatchString(call) {
				t.Errorf("%s: %s", args, call)
			}
		}
	}
}
