package main

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/app/config"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/fix"
	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/parallel"
	"github.com/bulkhead-lint/bulkhead/internal/progress"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// scanEach scans directories as targets of their own, and merges their results as report does.
func (f *treeFlags) scanEach(cmd *cobra.Command, scan engine.Scan, paths []string) error {
	if err := checkEach(cmd, paths); err != nil {
		return err
	}
	// A mistake in a file that a flag names is no target's.
	if _, err := scan.Supplies.Load(""); err != nil {
		return err
	}
	dirs := distinctDirs(paths)
	results, failures := make([]finding.Result, len(dirs)), make([]error, len(dirs))
	bar := progress.Count(cmd.ErrOrStderr(), "Scanning", len(dirs))
	parallel.Each(len(dirs), func(i int) {
		results[i], failures[i] = f.scanOne(scan, dirs[i])
		bar.Step()
	})
	bar.Finish()
	failed := 0
	for i, failure := range failures {
		if failure != nil {
			failed++
			complain(cmd.ErrOrStderr(), fmt.Errorf("%s: %w", dirs[i], failure))
		}
	}
	merged := report.Merge(results...)
	engine.KeepConfident(&merged, f.choices.minConfidence)
	err := f.write(cmd, merged)
	if failed > 0 && (err == nil || errors.Is(err, errFindings)) {
		return fmt.Errorf("%d of %d targets failed; the result holds the rest", failed, len(dirs))
	}
	return err
}

func checkEach(cmd *cobra.Command, paths []string) error {
	for _, refused := range []struct{ flag, why string }{
		{"staged", "it reads one checkout's index"},
		{"target-id", "each target is named by its path"},
		{"baseline", "a baseline is one target's; compare with `report --since`"},
		{"write-baseline", "a baseline is one target's; save the result for `report --since`"},
	} {
		if cmd.Flags().Changed(refused.flag) {
			return fmt.Errorf("--each cannot take --%s: %s", refused.flag, refused.why)
		}
	}
	if len(paths) == 0 || slices.Contains(paths, "") {
		return errors.New("--each needs the directories to scan, as in `bulkhead scan --each repos/*/`")
	}
	return nil
}

// distinctDirs keeps the first spelling of each path, without the slash that a shell adds.
func distinctDirs(paths []string) (dirs []string) {
	seen := map[string]bool{}
	for _, dir := range paths {
		if key := filepath.Clean(dir); !seen[key] {
			seen[key], dirs = true, append(dirs, cmp.Or(strings.TrimRight(filepath.ToSlash(dir), "/"), dir))
		}
	}
	return dirs
}

// scanOne always gives a result, which says so if the audit could not be made.
func (f *treeFlags) scanOne(scan engine.Scan, dir string) (finding.Result, error) {
	result, failure := judgeAlone(scan, dir)
	if failure != nil {
		result = engine.NotScanned(dir, failure)
	} else {
		failure = f.checkGuests(result)
	}
	result.Tool, result.Target.ID = tool, secret.Redact(dir)
	result.Options.MinConfidence = cmp.Or(f.choices.minConfidence, result.Options.MinConfidence)
	engine.Conclude(&result, config.Baseline{})
	// Saving it lets go of the facts and the files' text, and leaves just what report would read.
	var saved bytes.Buffer
	writeErr := report.Write(&saved, report.JSON, result, report.Options{})
	kept, readErr := report.ParseResult(saved.Bytes())
	return kept, cmp.Or(failure, writeErr, readErr)
}

// judgeAlone names only the type of a panic, because its text may quote a secret.
func judgeAlone(scan engine.Scan, dir string) (result finding.Result, err error) {
	defer func() {
		if failure := recover(); failure != nil {
			err = fmt.Errorf("bulkhead failed on it (%T); report this as a bug", failure)
		}
	}()
	workspace, err := engine.OwnRoot(dir)
	if err != nil {
		return result, err
	}
	reading, err := scan.Read(workspace)
	if err != nil {
		return result, err
	}
	return fix.Judge(reading), nil
}
