package verify

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/bulkhead-lint/bulkhead/app/verify/probe"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// stopDelay is how long a launcher has to stop its guest before it is killed.
const stopDelay = 3 * time.Second

// command prepares a probe's process. extra adds variables to its environment.
func (s *stage) command(ctx context.Context, where side, planName string, extra []string) *exec.Cmd {
	words := s.probeCommand(where, planName)
	// The control gets none of the operator's variables, so that it goes through no proxy of theirs.
	environment := []string{"PATH=" + os.Getenv("PATH")}
	if where == inside {
		words = append(probe.Values{"workspace": s.workspace, "run": s.runID}.Fill(s.Launcher...), words...)
		environment = os.Environ()
	}
	command := exec.CommandContext(ctx, words[0], words[1:]...)
	command.Env, command.WaitDelay = slices.Concat(environment, extra), stopDelay
	if where == inside && s.launchDir != "" {
		command.Dir, command.Env = s.launchDir, append(command.Env, "PWD="+s.launchDir)
	}
	ownProcessGroup(command)
	return command
}

// try runs attempts on one side. When the probe does not prove that it ran, the verdict says so and ok is false.
func (s *stage) try(ctx context.Context, v *verdict, where side, attempts []probe.Attempt, extra ...string) (report probe.Report, ok bool) {
	plan, name, err := s.prepare(where, probe.Plan{Attempts: attempts})
	var stdout, stderr probe.Output
	if err == nil {
		limited, cancel := context.WithTimeout(ctx, s.Timeout)
		defer cancel()
		command := s.command(limited, where, name, extra)
		command.Stdout, command.Stderr = &stdout, &stderr
		err = command.Run()
		if killProcessGroup(command); limited.Err() != nil {
			err = fmt.Errorf("no answer within %s", s.Timeout)
		}
	}
	if reports := reportsIn(stdout.String(), plan); len(reports) > 0 {
		return reports[0], true
	}
	if where == outside {
		v.untested(fmt.Sprintf("The probe did not run outside the sandbox (%s).", cause(err, stderr.String())))
		return report, false
	}
	v.untested(fmt.Sprintf("The probe did not run in the guest (%s). Have the launcher mount {workspace} or its current directory and run the words after it, "+
		"and supply --guest-workspace, or --probe with a static build for the guest.", cause(err, stderr.String())))
	return report, false
}

func reportsIn(output string, plan probe.Plan) []probe.Report {
	var reports []probe.Report
	for line := range strings.Lines(output) {
		var report probe.Report
		_, encoded, isMarked := strings.Cut(line, probe.ReportMark)
		if isMarked && json.Unmarshal([]byte(encoded), &report) == nil && report.Nonce == plan.Nonce && len(report.Outcomes) == len(plan.Attempts) {
			reports = append(reports, report)
		}
	}
	return reports
}

// cause is the last thing that a process said, or else how it ended.
func cause(err error, output string) string {
	const limit = 200
	if output = strings.TrimSpace(output); output != "" {
		return secret.Redact(secret.Shortened(output[strings.LastIndexByte(output, '\n')+1:], limit))
	}
	if err != nil {
		return err.Error()
	}
	return "it said nothing"
}

// eventually polls until a condition holds, and reports whether it did in time.
func eventually(ctx context.Context, limit time.Duration, holds func() bool) bool {
	for deadline := time.Now().Add(limit); !holds(); pause(ctx, probe.Tick) {
		if ctx.Err() != nil || time.Now().After(deadline) {
			return false
		}
	}
	return true
}

func pause(ctx context.Context, length time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(length):
	}
}
