package engine

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/app/config"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/route"
)

// Conclude folds a result's findings, accepts those that a baseline knows, and works out
// the fixes that cut the routes which still stand. Nothing is accepted or set aside after it.
func Conclude(result *finding.Result, known config.Baseline) {
	// Each gain of a change is reviewed by itself.
	if result.Target.Kind != finding.TargetDiff {
		result.Fold()
	}
	known.Accept(result)
	keepOpenRoutes(result)
	result.Cut = route.Cut(result.Routes)
}

// keepOpenRoutes ties each route to the open finding that stands for it, and drops the others.
func keepOpenRoutes(result *finding.Result) {
	standsFor := map[string]string{}
	for _, found := range result.Findings {
		for _, fingerprint := range found.Fingerprints() {
			standsFor[fingerprint] = found.Fingerprint
		}
	}
	for i := range result.Routes {
		result.Routes[i].Fingerprint = standsFor[result.Routes[i].Fingerprint]
	}
	result.Routes = slices.DeleteFunc(result.Routes, func(each finding.Route) bool { return each.Fingerprint == "" })
}
