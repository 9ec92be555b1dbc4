package main

import (
	"errors"
	"os"

	"github.com/bulkhead-lint/bulkhead/inspectors/revision"
	"github.com/bulkhead-lint/bulkhead/internal/config"
	"github.com/bulkhead-lint/bulkhead/internal/engine"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// openCheckout returns the one git checkout that the paths lie in.
func openCheckout(paths []string) (*engine.Workspace, *revision.Repository, error) {
	workspaces, err := engine.Workspaces(paths)
	if err != nil {
		return nil, nil, err
	}
	if len(workspaces) > 1 {
		return nil, nil, errors.New("the paths lie in more than one repository")
	}
	repository, err := revision.Open(workspaces[0].Root)
	return workspaces[0], repository, err
}

func readStaged(scan engine.Scan, workspace *engine.Workspace, repository *revision.Repository) (*engine.Reading, error) {
	files, err := repository.Staged(os.Getenv("GIT_INDEX_FILE"))
	if err != nil {
		return nil, err
	}
	return scan.ReadTree(workspace, files)
}

func readCommit(scan engine.Scan, workspace *engine.Workspace, repository *revision.Repository, commit string) (*engine.Reading, error) {
	files, err := repository.Commit(commit)
	if err != nil {
		return nil, err
	}
	reading, err := scan.ReadTree(workspace, files)
	if errors.Is(err, engine.ErrOwnConfig) {
		// A broken configuration in history must not block the commit that repairs it.
		scan.Config = &config.Config{}
		return scan.ReadTree(workspace, files)
	}
	return reading, err
}

func auditStaged(scan engine.Scan, paths []string) (finding.Result, error) {
	workspace, repository, err := openCheckout(paths)
	if err != nil {
		return finding.Result{}, err
	}
	staged, err := readStaged(scan, workspace, repository)
	if err != nil {
		return finding.Result{}, err
	}
	head, err := readCommit(scan, workspace, repository, "HEAD")
	if err != nil {
		return finding.Result{}, err
	}
	result := staged.Judge()
	result.AcceptKnown(finding.Levels(head.Judge().Findings), finding.ByHistory, "It is already in HEAD.")
	result.Skipped = append(result.Skipped, fact.Skipped{Path: result.Target.Root, Reason: "apart from what is staged"})
	return result, nil
}

func readRevisions(scan engine.Scan, paths []string, base string, staged bool) (before, after *engine.Reading, err error) {
	workspace, repository, err := openCheckout(paths)
	if err != nil {
		return nil, nil, err
	}
	if before, err = readCommit(scan, workspace, repository, base); err != nil {
		return nil, nil, err
	}
	if staged {
		after, err = readStaged(scan.After(before), workspace, repository)
	} else {
		after, err = scan.After(before).Read(workspace)
	}
	return before, after, err
}
