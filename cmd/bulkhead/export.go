package main

import (
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/export"
	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/rules/wording"
)

type exportFlags struct {
	to, name, output string
	stack            string
	force            bool
	within           []string
	options          export.Options
}

func newExportCommand() *cobra.Command {
	var flags exportFlags
	cmd := &cobra.Command{
		Use:   "export --to TARGET [POLICY]",
		Short: "Write settings that enforce a policy",
		Long: "Write the settings of one program that enforce a policy, given as a file or a directory.\n" +
			"What the program cannot enforce is named on standard error. What it cannot express is denied.",
		Example: "  bulkhead export --to compose --output compose.yaml\n  bulkhead export --to compose --stack stack",
		Args:    cobra.MaximumNArgs(1),
		RunE:    func(cmd *cobra.Command, paths []string) error { return flags.run(cmd, append(paths, ".")[0]) },
	}
	cmd.Flags().StringVar(&flags.to, "to", "", "the `TARGET`: "+strings.Join(export.Targets(), ", "))
	cmd.Flags().StringVar(&flags.name, "name", "", "the `NAME` of the policy, where there are several")
	cmd.Flags().StringVar(&flags.output, "output", "", "write to `FILE`; a plain file is replaced atomically")
	cmd.Flags().StringArrayVar(&flags.within, "within", nil, "also read the baseline in `FILE`, for a policy that names it")
	cmd.Flags().BoolVar(&flags.options.ByHost, "by-host", false, "open a grant by its host where its ports, methods or paths cannot be enforced")
	cmd.Flags().StringVar(&flags.stack, "stack", "", "write an agent with its proxy to `DIR`, for "+strings.Join(export.StackTargets(), ", "))
	cmd.Flags().BoolVar(&flags.force, "force", false, "with --stack, replace files that differ")
	cmd.MarkFlagsMutuallyExclusive("stack", "output")
	cmd.MarkFlagsMutuallyExclusive("stack", "by-host")
	complete(cmd, "to", append(export.Targets(), "devcontainer"))
	return cmd
}

func (f *exportFlags) run(cmd *cobra.Command, given string) error {
	switch {
	case f.stack != "":
		return f.writeStack(cmd, given)
	case f.force || f.to == "devcontainer":
		return errors.New("--force and --to devcontainer need --stack DIR")
	}
	if !slices.Contains(export.Targets(), f.to) {
		return fmt.Errorf("--to: choose from %s", strings.Join(export.Targets(), ", "))
	}
	policy, err := f.policyAt(given)
	if err != nil {
		return err
	}
	written, err := export.To(export.Target(f.to), policy, f.options)
	if err != nil {
		return err
	}
	for _, note := range export.Notes(written.Gaps) {
		fmt.Fprintln(cmd.ErrOrStderr(), report.Plain(note))
	}
	return deliver(cmd, f.output, []byte(written.Text))
}

// policyAt reads the one policy at a path, with its other parts and its baselines.
func (f *exportFlags) policyAt(given string) (*fact.Subject, error) {
	workspaces, err := engine.Workspaces([]string{given})
	if err != nil {
		return nil, err
	}
	workspace, named := workspaces[0], map[analyzers.Supply][]string{analyzers.SuppliedWithin: f.within}
	isFile := len(workspace.Files) > 0
	if isFile {
		named[analyzers.SuppliedPolicy] = []string{given}
	}
	supplies, err := engine.ReadSupplies(named)
	if err != nil {
		return nil, err
	}
	everything := *workspace
	everything.Dirs = []string{"."}
	found, err := engine.Scan{Supplies: supplies}.Read(&everything)
	if err != nil {
		return nil, err
	}
	policies := slices.DeleteFunc(slices.Clone(found.Subjects), func(subject *fact.Subject) bool {
		header := fact.First[fact.PolicyHeader](subject)
		if header == nil || f.name != "" && subject.Name != f.name {
			return true
		}
		return isFile && header.Binding != fact.FromPolicy || !isFile && !workspace.CoversShown(subject.At.Path)
	})
	if runs := slices.DeleteFunc(slices.Clone(policies), isBaseline); len(runs) > 0 {
		policies = runs
	}
	if err := defectIn(found.Set, policies, workspace); err != nil {
		return nil, err
	}
	return onlyPolicy(given, policies)
}

func isBaseline(policy *fact.Subject) bool { return fact.First[fact.PolicyHeader](policy).Baseline }

func onlyPolicy(given string, policies []*fact.Subject) (*fact.Subject, error) {
	switch {
	case len(policies) == 0:
		return nil, fmt.Errorf("%s holds no such policy; `bulkhead init` writes one", given)
	case len(policies) > 1:
		return nil, fmt.Errorf("%s holds %d policies, such as %s and %s; name a file, or pass --name", given, len(policies), policies[0].Name, policies[1].Name)
	case fact.First[fact.PolicyHeader](policies[0]).Invalid:
		if problem := fact.First[fact.Problem](policies[0]); problem != nil {
			return nil, fmt.Errorf("%s: %s", problem.At, wording.Flaw(problem.Reason))
		}
		return nil, errors.New("a baseline of the policy is invalid; `bulkhead scan` shows why")
	}
	return policies[0], nil
}

// defectIn finds a policy file that could not be read, and so may hold a part of the policy that is asked for.
func defectIn(found fact.Set, policies []*fact.Subject, workspace *engine.Workspace) error {
	suspect := map[string]bool{}
	for _, file := range found.Examined {
		beside := len(policies) == 1 && path.Dir(file.Path) == path.Dir(policies[0].At.Path)
		suspect[file.Path] = suspect[file.Path] || file.Format == "policy" && (beside || len(policies) == 0 && workspace.CoversShown(file.Path))
	}
	for _, subject := range found.Subjects {
		for problem := range fact.Of[fact.Problem](subject) {
			if subject.Kind == fact.KindFile && suspect[problem.At.Path] {
				return fmt.Errorf("%s: %s", problem.At, wording.Flaw(problem.Reason))
			}
		}
	}
	return nil
}
