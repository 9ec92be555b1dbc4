package main

import (
	"errors"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/inspectors/image/source"
)

func newImageCommand() *cobra.Command {
	var flags auditFlags
	var request source.Request
	cmd := &cobra.Command{
		Use:   "image REF|TAR|DIR",
		Short: "Audit a container image, layer by layer",
		Example: "  bulkhead image agent.tar\n" +
			"  bulkhead image registry.example.com/agent:1 --platform linux/arm64\n" +
			"  bulkhead image docker-daemon:agent:1\n" +
			"  podman save agent:1 | bulkhead image -",
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 1 {
				return errors.New("image needs one archive, OCI layout, registry reference, docker-daemon:NAME or podman:NAME")
			}
			request.Target, request.Stdin, request.Progress = args[0], cmd.InOrStdin(), cmd.ErrOrStderr()
			target, found, err := engine.ReadImage(cmd.Context(), request)
			if err != nil {
				return err
			}
			return flags.conclude(cmd, target, found, nil)
		},
	}
	flags.register(cmd)
	flags.registerInventory(cmd)
	cmd.Flags().StringVar(&request.Platform, "platform", "", "choose `OS/ARCH[/VARIANT]` from an index (default linux on this architecture)")
	cmd.Flags().StringVar(&request.Tag, "tag", "", "choose the image tagged `NAME` from an archive or layout that holds several")
	return cmd
}
