package main

import (
	"cmp"
	"errors"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// treeFlags are the flags of the commands that audit a tree.
type treeFlags struct {
	auditFlags
	trust, allWorkloads, requireGuest bool
	managed, constraints, values      []string
}

func (f *treeFlags) register(cmd *cobra.Command) {
	f.auditFlags.register(cmd)
	flags := cmd.Flags()
	flags.BoolVar(&f.trust, "trust", false, "apply the target's own .bulkhead/config.yaml and ignore comments")
	flags.BoolVar(&f.allWorkloads, "all-workloads", false, "grade every workload as a guest")
	flags.BoolVar(&f.requireGuest, "require-guest", false, "exit 2 when no guest is found")
	flags.StringArrayVar(&f.managed, "managed", nil, "merge in the fleet's managed agent settings from `FILE`")
	flags.StringArrayVar(&f.constraints, "constraints", nil, "unify every policy with the CUE in `FILE`")
	flags.StringArrayVar(&f.values, "values", nil, "render Helm charts with the values in `FILE` (repeat it; the last wins)")
}

// ballast is never touched, and so takes no memory. It puts off the first collections, which are a fifth of a small scan's time.
var ballast []byte //nolint:unused // it only has to stay alive

func (f *treeFlags) scan() (engine.Scan, error) {
	ballast = make([]byte, 14<<20)
	go secret.Prepare() // while one core lists the tree
	named := f.named()
	named[analyzers.SuppliedManaged], named[analyzers.SuppliedConstraints] = f.managed, f.constraints
	named[analyzers.SuppliedValues] = f.values
	settings, configErr := f.loadConfig()
	supplies, err := engine.ReadSupplies(named)
	return engine.Scan{Supplies: supplies, AllWorkloads: f.allWorkloads, Trust: f.trust, Config: settings, Rules: f.own}, cmp.Or(configErr, err)
}

func (f *treeFlags) checkGuests(result finding.Result) error {
	if f.requireGuest && len(result.Guests) == 0 {
		return errors.New("--require-guest: nothing here shows a coding agent or a workload that runs one")
	}
	return nil
}

func (f *treeFlags) finishTree(cmd *cobra.Command, result finding.Result) error {
	if err := f.checkGuests(result); err != nil {
		return err
	}
	return f.finish(cmd, result.Target, result)
}
