package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/internal/engine"
)

func newDiffCommand() *cobra.Command {
	var flags treeFlags
	var base string
	var staged bool
	cmd := &cobra.Command{
		Use:   "diff OLD NEW | diff --base REV [PATH...]",
		Short: "Say what a change lets the agent do that it could not before",
		Example: "  bulkhead diff old/ new/\n" +
			"  bulkhead diff --base origin/main --format markdown\n" +
			"  bulkhead diff --staged",
		RunE: func(cmd *cobra.Command, paths []string) error {
			scan, err := flags.scan()
			if err != nil {
				return err
			}
			var before, after *engine.Reading
			switch {
			case base != "" || staged:
				before, after, err = readRevisions(scan, paths, cmp.Or(base, "HEAD"), staged)
			case len(paths) == 2:
				before, after, err = readSides(scan, paths[0], paths[1])
			default:
				err = errors.New("diff takes two files or directories, or --base REV, or --staged")
			}
			if err != nil {
				return err
			}
			return flags.finishTree(cmd, engine.Diff(before, after))
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&base, "base", "", "compare the working tree with the git revision `REV`")
	cmd.Flags().BoolVar(&staged, "staged", false, "compare what is being committed, with HEAD unless --base is given")
	return cmd
}

func readSides(scan engine.Scan, oldPath, newPath string) (before, after *engine.Reading, err error) {
	oldSide, oldErr := engine.Side(oldPath)
	newSide, newErr := engine.Side(newPath)
	if err = cmp.Or(oldErr, newErr); err != nil {
		return nil, nil, err
	}
	if oldSide.IsOneFile() != newSide.IsOneFile() {
		return nil, nil, errors.New("diff compares two files or two directories, not one of each")
	}
	if before, err = scan.Read(oldSide); err != nil {
		return nil, nil, err
	}
	after, err = scan.After(before).Read(newSide)
	return before, after, err
}
