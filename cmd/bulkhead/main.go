// Command bulkhead lints and audits the containment of AI coding agents.
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
	"github.com/bulkhead-lint/bulkhead/schema"
)

// The exit statuses.
const (
	exitClean    = 0
	exitFindings = 1
	exitFailure  = 2
)

// errFindings ends a command whose audit was made and found something at or above --fail-on.
var errFindings = errors.New("findings at or above the threshold")

func main() {
	schema.ServeIfChild()
	os.Exit(run(os.Args[1:], os.Stdin, os.Stdout, os.Stderr))
}

func run(args []string, stdin io.Reader, stdout, stderr io.Writer) int {
	root := newRootCommand()
	root.SetArgs(args)
	root.SetIn(stdin)
	root.SetOut(stdout)
	root.SetErr(stderr)
	err := checkFlagsAreNoFiles(args)
	if err == nil {
		err = root.Execute()
	}
	switch {
	case err == nil:
		return exitClean
	case errors.Is(err, errFindings):
		return exitFindings
	default:
		complain(stderr, err)
		return exitFailure
	}
}

func complain(stderr io.Writer, err error) {
	fmt.Fprintln(stderr, "bulkhead:", report.Plain(secret.Redact(err.Error())))
}

// checkFlagsAreNoFiles keeps a target from choosing flags by the names of its files, which a hook or a glob passes on.
func checkFlagsAreNoFiles(args []string) error {
	if slices.Contains(args, "--") {
		return nil
	}
	for _, word := range args {
		if len(word) < 2 || word[0] != '-' {
			continue
		}
		if _, err := os.Lstat(word); err == nil {
			return fmt.Errorf("%s is both a flag and a file here; put -- after the last flag", word)
		}
	}
	return nil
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
		newFixCommand(),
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
		newManualCommand(),
	)
	return root
}
