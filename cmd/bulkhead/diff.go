package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func newDiffCommand() *cobra.Command {
	var flags treeFlags
	var base string
	var staged bool
	var approvals []string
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
			scan.Compares = true
			var result finding.Result
			switch {
			case base != "" || staged:
				result, err = diffRevisions(scan, paths, cmp.Or(base, "HEAD"), staged)
			case len(paths) == 2:
				result, err = diffSides(scan, paths[0], paths[1])
			default:
				err = errors.New("diff takes two files or directories, or --base REV, or --staged")
			}
			if err != nil {
				return err
			}
			engine.Approve(&result, approvals)
			return flags.finishTree(cmd, result)
		},
	}
	flags.register(cmd)
	cmd.Flags().StringVar(&base, "base", "", "compare the working tree with the commit at which it left the git revision `REV`")
	cmd.Flags().StringArrayVar(&approvals, "approve", nil, "pass the change if `ID` is its approvalId")
	cmd.Flags().BoolVar(&staged, "staged", false, "compare what is being committed, with HEAD unless --base is given")
	return cmd
}

func diffSides(scan engine.Scan, oldPath, newPath string) (finding.Result, error) {
	oldSide, oldErr := engine.Side(oldPath)
	newSide, newErr := engine.Side(newPath)
	if err := cmp.Or(oldErr, newErr); err != nil {
		return finding.Result{}, err
	}
	if oldSide.IsOneFile() != newSide.IsOneFile() {
		return finding.Result{}, errors.New("diff compares two files or two directories, not one of each")
	}
	before, err := scan.Read(oldSide)
	if err != nil {
		return finding.Result{}, err
	}
	after, err := scan.After(before).Read(newSide)
	if err != nil {
		return finding.Result{}, err
	}
	return engine.Diff(before, after), nil
}
