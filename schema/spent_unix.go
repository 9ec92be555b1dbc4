//go:build unix

package schema

import (
	"syscall"
	"time"
)

// processorTime is what this process has used so far.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // without it the parent's patience ends an evaluation
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
