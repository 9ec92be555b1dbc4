package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// version is also read by the Makefile, to name a release.
const version = "0.2.0"

var tool = finding.Tool{Name: "bulkhead", Version: version}

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the version",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			_, err := fmt.Fprintln(cmd.OutOrStdout(), "bulkhead", version)
			return err
		},
	}
}
