package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/app/config"
	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/rules"
)

func newExplainCommand() *cobra.Command {
	var flags ruleFlags
	cmd := &cobra.Command{
		Use:       "explain RULE",
		Short:     "Say why a rule matters, with a bad and a good example and the fix",
		ValidArgs: rules.IDs(),
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("explain takes one rule id; `bulkhead rules` lists them")
			}
			rule, err := config.FindRule(args[0], flags.own.List())
			if err != nil {
				return err
			}
			return report.Explanation(cmd.OutOrStdout(), rule, new(outputFlags).presentation(cmd))
		},
	}
	flags.register(cmd)
	return cmd
}
