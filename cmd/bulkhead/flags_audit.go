package main

import (
	"bytes"
	"cmp"
	"fmt"
	"os"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/app/config"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/inventory"
	"github.com/bulkhead-lint/bulkhead/app/report"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// auditFlags are the flags of every auditing command.
type auditFlags struct {
	outputFlags
	ruleFlags
	policies, within                          []string
	config, baseline, writeBaseline, targetID string
}

func (f *auditFlags) register(cmd *cobra.Command) {
	f.outputFlags.register(cmd)
	f.ruleFlags.register(cmd)
	flags := cmd.Flags()
	flags.StringArrayVar(&f.policies, "policy", nil, "hold every guest to the policy in `FILE` (repeat it for a split policy)")
	flags.StringArrayVar(&f.within, "within", nil, "hold every policy and guest within the baseline in `FILE`")
	flags.StringVar(&f.config, "config", "", "take exclusions, overrides and exceptions from `FILE`, not from the target")
	flags.StringVar(&f.baseline, "baseline", "", "accept the findings that the baseline in `FILE` lists")
	flags.StringVar(&f.writeBaseline, "write-baseline", "", "write this run's findings to `FILE` as a baseline, and accept them")
	flags.StringVar(&f.targetID, "target-id", "", "the `NAME` of the target in saved results")
}

func (f *auditFlags) named() map[analyzers.Supply][]string {
	return map[analyzers.Supply][]string{analyzers.SuppliedPolicy: f.policies, analyzers.SuppliedWithin: f.within}
}

// policyFacts reads --policy and --within for a command that has no tree of its own to read them with.
func (f *auditFlags) policyFacts() (fact.Set, error) {
	supplies, err := engine.ReadSupplies(f.named())
	if err != nil {
		return fact.Set{}, err
	}
	supplied, err := supplies.Load("")
	if err != nil {
		return fact.Set{}, err
	}
	return engine.Analyze(engine.Observed(nil), supplied...), nil
}

// conclude judges what a command found against the supplied policies, and writes the result.
// amend, if not nil, adds what only that command knows.
func (f *auditFlags) conclude(cmd *cobra.Command, target finding.Target, found fact.Set, amend func(*finding.Result)) error {
	policies, err := f.policyFacts()
	if err != nil {
		return err
	}
	found.Merge(policies)
	return f.judge(cmd, target, found, amend)
}

// judge is conclude for facts that already hold those of the policies.
func (f *auditFlags) judge(cmd *cobra.Command, target finding.Target, found fact.Set, amend func(*finding.Result)) error {
	options := engine.Options{Partial: true, Rules: f.own}
	if settings, err := f.loadConfig(); err != nil {
		return err
	} else if settings != nil {
		options.Config = *settings
	}
	result := engine.Judge(found, options)
	if !inventory.IsTakenOf(target.Kind) {
		result.Inventory = nil
	}
	if amend != nil {
		amend(&result)
	}
	return f.finish(cmd, target, result)
}

func (f *auditFlags) finish(cmd *cobra.Command, target finding.Target, result finding.Result) error {
	target.ID = cmp.Or(f.targetID, target.ID)
	result.Target = target
	baseline, err := f.baselineFor(cmd, result)
	if err != nil {
		return err
	}
	result.Options.MinConfidence = cmp.Or(f.choices.minConfidence, result.Options.MinConfidence)
	engine.Conclude(&result, baseline)
	return f.write(cmd, result)
}

// loadConfig returns nil without --config.
func (f *auditFlags) loadConfig() (settings *config.Config, err error) {
	if f.config == "" {
		return nil, nil
	}
	saved, err := engine.ReadNamed(f.config)
	if err != nil {
		return nil, fmt.Errorf("--config: %w", err)
	}
	parsed, err := config.Parse(doc.NewSource(f.config, doc.Decode(saved)))
	if err = cmp.Or(err, parsed.CheckOwn(f.own.List())); err != nil {
		return nil, fmt.Errorf("--config: %w", err)
	}
	return &parsed, nil
}

// loadBaseline returns an empty one without --baseline.
func (f *auditFlags) loadBaseline() (baseline config.Baseline, err error) {
	if f.baseline != "" {
		if baseline, err = readBaseline(f.baseline); err != nil {
			err = fmt.Errorf("--baseline: %w", err)
		}
	}
	return baseline, err
}

func readBaseline(name string) (config.Baseline, error) {
	saved, err := os.ReadFile(name)
	if err != nil {
		return config.Baseline{}, err
	}
	return config.ParseBaseline(name, saved)
}

// baselineFor returns the known findings. A baseline that is being written knows them all.
func (f *auditFlags) baselineFor(cmd *cobra.Command, result finding.Result) (config.Baseline, error) {
	if f.writeBaseline == "" {
		return f.loadBaseline()
	}
	var replaced config.Baseline
	if info, err := os.Stat(f.writeBaseline); err == nil && info.Mode().IsRegular() {
		replaced, _ = readBaseline(f.writeBaseline) // any other file has nothing to keep
	}
	result.Tool = tool
	baseline := config.NewBaseline(result, replaced)
	var saved bytes.Buffer
	if err := cmp.Or(report.WriteJSON(&saved, baseline), deliver(cmd, f.writeBaseline, saved.Bytes())); err != nil {
		return baseline, fmt.Errorf("--write-baseline: %w", err)
	}
	return baseline, nil
}
