package schema

import (
	"time"

	"golang.org/x/sys/windows"
)

// processorTime is what this process has used so far.
func processorTime() time.Duration {
	var created, exited, kernel, user windows.Filetime
	_ = windows.GetProcessTimes(windows.CurrentProcess(), &created, &exited, &kernel, &user) // without it the parent's patience ends an evaluation
	const tick = 100 * time.Nanosecond
	return tick * time.Duration(int64(kernel.HighDateTime+user.HighDateTime)<<32+int64(kernel.LowDateTime)+int64(user.LowDateTime))
}
