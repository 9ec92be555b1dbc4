package main

import (
	"bytes"
	"cmp"
	"compress/gzip"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// newManualCommand is what a release runs, so that its pages and completions are those of its commands.
func newManualCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "__manual DIR DATE",
		Hidden: true,
		Args:   cobra.ExactArgs(2),
		RunE: func(_ *cobra.Command, args []string) error {
			root := newRootCommand()
			root.InitDefaultCompletionCmd()
			return cmp.Or(writePages(root, filepath.Join(args[0], "man", "man1"), args[1]), writeCompletions(root, filepath.Join(args[0], "completions")))
		},
	}
}

func writeCompletions(root *cobra.Command, dir string) error {
	return cmp.Or(
		os.MkdirAll(dir, 0o755),
		root.GenBashCompletionFileV2(filepath.Join(dir, "bulkhead.bash"), true),
		root.GenZshCompletionFile(filepath.Join(dir, "_bulkhead")),
		root.GenFishCompletionFile(filepath.Join(dir, "bulkhead.fish"), true),
		root.GenPowerShellCompletionFileWithDesc(filepath.Join(dir, "bulkhead.ps1")),
	)
}

func writePages(root *cobra.Command, dir, date string) error {
	if err := os.MkdirAll(dir, 0o755); err != nil {
		return err
	}
	for _, cmd := range append(documented(root), root) {
		var packed bytes.Buffer
		packer, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression) // the only error is for an unknown level
		writePage(packer, cmd, date)
		if err := cmp.Or(packer.Close(), os.WriteFile(filepath.Join(dir, pageName(cmd)+".1.gz"), packed.Bytes(), 0o644)); err != nil {
			return err
		}
	}
	return nil
}

// documented returns the subcommands that help lists.
func documented(parent *cobra.Command) (commands []*cobra.Command) {
	for _, cmd := range parent.Commands() {
		if cmd.IsAvailableCommand() {
			commands = append(commands, cmd)
		}
	}
	return commands
}

func pageName(cmd *cobra.Command) string { return strings.ReplaceAll(cmd.CommandPath(), " ", "-") }

func writePage(out io.Writer, cmd *cobra.Command, date string) {
	fmt.Fprintf(out, ".TH %s 1 %s \"bulkhead %s\"\n", strings.ToUpper(pageName(cmd)), date, version)
	fmt.Fprintf(out, ".SH NAME\n%s \\- %s\n", roff(pageName(cmd)), roff(cmd.Short))
	fmt.Fprintf(out, ".SH SYNOPSIS\n%s\n", roff(cmd.UseLine()))
	fmt.Fprintf(out, ".SH DESCRIPTION\n%s\n", roff(cmp.Or(cmd.Long, cmd.Short+".")))
	if commands := documented(cmd); len(commands) > 0 {
		fmt.Fprintln(out, ".SH COMMANDS")
		for _, each := range commands {
			fmt.Fprintf(out, ".TP\n.B %s\n%s\n", roff(each.Name()), roff(each.Short))
		}
	}
	cmd.InitDefaultHelpFlag()
	fmt.Fprintln(out, ".SH OPTIONS")
	cmd.Flags().VisitAll(func(flag *pflag.Flag) { writeOption(out, flag) })
	if cmd.Example != "" {
		fmt.Fprintf(out, ".SH EXAMPLES\n.nf\n%s\n.fi\n", roff(cmd.Example))
	}
	if cmd.HasParent() {
		fmt.Fprintln(out, ".SH SEE ALSO\n.BR bulkhead (1)")
		return
	}
	fmt.Fprintf(out, ".SH EXIT STATUS\n.TP\n%d\nNothing is at or above %s.\n.TP\n%d\nSomething is.\n.TP\n%d\nThe audit could not be made.\n",
		exitClean, roff("--fail-on"), exitFindings, exitFailure)
	fmt.Fprintln(out, ".SH SEE ALSO\nEach command has a page, such as\n.BR bulkhead\\-scan (1).\nThe packages keep the guides in\n.IR /usr/share/doc/bulkhead .")
}

func writeOption(out io.Writer, flag *pflag.Flag) {
	if flag.Hidden {
		return
	}
	spelling := "--" + flag.Name
	if flag.Shorthand != "" {
		spelling = "-" + flag.Shorthand + ", " + spelling
	}
	value, usage := pflag.UnquoteUsage(flag)
	switch flag.DefValue {
	case "", "false", "[]", "0", "0s":
	default:
		usage += " (default " + flag.DefValue + ")"
	}
	if value != "" {
		value = ` \fI` + roff(value) + `\fR`
	}
	fmt.Fprintf(out, ".TP\n\\fB%s\\fR%s\n%s\n", roff(spelling), value, roff(usage))
}

// roff escapes text, so that no line is a request and what is copied from a page can be typed.
func roff(text string) string {
	escapes := strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, "~", `\(ti`, "\n\n", "\n.sp\n\\&", "\n.", "\n\\&.")
	return escapes.Replace("\n" + strings.TrimRight(text, "\n"))[1:]
}
