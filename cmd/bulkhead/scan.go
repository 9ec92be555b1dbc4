package main

import (
	"errors"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/fix"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func newScanCommand() *cobra.Command {
	var flags treeFlags
	var staged, each bool
	cmd := &cobra.Command{
		Use:   "scan [PATH...]",
		Short: "Audit policies, agent settings, container definitions, scripts, workflows and links",
		Long: "Audit policies, agent settings, container definitions, scripts, workflows and links.\n\n" +
			"A named file is read with its neighbours, and what it affects is reported. The path -\n" +
			"reads one document from standard input, such as rendered manifests or `docker inspect`.",
		Args: cobra.ArbitraryArgs,
		RunE: func(cmd *cobra.Command, paths []string) error {
			scan, err := flags.scan()
			if err != nil {
				return err
			}
			if each {
				return flags.scanEach(cmd, scan, paths)
			}
			var result finding.Result
			if staged {
				result, err = auditStaged(scan, paths)
			} else {
				result, err = auditPaths(cmd, scan, paths)
			}
			if err != nil {
				return withCommandHint(cmd, paths, err)
			}
			return flags.finishTree(cmd, result)
		},
	}
	flags.register(cmd)
	flags.registerInventory(cmd)
	cmd.Flags().BoolVar(&staged, "staged", false, "read what is being committed, and fail only on findings that the commit adds")
	cmd.Flags().BoolVar(&each, "each", false, "scan each directory as a target of its own, into one merged report")
	cmd.Flags().BoolVar(&flags.coverage, "coverage", false, "show what enforces each tool path of each agent and guest")
	return cmd
}

// withCommandHint helps when the missing path of a bare `bulkhead` is a mistyped command.
func withCommandHint(cmd *cobra.Command, paths []string, err error) error {
	if cmd.HasParent() || len(paths) == 0 || !errors.Is(err, engine.ErrNoTarget) {
		return err
	}
	cmd.SuggestionsMinimumDistance = 2
	if near := cmd.SuggestionsFor(paths[0]); len(near) > 0 {
		return errors.New(paths[0] + " is neither a command nor a path; did you mean `" + near[0] + "`?")
	}
	return err
}

// readPaths reads each workspace that the paths lie in, and standard input for "-".
func readPaths(cmd *cobra.Command, scan engine.Scan, paths []string) ([]*engine.Reading, error) {
	var readings []*engine.Reading
	if slices.Contains(paths, "-") {
		reading, err := scan.ReadStream(cmd.InOrStdin())
		if paths = slices.DeleteFunc(slices.Clone(paths), func(path string) bool { return path == "-" }); err != nil || len(paths) == 0 {
			return []*engine.Reading{reading}, err
		}
		readings = append(readings, reading)
	}
	workspaces, err := engine.Workspaces(paths)
	scan.Shared = len(workspaces) > 1
	for _, workspace := range workspaces {
		reading, err := scan.Read(aroundStack(workspace, scan.Supplies))
		if err != nil {
			return nil, err
		}
		readings = append(readings, reading)
	}
	return readings, err
}

func auditPaths(cmd *cobra.Command, scan engine.Scan, paths []string) (finding.Result, error) {
	readings, err := readPaths(cmd, scan, paths)
	if err != nil {
		return finding.Result{}, err
	}
	result := fix.Judge(readings[0])
	for _, reading := range readings[1:] {
		other := fix.Judge(reading)
		result.Append(other)
		result.Target = finding.Target{ID: result.Target.ID + "+" + other.Target.ID, Kind: finding.TargetTree}
	}
	slices.SortStableFunc(result.Findings, finding.Compare)
	result.Inventory = result.Inventory.Joined()
	return result, nil
}
