package verify

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// Facts states the tests that earned no pass, and the ways in which a saved result is stale.
func Facts(source string, tests []finding.Test, stale []string) fact.Set {
	origin := fact.StatedAt(fact.Position{Path: source})
	// The tests are the judgement here, so no policy binds the subject.
	sandbox := &fact.Subject{Kind: fact.KindFile, Name: "sandbox", Label: "the sandbox", At: origin.At}
	for _, test := range tests {
		trial := &fact.Trial{Origin: origin, Test: test.Name, Outcome: fact.TrialUntested, Evidence: strings.Join(test.Evidence, " ")}
		// A saved result may hold a test or a verdict that this version does not know, which is no pass.
		if test.Result == finding.Fail && slices.Contains(TestNames(), test.Name) {
			trial.Outcome = fact.TrialFailed
		}
		if test.Result != finding.Pass {
			sandbox.Add(trial)
		}
	}
	for _, sentence := range stale {
		sandbox.Add(&fact.Trial{Origin: origin, Test: sentence, Outcome: fact.TrialStale, Evidence: sentence})
	}
	return fact.Set{Subjects: []*fact.Subject{sandbox}, Examined: []fact.Examined{{Path: source, Format: "containment-tests"}}}
}
