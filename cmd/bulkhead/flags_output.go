package main

import (
	"bytes"
	"cmp"
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// outputFlags say how a result is written and which status it ends in.
type outputFlags struct {
	format, output, failOn, minSeverity, minConfidence string
	date                                               string
	coverage, inventory                                bool
	// choices are set before the command runs.
	choices outputChoices
}

func (f *outputFlags) register(cmd *cobra.Command) {
	flags := cmd.Flags()
	flags.StringVar(&f.format, "format", string(report.Table), "output `format`: "+strings.Join(report.Formats(), ", "))
	flags.StringVar(&f.output, "output", "", "write to `FILE`; a plain file is replaced atomically")
	flags.StringVar(&f.failOn, "fail-on", finding.High.String(), "exit 1 on a finding at or above `SEVERITY`, or never")
	flags.StringVar(&f.minSeverity, "min-severity", "", "show findings at or above `SEVERITY` (default medium for the table, else all)")
	flags.StringVar(&f.minConfidence, "min-confidence", "", "leave out findings below `CONFIDENCE`, which then fail nothing: low, medium or high")
	flags.StringVar(&f.date, "date", "", "date the result `YYYY-MM-DD` (default $SOURCE_DATE_EPOCH, else undated)")
	complete(cmd, "min-confidence", strings.Fields("high medium low"))
	levels := strings.Fields("critical high medium low info")
	complete(cmd, "format", report.Formats())
	complete(cmd, "fail-on", append(levels, never))
	complete(cmd, "min-severity", levels)
	cmd.PreRunE = func(*cobra.Command, []string) (err error) {
		f.choices, err = f.parse()
		return err
	}
}

func (f *outputFlags) registerInventory(cmd *cobra.Command) {
	cmd.Flags().BoolVar(&f.inventory, "inventory", false, "add the agents, servers, plugins, skills, hooks, images, credentials and destinations to the table")
}

func complete(cmd *cobra.Command, flag string, choices []string) {
	// The only error is for a flag that does not exist, which every test run would show.
	_ = cmd.RegisterFlagCompletionFunc(flag, cobra.FixedCompletions(choices, cobra.ShellCompDirectiveNoFileComp))
}

const never = "never"

// outputChoices are the output flags, parsed.
type outputChoices struct {
	format              report.Format
	failOn, minSeverity finding.Severity
	minConfidence       finding.Confidence
	date                string
}

func (f *outputFlags) parse() (choices outputChoices, err error) {
	if choices.format, err = report.ParseFormat(f.format); err != nil {
		return choices, fmt.Errorf("--format: %w", err)
	}
	if choices.failOn = finding.Critical + 1; f.failOn != never {
		if choices.failOn, err = finding.ParseSeverity(f.failOn); err != nil {
			return choices, fmt.Errorf("--fail-on: %w, or never", err)
		}
	}
	if choices.format == report.Table {
		// What fails the run is always shown.
		choices.minSeverity = min(finding.Medium, choices.failOn)
	}
	if f.minSeverity != "" {
		if choices.minSeverity, err = finding.ParseSeverity(f.minSeverity); err != nil {
			return choices, fmt.Errorf("--min-severity: %w", err)
		}
	}
	if f.minConfidence != "" {
		if choices.minConfidence, err = finding.ParseConfidence(f.minConfidence); err != nil {
			return choices, fmt.Errorf("--min-confidence: %w", err)
		}
	}
	choices.date, err = parseDate(f.date)
	return choices, err
}

// write renders the result of audits that were just made.
func (f *outputFlags) write(cmd *cobra.Command, result finding.Result) error {
	dateTargets(&result, f.choices.date)
	return f.render(cmd, result)
}

// render writes a result, and returns errFindings if it fails the run.
func (f *outputFlags) render(cmd *cobra.Command, result finding.Result) error {
	result.Tool, result.Date = tool, f.choices.date
	result.Options.MinSeverity = f.choices.minSeverity
	var rendered bytes.Buffer
	if err := report.Write(&rendered, f.choices.format, result, f.presentation(cmd)); err != nil {
		return err
	}
	if err := deliver(cmd, f.output, rendered.Bytes()); err != nil {
		return err
	}
	if slices.ContainsFunc(result.Findings, func(found finding.Finding) bool { return found.Severity >= f.choices.failOn }) {
		return errFindings
	}
	return nil
}

const defaultWidth = 100

func (f *outputFlags) presentation(cmd *cobra.Command) report.Options {
	options := report.Options{Width: defaultWidth, Coverage: f.coverage, Inventory: f.inventory}
	if width, isTerminal := terminalWidth(cmd.OutOrStdout()); isTerminal && f.output == "" {
		options.Width = cmp.Or(width, defaultWidth)
		options.Colour = os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	}
	if columns, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && columns > 0 {
		options.Width = columns
	}
	return options
}

func terminalWidth(stream io.Writer) (width int, isTerminal bool) {
	file, ok := stream.(*os.File)
	if !ok {
		return 0, false
	}
	width, _, err := term.GetSize(int(file.Fd()))
	return width, err == nil
}
