package main

import (
	"fmt"

	"github.com/spf13/cobra"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/own"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// ruleFlags name the auditor's own rules.
type ruleFlags struct {
	ruleFiles []string
	own       *own.Rules
}

// register has the files read before the command runs, so that a mistake in one costs no audit.
func (f *ruleFlags) register(cmd *cobra.Command) {
	cmd.Flags().StringArrayVar(&f.ruleFiles, "rules", nil, "add your own rules from the CUE in `FILE` (repeatable)")
	cmd.PersistentPreRunE = func(*cobra.Command, []string) error {
		if err := f.read(); err != nil {
			return fmt.Errorf("--rules: %w", err)
		}
		return nil
	}
}

func (f *ruleFlags) read() (err error) {
	var sources []*doc.Source
	for _, name := range f.ruleFiles {
		saved, err := engine.ReadNamed(name)
		if err != nil {
			return err
		}
		sources = append(sources, doc.NewSource(name, doc.Decode(saved)))
	}
	f.own, err = own.Read(sources)
	return err
}
