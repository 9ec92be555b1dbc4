package main

import (
	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/app/verify/probe"
)

// newProbeCommand is what verify runs in the guest.
func newProbeCommand() *cobra.Command {
	return &cobra.Command{
		Use:    probe.Command + " PLAN",
		Hidden: true,
		Args:   cobra.ExactArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			return probe.Run(cmd.Context(), args[0], cmd.OutOrStdout())
		},
	}
}
