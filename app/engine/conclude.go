package engine

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/app/config"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/route"
)

// Conclude folds a result's findings, accepts those that a baseline knows, and works out
// the fixes that cut the routes which still stand. Nothing is accepted or set aside after it.
func Conclude(result *finding.Result, known config.Baseline) {
	// Each gain of a change is reviewed by itself.
	folds := result.Target.Kind != finding.TargetDiff
	if folds {
		result.Fold()
	}
	known.Accept(result)
	if KeepConfident(result, result.Options.MinConfidence); folds {
		result.FoldOpen()
	}
	result.Cut = route.Cut(result.Routes)
}

// KeepConfident drops the findings below a confidence. It ties each route to the open finding that stands for it, and drops the others.
func KeepConfident(result *finding.Result, least finding.Confidence) {
	result.KeepConfident(least)
	type key struct{ target, fingerprint string }
	standsFor := map[key]string{}
	for _, found := range result.Findings {
		for _, fingerprint := range found.Fingerprints() {
			standsFor[key{found.Target, fingerprint}] = found.Fingerprint
		}
	}
	for i, each := range result.Routes {
		result.Routes[i].Fingerprint = standsFor[key{each.Target, each.Fingerprint}]
	}
	result.Routes = slices.DeleteFunc(result.Routes, func(each finding.Route) bool { return each.Fingerprint == "" })
	isNeeded := map[fact.Position]bool{}
	for _, each := range result.Routes {
		for _, step := range each.Steps {
			isNeeded[step.Location] = isNeeded[step.Location] || step.Cut
		}
	}
	result.Cut = slices.DeleteFunc(result.Cut, func(step finding.Step) bool { return !isNeeded[step.Location] })
}
