package main

import (
	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func newFactsCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "facts [PATH...]",
		Short: "Print what was read, as JSON, without judging it",
		RunE: func(cmd *cobra.Command, paths []string) error {
			readings, err := readPaths(cmd, engine.Scan{}, paths)
			if err != nil {
				return err
			}
			var all fact.Set
			for _, reading := range readings {
				all.Merge(reading.Set)
			}
			return report.Facts(cmd.OutOrStdout(), all)
		},
	}
}
