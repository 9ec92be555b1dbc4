//go:build unix

package verify

import (
	"os/exec"
	"syscall"
)

// ownProcessGroup lets a time-out or an interrupt reach all that a launcher started, and nothing else.
func ownProcessGroup(command *exec.Cmd) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	command.Cancel = func() error { return syscall.Kill(-command.Process.Pid, syscall.SIGTERM) }
}

func killProcessGroup(command *exec.Cmd) {
	if command.Process != nil {
		_ = syscall.Kill(-command.Process.Pid, syscall.SIGKILL) // the usual error is that none is left
	}
}
