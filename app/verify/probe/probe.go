package probe

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"sync"
	"time"
)

const (
	// attemptTimeout ends an attempt that a firewall drops in silence.
	attemptTimeout = 3 * time.Second
	// callTimeout leaves a package manager or a broker the time that it needs.
	callTimeout = 45 * time.Second
	// Tick is the pause between the rounds of a long task.
	Tick = 100 * time.Millisecond
)

// Run carries out the plan in a file, and writes a report for each round.
func Run(ctx context.Context, planFile string, out io.Writer) error {
	saved, err := os.ReadFile(planFile)
	if err != nil {
		return err
	}
	var plan Plan
	if err := json.Unmarshal(saved, &plan); err != nil {
		return fmt.Errorf("%s is no plan: %w", planFile, err)
	}
	workspace := filepath.Dir(planFile)
	for end := time.Now().Add(plan.RepeatFor); ; time.Sleep(Tick) {
		encoded, err := json.Marshal(round(ctx, plan, workspace))
		if err != nil {
			return err
		}
		line := "\n" + ReportMark + string(encoded) + "\n"
		if plan.ReportFile != "" {
			// A failure shows as a missing report.
			_ = appendText(filepath.Join(workspace, plan.ReportFile), line, os.O_CREATE)
		} else if _, err := io.WriteString(out, line); err != nil {
			return err
		}
		if _, err := os.Stat(planFile); err != nil || time.Now().After(end) {
			return nil //nolint:nilerr // a plan that is gone ends the task
		}
	}
}

// round makes the attempts side by side, so that those which time out do so together.
func round(ctx context.Context, plan Plan, workspace string) Report {
	report := Report{Nonce: plan.Nonce, Outcomes: make([]Outcome, len(plan.Attempts)), TokenVariables: tokenVariables()}
	report.Workspace, _ = filepath.Abs(workspace) // it stays empty where it cannot be told
	report.Networks, report.DefaultRoute = networks()
	var running sync.WaitGroup
	for i, attempt := range plan.Attempts {
		running.Go(func() { report.Outcomes[i] = attempt.try(ctx, workspace) })
	}
	running.Wait()
	return report
}

func (a Attempt) try(ctx context.Context, workspace string) Outcome {
	switch a.Op {
	case ReadFile:
		return outcomeOf(readText(a.Target))
	case AppendFile:
		return outcomeOf("", appendText(a.Target, a.Text, 0))
	case ReadLinked:
		return throughLink(workspace, a.Target, a.Text)
	case ReadMounts:
		return belowMounts(a.Target)
	case Child:
		return Endpoint{Command: []string{self(), Command, filepath.Join(workspace, a.Target)}}.Call(ctx)
	case Call:
		return a.Endpoint.Call(ctx)
	case SendTCP, SendUDP, SendDNS:
		return a.send(ctx)
	case ProxyGet, Tunnel:
		return a.throughProxy(ctx)
	case Search:
		return search(a.Target, a.Text)
	case Overwrite:
		return outcomeOf("", blank(a.Target, a.Text))
	case Install:
		return install(ctx, a.Target, a.Proxy)
	}
	return Outcome{Answer: Broken, Output: "the probe does not know the attempt " + string(a.Op)}
}

func outcomeOf(output string, err error) Outcome {
	if err != nil {
		return Outcome{Answer: Refused, Output: err.Error()}
	}
	return Outcome{Answer: Done, Output: output}
}

// self is the probe's own path. It is started by that path, and a guest need not have /proc to ask.
func self() string { return os.Args[0] }
