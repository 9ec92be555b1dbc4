package main

import (
	"cmp"
	"errors"
	"fmt"
	"os"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/inspectors/revision"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// A checkout is the one git repository that the paths lie in.
type checkout struct {
	*revision.Repository
	workspace *engine.Workspace
}

func openCheckout(paths []string) (checkout, error) {
	workspaces, err := engine.Workspaces(paths)
	if err != nil {
		return checkout{}, err
	}
	if len(workspaces) > 1 {
		return checkout{}, errors.New("the paths lie in more than one repository")
	}
	repository, err := revision.Open(workspaces[0].Root, os.Getenv("GIT_INDEX_FILE"))
	return checkout{Repository: repository, workspace: workspaces[0]}, err
}

func (c checkout) readStaged(scan engine.Scan) (*engine.Reading, error) {
	files, err := c.Staged()
	if err != nil {
		return nil, err
	}
	return scan.ReadTree(c.workspace, files)
}

// readBase takes the settings from the tip, because whoever makes a change also chooses where it forks.
func (c checkout) readBase(scan engine.Scan, base revision.Base) (*engine.Reading, error) {
	files, err := c.Commit(base.Fork)
	settings := files
	if err == nil && scan.Trust && base.Tip != base.Fork {
		settings, err = c.Commit(base.Tip)
	}
	if err != nil {
		return nil, err
	}
	return scan.TrustingOnly(c.workspace.Root, settings).ReadTree(c.workspace, files)
}

// parentsOf lists what a commit builds on, which during a merge is two commits.
func parentsOf(base revision.Base) []revision.Base {
	if base.Merging == "" {
		return []revision.Base{base}
	}
	return []revision.Base{base, {Tip: base.Tip, Fork: base.Merging}}
}

func auditStaged(scan engine.Scan, paths []string) (finding.Result, error) {
	opened, err := openCheckout(paths)
	if err != nil {
		return finding.Result{}, err
	}
	defer opened.Close()
	scan.Compares = true
	staged, stagedErr := opened.readStaged(scan)
	base, err := opened.Base("HEAD")
	if err = cmp.Or(stagedErr, err); err != nil {
		return finding.Result{}, err
	}
	var known []finding.Finding
	for _, parent := range parentsOf(base) {
		before, err := opened.readBase(scan, parent)
		if err != nil {
			return finding.Result{}, err
		}
		before.FollowRenames(staged)
		known = append(known, before.Judge().Findings...)
	}
	result := staged.Judge()
	result.AcceptKnown(finding.Levels(known), finding.ByHistory, "It is already in HEAD.")
	result.Skipped = append(result.Skipped, fact.Skipped{Path: result.Target.Root, Reason: "apart from what is staged"})
	return result, nil
}

func diffRevisions(scan engine.Scan, paths []string, spelt string, staged bool) (finding.Result, error) {
	opened, err := openCheckout(paths)
	if err != nil {
		return finding.Result{}, err
	}
	defer opened.Close()
	base, err := opened.Base(spelt)
	if err != nil {
		return finding.Result{}, err
	}
	before, err := opened.readBase(scan, base)
	if err != nil {
		return finding.Result{}, err
	}
	var after *engine.Reading
	if scan = scan.After(before); staged {
		after, err = opened.readStaged(scan)
	} else {
		after, err = scan.ReadThrough(opened.workspace, opened.Working)
	}
	if err != nil {
		return finding.Result{}, err
	}
	result := engine.Diff(before, after)
	for _, parent := range parentsOf(base)[1:] {
		merged, err := opened.readBase(scan, parent)
		if err != nil {
			return finding.Result{}, err
		}
		engine.AcceptMerged(&result, engine.Diff(merged, after))
	}
	if base.IsUnrelated {
		result.Notes = append(result.Notes, fmt.Sprintf("There is no merge base with `%s` here, as in a shallow clone, so the change was compared with its tip.", spelt))
	}
	return result, nil
}
