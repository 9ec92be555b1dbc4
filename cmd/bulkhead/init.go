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

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/export"
	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const policyFile = "bulkhead.yaml"

func newInitCommand() *cobra.Command {
	var from, output string
	cmd := &cobra.Command{
		Use:   "init",
		Short: "Write a first policy",
		Long: "Write a commented starter policy to " + policyFile + ". With --from, write the policy that\n" +
			"describes what is there now, at the root of that checkout. No file is ever overwritten.",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if from == "" {
				return create(cmd, cmp.Or(output, policyFile), export.Starter)
			}
			root, text, err := describePath(from)
			if err != nil {
				return err
			}
			return create(cmd, cmp.Or(output, engine.Display(filepath.Join(root, policyFile))), text)
		},
	}
	cmd.Flags().StringVar(&from, "from", "", "describe the agents and workloads at `PATH`")
	cmd.Flags().StringVar(&output, "output", "", "write to `FILE`, or - for standard output")
	return cmd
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
