package main

import (
	"errors"
	"fmt"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/app/engine/host"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func newHostCommand() *cobra.Command {
	var flags auditFlags
	var sources host.Sources
	cmd := &cobra.Command{
		Use:   "host",
		Short: "Audit what an agent started here would inherit, or what a running guest has",
		Long: "With no source named, host audits this user's environment, mounts, sockets, process and\n" +
			"home. Naming any source limits the audit to the sources named. Nothing is changed.",
		Example: "  bulkhead host --policy bulkhead.yaml && start-agent\n  bulkhead host --pid 4242\n  bulkhead host --root /mnt/runner",
		Args:    cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if err := checkHostFlags(cmd, sources); err != nil {
				return err
			}
			sources.Stdin, sources.Progress = cmd.InOrStdin(), cmd.ErrOrStderr()
			policies, err := flags.policyFacts()
			if err != nil {
				return err
			}
			found, err := host.Read(sources, policies.Subjects)
			if err != nil {
				return err
			}
			found.Merge(policies)
			return flags.judge(cmd, finding.Target{ID: "host", Kind: finding.TargetHost}, found, nil)
		},
	}
	flags.register(cmd)
	flags.registerInventory(cmd)
	own := cmd.Flags()
	own.StringVar(&sources.Env, "env", "", "read variables from `FILE`: env, env -0, export -p or dotenv (- for standard input)")
	own.StringVar(&sources.Mounts, "mounts", "", "read mounts from `FILE`: mountinfo, /proc/mounts or mount output (- for standard input)")
	own.StringArrayVar(&sources.Sockets, "sockets", nil, "look for sockets in `DIR`")
	own.IntVar(&sources.PID, "pid", 0, "audit the confinement, environment, mounts and sockets of process `N`")
	own.StringArrayVar(&sources.Homes, "home", nil, "read agent settings, logins and transcripts in the home `DIR`")
	own.StringVar(&sources.Root, "root", "", "find agent homes in a disk or extracted guest at `DIR`")
	own.StringVar(&sources.Launcher, "launcher", "", "report only what the script or container definition in `FILE` hands to the guest")
	own.BoolVar(&sources.Connect, "connect", false, "connect to each Unix socket that is found, sending nothing")
	return cmd
}

// checkHostFlags refuses an empty value, as from an unset shell variable, which would otherwise turn the audit on this machine.
func checkHostFlags(cmd *cobra.Command, sources host.Sources) error {
	for _, flag := range []struct {
		name   string
		values []string
	}{
		{"env", []string{sources.Env}}, {"mounts", []string{sources.Mounts}}, {"sockets", sources.Sockets},
		{"home", sources.Homes}, {"root", []string{sources.Root}}, {"launcher", []string{sources.Launcher}},
	} {
		if cmd.Flags().Changed(flag.name) && slices.Contains(flag.values, "") {
			return fmt.Errorf("--%s needs a path", flag.name)
		}
	}
	switch {
	case cmd.Flags().Changed("pid") && sources.PID <= 0:
		return errors.New("--pid needs the id of a running process")
	case sources.Env == "-" && sources.Mounts == "-":
		return errors.New("only one of --env and --mounts can read standard input")
	case sources.Connect && sources.AreNamed() && len(sources.Sockets) == 0 && sources.PID == 0:
		return errors.New("--connect needs --sockets or --pid when sources are named")
	}
	return nil
}
