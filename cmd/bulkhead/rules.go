package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/rules"
)

func newRulesCommand() *cobra.Command {
	var format string
	var flags ruleFlags
	cmd := &cobra.Command{
		Use:   "rules",
		Short: "List the rules",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			catalogue := rules.With(flags.own.List())
			switch format {
			case "table":
				return report.RuleList(cmd.OutOrStdout(), catalogue, new(outputFlags).presentation(cmd))
			case "json":
				return report.RuleListJSON(cmd.OutOrStdout(), catalogue)
			case "markdown":
				return report.RuleReference(cmd.OutOrStdout(), catalogue)
			}
			return fmt.Errorf("--format: unknown format %q; use table, json or markdown", format)
		},
	}
	cmd.Flags().StringVar(&format, "format", "table", "output `format`: table, json, markdown")
	complete(cmd, "format", []string{"table", "json", "markdown"})
	flags.register(cmd)
	return cmd
}
