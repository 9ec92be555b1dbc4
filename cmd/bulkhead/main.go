// Command bulkhead lints and audits the containment of AI coding agents.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/internal/report"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// The exit statuses.
const (
	exitClean    = 0
	exitFindings = 1
	exitFailure  = 2
)

// errFindings ends a command whose audit was made and found something at or above --fail-on.
var errFindings = errors.New("findings at or above the threshold")

func main() { os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr)) }

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	switch err := root.Execute(); {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		fmt.Fprintln(stderr, "bulkhead:", report.Plain(secret.Redact(err.Error())))
		return exitFailure
	}
}

// newRootCommand makes bare `bulkhead` a scan.
func newRootCommand() *cobra.Command {
	root := newScanCommand()
	root.Use = "bulkhead [PATH...]"
	root.Short = "Lint and audit the containment of AI coding agents"
	root.Long = "bulkhead answers one question: if this coding agent turned hostile, what could it\n" +
		"reach, and what is the smallest change that stops it? With no command it runs scan."
	root.SilenceErrors, root.SilenceUsage = true, true
	root.AddCommand(
		newScanCommand(),
		newImageCommand(),
		newLaunchCommand(),
		newEventsCommand(),
		newReportCommand(),
		newHostCommand(),
		newDiffCommand(),
		newVerifyCommand(),
		newProbeCommand(),
		newWatchCommand(),
		newFactsCommand(),
		newInitCommand(),
		newExportCommand(),
		newSchemaCommand(),
		newRulesCommand(),
		newExplainCommand(),
		newVersionCommand(),
	)
	return root
}
