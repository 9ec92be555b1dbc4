package main

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"os/signal"
	"slices"
	"syscall"
	"time"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/app/config"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/app/watch"
	"github.com/bulkhead-lint/bulkhead/inspectors/memtree"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func newWatchCommand() *cobra.Command {
	var session watchSession
	cmd := &cobra.Command{
		Use:   "watch [PATH...]",
		Short: "Scan again on every change, and say what appeared, went away or widened",
		Long: "Scan again on every change, and say what appeared, went away or widened.\n\n" +
			"With --format json each change is one line of JSON. The configuration, and every file\n" +
			"that a flag names, is read once, so that a watched agent cannot quiet the watch.",
		RunE: func(cmd *cobra.Command, paths []string) error {
			ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
			defer stop()
			if err := session.open(ctx, cmd, paths); err != nil {
				return err
			}
			var roots []string
			for _, workspace := range session.workspaces {
				roots = append(roots, workspace.Root)
			}
			return watch.Run(ctx, roots, session.rescan)
		},
	}
	session.register(cmd)
	return cmd
}

// A watchSession remembers the last scan, to say what the next one changes.
type watchSession struct {
	treeFlags
	cmd        *cobra.Command
	known      config.Baseline
	workspaces []*engine.Workspace
	scans      []engine.Scan
	readings   []*engine.Reading
	findings   []finding.Finding
}

func (s *watchSession) open(ctx context.Context, cmd *cobra.Command, paths []string) error {
	scan, scanErr := s.scan()
	workspaces, pathErr := engine.Workspaces(paths)
	known, baselineErr := s.loadBaseline()
	if err := cmp.Or(scanErr, pathErr, baselineErr); err != nil {
		return err
	}
	if s.choices.format != report.Table && s.choices.format != report.JSON || s.output != "" || s.writeBaseline != "" {
		return errors.New("watch writes a table or lines of JSON to standard output, and no file")
	}
	scan.Shared, scan.Compares, scan.Until, s.known = len(workspaces) > 1, true, ctx, known
	s.cmd, s.workspaces, s.scans = cmd, workspaces, slices.Repeat([]engine.Scan{scan}, len(workspaces))
	return nil
}

func (s *watchSession) rescan() (dirs []string, err error) {
	var result finding.Result
	var widened []finding.Finding
	readings := make([]*engine.Reading, len(s.workspaces))
	for i, workspace := range s.workspaces {
		if readings[i], err = s.scans[i].Read(workspace); errors.Is(err, fs.ErrNotExist) {
			// A root that is gone may be made again.
			readings[i], err = s.scans[i].ReadTree(workspace, memtree.New(analyzers.Repository))
		}
		if err != nil {
			return nil, err
		}
		if s.scans[i] = s.scans[i].After(readings[i]); s.readings != nil {
			widened = append(widened, engine.Diff(s.readings[i], readings[i]).Findings...)
		}
		judged := readings[i].Judge()
		if i == 0 {
			result.Options = judged.Options
		}
		result.Append(judged)
		dirs = append(dirs, readings[i].WatchedDirs()...)
	}
	slices.SortStableFunc(result.Findings, finding.Compare)
	result.Options.MinConfidence = cmp.Or(s.choices.minConfidence, result.Options.MinConfidence)
	engine.Conclude(&result, s.known)
	result.FillEmpty()
	if s.readings == nil {
		err = s.start(result)
	} else {
		isNoWidening := func(found finding.Finding) bool { return found.Rule != "policy/widened" }
		err = cmp.Or(
			s.emit(report.Widened, slices.DeleteFunc(widened, isNoWidening)),
			s.emit(report.Appeared, without(result.Findings, s.findings)),
			s.emit(report.Gone, without(s.findings, result.Findings)),
		)
	}
	s.readings, s.findings = readings, result.Findings
	return dirs, err
}

func (s *watchSession) start(result finding.Result) error {
	err := s.checkGuests(result)
	if result.Target.Kind = finding.TargetTree; err == nil && s.choices.format == report.Table {
		err = s.write(s.cmd, result)
	}
	if err != nil && !errors.Is(err, errFindings) {
		return err
	}
	return cmp.Or(s.emit(report.Present, result.Findings), s.announce(report.Change{Event: report.Ready}))
}

func (s *watchSession) emit(event report.ChangeKind, findings []finding.Finding) error {
	for _, found := range findings {
		if found.Severity < s.choices.minSeverity && event != report.Widened {
			continue
		}
		if err := s.announce(report.Change{Event: event, Finding: &found}); err != nil {
			return err
		}
	}
	return nil
}

func (s *watchSession) announce(change report.Change) error {
	change.Time = time.Now()
	return report.WriteChange(s.cmd.OutOrStdout(), s.choices.format, change, s.presentation(s.cmd))
}

// without returns the findings that the other list does not have at the same severity.
func without(findings, others []finding.Finding) []finding.Finding {
	known := map[string]bool{}
	for _, other := range others {
		known[other.Fingerprint+other.Severity.String()] = true
	}
	return slices.DeleteFunc(slices.Clone(findings), func(found finding.Finding) bool { return known[found.Fingerprint+found.Severity.String()] })
}
