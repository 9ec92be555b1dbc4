package main

import (
	"errors"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

func newLaunchCommand() *cobra.Command {
	var flags auditFlags
	cmd := &cobra.Command{
		Use:     "launch -- COMMAND...",
		Short:   "Audit a docker, podman, nerdctl, bwrap or agent command line without running it",
		Example: "  bulkhead launch -- docker run --rm -v \"$PWD\":/workspace agent claude",
		RunE: func(cmd *cobra.Command, command []string) error {
			if len(command) == 0 {
				return errors.New("launch needs a command after --")
			}
			found, err := engine.ReadLaunch(command)
			if err != nil {
				return err
			}
			return flags.conclude(cmd, finding.Target{ID: filepath.Base(secret.Redact(command[0])), Kind: finding.TargetLaunch}, found, nil)
		},
	}
	flags.register(cmd)
	flags.registerInventory(cmd)
	cmd.Flags().SetInterspersed(false)
	return cmd
}
