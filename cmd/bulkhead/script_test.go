package main

import (
	"errors"
	"os"
	"os/exec"
	"runtime"
	"strconv"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/bulkhead-lint/bulkhead/internal/secret/secrettest"
	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// gitIdentity lets a test commit without reading any git configuration of this machine.
var gitIdentity = []string{
	"GIT_CONFIG_NOSYSTEM=1", "GIT_AUTHOR_NAME=test", "GIT_AUTHOR_EMAIL=test@example.com",
	"GIT_COMMITTER_NAME=test", "GIT_COMMITTER_EMAIL=test@example.com",
}

func TestScripts(t *testing.T) {
	if runtime.GOOS != "windows" {
		testtool.Need(t, "git")
	}
	testscript.Run(t, testscript.Params{
		Dir: "../../fixtures/scripts", RequireExplicitExec: true,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, gitIdentity...)
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"status": statusCommand, "plant": plantCommand},
	})
}

// statusCommand is `status N PROGRAM ARGS...`, since exec tells only success from failure.
func statusCommand(script *testscript.TestScript, _ bool, args []string) {
	status := 0
	err := script.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status, err = exit.ExitCode(), nil
	}
	if script.Check(err); strconv.Itoa(status) != args[0] {
		script.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// plantCommand is `plant FILE...`, which turns {{secret:KIND}} into made-up tokens.
func plantCommand(script *testscript.TestScript, _ bool, files []string) {
	for _, file := range files {
		planted, _ := secrettest.Plant(script.ReadFile(file))
		script.Check(os.WriteFile(script.MkAbs(file), []byte(planted), 0o644))
	}
}
