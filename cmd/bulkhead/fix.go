package main

import (
	"errors"
	"fmt"
	"io"
	"slices"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/fix"
	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
	"github.com/bulkhead-lint/bulkhead/rules"
)

type fixFlags struct {
	treeFlags
	all, write bool
	rules      []string
}

func newFixCommand() *cobra.Command {
	var flags fixFlags
	cmd := &cobra.Command{
		Use:   "fix [PATH...]",
		Short: "Print a patch that ends findings, or apply it",
		Long: "Print a patch that ends findings, or apply it.\n\n" +
			"An edit is kept only if a scan of the result shows its finding gone, the file still loading\n" +
			"and nothing widened. Standard error says what each edit may stop, and why a finding has none.",
		Example: "  bulkhead fix --all\n  bulkhead fix --all --write --rule execution/privileged",
		RunE:    flags.run,
	}
	flags.ruleFlags.register(cmd)
	set := cmd.Flags()
	set.BoolVar(&flags.all, "all", false, "also make the edits that take access away")
	set.BoolVar(&flags.write, "write", false, "change the files, and print no patch")
	set.StringArrayVar(&flags.rules, "rule", nil, "mend only the findings of the rule `ID`, at any level (repeatable)")
	set.StringVar(&flags.config, "config", "", "take exclusions, overrides and exceptions from `FILE`, not from the target")
	set.BoolVar(&flags.trust, "trust", false, "apply the target's own .bulkhead/config.yaml and ignore comments")
	set.BoolVar(&flags.allWorkloads, "all-workloads", false, "grade every workload as a guest")
	set.StringArrayVar(&flags.managed, "managed", nil, "merge in the fleet's managed agent settings from `FILE`")
	return cmd
}

func (f *fixFlags) options() (fix.Options, error) {
	options := fix.Options{All: f.all, MinSeverity: finding.Medium}
	for _, id := range f.rules {
		if rules.FindWith(f.own.List(), finding.RuleID(id)) == nil {
			return options, fmt.Errorf("--rule: there is no rule %s; `bulkhead rules` lists them", id)
		}
		options.Rules, options.MinSeverity = append(options.Rules, finding.RuleID(id)), finding.Info
	}
	return options, nil
}

func (f *fixFlags) run(cmd *cobra.Command, paths []string) error {
	options, optionsErr := f.options()
	scan, scanErr := f.scan()
	workspaces, err := engine.Workspaces(paths)
	if err = errors.Join(optionsErr, scanErr, err); err != nil {
		return err
	}
	var whole fix.Plan
	for _, workspace := range workspaces {
		plan, err := planFixes(scan, workspace, options)
		if err != nil {
			return err
		}
		whole.Changes, whole.Fixed, whole.Left = append(whole.Changes, plan.Changes...), append(whole.Fixed, plan.Fixed...), append(whole.Left, plan.Left...)
	}
	deliver := previewChanges
	if f.write {
		deliver = writeChanges
	}
	notes, err := deliver(cmd.OutOrStdout(), whole.Changes)
	f.describe(cmd.ErrOrStderr(), whole, notes)
	if err == nil && slices.ContainsFunc(whole.Left, func(left fix.Outcome) bool { return left.Severity >= finding.High }) {
		return errFindings
	}
	return err
}

func planFixes(scan engine.Scan, workspace *engine.Workspace, options fix.Options) (*fix.Plan, error) {
	disk, err := tree.Open(workspace.Root, analyzers.Repository)
	if err != nil {
		return nil, err
	}
	defer disk.Close()
	return fix.Make(scan, workspace, disk, options)
}

func previewChanges(out io.Writer, changes []fix.Change) (notes []string, err error) {
	for _, change := range changes {
		diff, isWhole := change.Diff()
		if !isWhole {
			notes = append(notes, "The patch leaves out lines of "+change.Path+" that may hold a secret or are not plain UTF-8; --write changes them too.")
		}
		if _, err := io.WriteString(out, diff); err != nil {
			return notes, err
		}
	}
	return notes, nil
}

func writeChanges(_ io.Writer, changes []fix.Change) (notes []string, err error) {
	for _, change := range changes {
		if failure := change.Write(); failure != nil {
			notes, err = append(notes, change.Path+" was not written: "+failure.Error()+"."), errors.New("not every file was written")
		}
	}
	return notes, err
}

func (f *fixFlags) describe(out io.Writer, plan fix.Plan, notes []string) {
	line := func(indent, text string) {
		if text != "" {
			fmt.Fprintln(out, indent+report.Plain(text))
		}
	}
	list := func(heading string, outcomes []fix.Outcome) {
		if len(outcomes) > 0 {
			line("", heading)
		}
		slices.SortStableFunc(outcomes, func(a, b fix.Outcome) int { return finding.Compare(a.Finding, b.Finding) })
		for _, each := range outcomes {
			line("  ", fmt.Sprintf("%s %s at %s", each.Severity, each.Rule, each.Location))
			line("    ", secret.Redact(each.Note))
		}
	}
	list("Edits:", plan.Fixed)
	list("Not fixed:", plan.Left)
	for _, note := range notes {
		line("", secret.Redact(note))
	}
	fmt.Fprintf(out, "Edits: %d. Files: %d. Findings left: %d.\n", len(plan.Fixed), len(plan.Changes), len(plan.Left))
	if !f.write && len(plan.Changes) > 0 {
		line("", "Nothing was changed; --write applies the edits.")
	}
}
