package main

import (
	"errors"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/sensor"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/inspectors/logs"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// maxThreshold keeps the sensors' memory bounded: each run holds as many times as a threshold counts.
const maxThreshold = 1000

func newEventsCommand() *cobra.Command {
	var flags auditFlags
	options := sensor.Defaults()
	cmd := &cobra.Command{
		Use:     "events LOG...",
		Short:   "Audit proxy and agent event logs, plain or gzip; - is standard input",
		Example: "  bulkhead events --policy bulkhead.yaml /var/log/squid/access.log",
		RunE: func(cmd *cobra.Command, names []string) error {
			if err := checkEventArguments(names, options); err != nil {
				return err
			}
			options.Requests = len(flags.policies)+len(flags.within) > 0
			found, err := readLogs(cmd, names, options)
			if err != nil {
				return err
			}
			target := finding.Target{ID: filepath.Base(found.Examined[0].Path), Kind: finding.TargetEvents}
			return flags.conclude(cmd, target, found, func(result *finding.Result) { result.Runs = runsIn(found) })
		},
	}
	flags.register(cmd)
	cmd.Flags().IntVar(&options.Denials, "denials", options.Denials, "report a run with `N` denials within the window; 0 is never")
	cmd.Flags().IntVar(&options.Hosts, "hosts", options.Hosts, "report a run that tries `N` new hosts within the window; 0 is never")
	cmd.Flags().DurationVar(&options.Window, "window", options.Window, "the `DURATION` that --denials and --hosts count over")
	return cmd
}

func checkEventArguments(names []string, options sensor.Options) error {
	switch {
	case len(names) == 0:
		return errors.New("events needs a log, or - for standard input")
	case min(options.Denials, options.Hosts) < 0 || max(options.Denials, options.Hosts) > maxThreshold:
		return fmt.Errorf("--denials and --hosts take a number from 0 to %d", maxThreshold)
	case options.Window <= 0:
		return errors.New("--window takes a duration above zero, such as 10m")
	}
	return nil
}

// readLogs reads each log once, however often it is named, so that nothing is counted twice.
func readLogs(cmd *cobra.Command, names []string, options sensor.Options) (fact.Set, error) {
	reader, seen := logs.NewReader(options), map[string]bool{}
	for _, name := range names {
		whole, err := filepath.Abs(name)
		switch {
		case err != nil, seen[whole]:
		case name == "-":
			reader.Read(cmd.InOrStdin(), "<stdin>")
		default:
			err = reader.ReadFile(name, engine.Display(whole))
		}
		if err != nil {
			return fact.Set{}, err
		}
		seen[whole] = true
	}
	return engine.Analyze(engine.Observed(reader.State)), nil
}

func runsIn(found fact.Set) []finding.Run {
	var runs []finding.Run
	for _, subject := range found.Subjects {
		for recording := range fact.Of[fact.Recording](subject) {
			run := finding.Run{ID: subject.Name, Events: recording.Events, Observed: []string{}, NotObserved: []string{}}
			for _, class := range fact.AllEventClasses() {
				if slices.Contains(recording.Classes, class) {
					run.Observed = append(run.Observed, string(class))
				} else {
					run.NotObserved = append(run.NotObserved, string(class))
				}
			}
			runs = append(runs, run)
		}
	}
	return runs
}
