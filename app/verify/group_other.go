//go:build !unix

package verify

import "os/exec"

// Without process groups, cancelling a command kills the launcher alone. A probe ends when its plan is removed.

func ownProcessGroup(*exec.Cmd)  {}
func killProcessGroup(*exec.Cmd) {}
