package main

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func newReportCommand() *cobra.Command {
	var flags outputFlags
	var since []string
	cmd := &cobra.Command{
		Use:   "report FILE.json...",
		Short: "Merge saved results into one report",
		Long:  "Merge results that were saved with --format json. A merged report can be merged again.\nThe name - reads standard input.",
		Example: "  bulkhead report billing.json image.json --format html --output review.html\n" +
			"  bulkhead report results/*.json --since last-quarter.json",
		RunE: func(cmd *cobra.Command, files []string) error {
			if len(files) == 0 {
				return errors.New("report needs at least one result that was saved with --format json")
			}
			merged, err := mergeSaved(cmd.InOrStdin(), files)
			if err != nil {
				return err
			}
			if len(since) > 0 {
				earlier, err := mergeSaved(cmd.InOrStdin(), since)
				if err != nil {
					return fmt.Errorf("--since: %w", err)
				}
				merged = report.Since(merged, earlier)
			}
			engine.KeepConfident(&merged, flags.choices.minConfidence)
			return flags.render(cmd, merged)
		},
	}
	flags.register(cmd)
	flags.registerInventory(cmd)
	cmd.Flags().StringArrayVar(&since, "since", nil, "mark what is new, fixed, unchanged and not examined since the result in `FILE` (repeatable)")
	return cmd
}

func mergeSaved(stdin io.Reader, files []string) (finding.Result, error) {
	var results []finding.Result
	seen := map[string]bool{}
	for _, file := range files {
		if seen[filepath.Clean(file)] {
			continue
		}
		var result finding.Result
		saved, err := readSaved(stdin, file)
		if err == nil {
			result, err = report.ParseResult(saved)
		}
		if err != nil {
			return result, fmt.Errorf("%s: %w", file, err)
		}
		results, seen[filepath.Clean(file)] = append(results, result), true
	}
	return report.Merge(results...), nil
}

func readSaved(stdin io.Reader, file string) ([]byte, error) {
	if file == "-" {
		return io.ReadAll(stdin)
	}
	saved, err := os.ReadFile(file)
	if failure, ok := errors.AsType[*fs.PathError](err); ok {
		return nil, failure.Err
	}
	return saved, err
}
