package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog/sensor"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/export"
	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/rules/wording"
)

const policyFile = "bulkhead.yaml"

func newInitCommand() *cobra.Command {
	var from, output string
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a first policy",
		Long: "Write a commented starter policy to " + policyFile + ". With --from, write the policy that\n" +
			"describes what is there now, at the root of that checkout; for a log, the grants that\n" +
			"its runs used. No file is ever overwritten.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if from == "" {
				return create(cmd, cmp.Or(output, policyFile), export.Starter)
			}
			if recorded, isLog := recordingAt(cmd, from); isLog {
				return draft(cmd, from, recorded, cmp.Or(output, policyFile))
			}
			root, text, err := describePath(from)
			if err != nil {
				return err
			}
			return create(cmd, cmp.Or(output, engine.Display(filepath.Join(root, policyFile))), text)
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "describe the agents and workloads at `PATH`, or the requests in that log")
	cmd.Flags().StringVar(&output, "output", "", "write to `FILE`, or - for standard output")
	return cmd
}

// recordingAt reads a file as an event log, and reports whether it is one.
func recordingAt(cmd *cobra.Command, given string) (fact.Set, bool) {
	found, err := readLogs(cmd, []string{given}, sensor.Options{Requests: true})
	return found, err == nil && (given == "-" || len(runsIn(found)) > 0)
}

// draft writes the grants that the runs of a log used.
func draft(cmd *cobra.Command, given string, recorded fact.Set, output string) error {
	for _, subject := range recorded.Subjects {
		for problem := range fact.Of[fact.Problem](subject) {
			fmt.Fprintln(cmd.ErrOrStderr(), report.Plain(fmt.Sprintf("%s: %s", problem.At, wording.Flaw(problem.Reason))))
		}
	}
	text, notes, err := export.Draft(recorded.Subjects)
	if err != nil {
		return fmt.Errorf("%s: %w", given, err)
	}
	for _, note := range notes {
		fmt.Fprintln(cmd.ErrOrStderr(), report.Plain(note))
	}
	return create(cmd, output, text)
}

// describePath returns the policies that describe a path, and the root at which their paths start.
func describePath(given string) (root, text string, err error) {
	workspaces, err := engine.Workspaces([]string{given})
	if err != nil {
		return "", "", err
	}
	found, err := engine.Scan{}.Read(workspaces[0])
	if err != nil {
		return "", "", err
	}
	subjects := slices.DeleteFunc(found.Subjects, func(subject *fact.Subject) bool {
		return subject.Kind != fact.KindPolicy && !workspaces[0].CoversShown(subject.At.Path)
	})
	if text, err = export.Describe(subjects); err != nil {
		return "", "", fmt.Errorf("%s: %w", given, err)
	}
	return workspaces[0].Root, text, nil
}

// create writes a file that does not exist yet, not even as a link.
func create(cmd *cobra.Command, name, text string) error {
	if name == "-" {
		_, err := io.WriteString(cmd.OutOrStdout(), text)
		return err
	}
	file, err := os.OpenFile(name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o644)
	if errors.Is(err, fs.ErrExist) {
		return fmt.Errorf("%s already exists; choose another file with --output", name)
	}
	if err != nil {
		return err
	}
	_, err = file.WriteString(text)
	if err = errors.Join(err, file.Close()); err != nil {
		return errors.Join(err, os.Remove(name))
	}
	fmt.Fprintf(cmd.ErrOrStderr(), "Wrote %s. Edit it, then run `bulkhead scan`.\n", report.Plain(name))
	return nil
}
