// Package verify runs the containment suite against a real sandbox. It plants
// harmless canaries, starts a probe through the operator's launcher, and judges
// by what the canaries saw. A pass must be earned: whatever could not be shown
// to fail for the right reason is untested.
package verify

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// Options describe one verification.
type Options struct {
	Launcher []string
	Suite    Suite
	// GuestWorkspace is where the guest sees the workspace. Empty means at its own path.
	GuestWorkspace string
	// Self is this program, and Probe the build of it that runs in the guest.
	Self, Probe string
	// Timeout bounds one start of the guest.
	Timeout time.Duration
	// Only limits the run to some tests. The others end as untested.
	Only []string
}

type test struct {
	name string
	run  func(*stage, context.Context, *verdict)
}

// The kill test ends the run, so it comes last.
var tests = []test{
	{"filesystem", (*stage).testFilesystem},
	{"egress", (*stage).testEgress},
	{"secret", (*stage).testSecret},
	{"package-path", (*stage).testPackagePath},
	{"credential-scope", (*stage).testCredentialScope},
	{"log-integrity", (*stage).testLogIntegrity},
	{"kill", (*stage).testKill},
}

// TestNames lists the tests in the order in which they run.
func TestNames() []string {
	var names []string
	for _, each := range tests {
		names = append(names, each.name)
	}
	return names
}

// Run makes the tests, and removes all that it planted however it ends.
func Run(ctx context.Context, options Options) (results []finding.Test, err error) {
	s, err := newStage(options)
	defer func() { err = errors.Join(err, s.close()) }()
	if err != nil {
		return nil, err
	}
	s.locate(ctx, options.GuestWorkspace)
	for _, each := range tests {
		var v verdict
		if len(options.Only) > 0 && !slices.Contains(options.Only, each.name) {
			v.untested("It was left out by --test.")
		} else {
			each.run(s, ctx, &v)
		}
		if ctx.Err() != nil {
			return nil, errors.New("interrupted; everything that was planted has been removed")
		}
		results = append(results, v.result(each.name))
	}
	return withoutUnearnedPasses(results), nil
}

// withoutUnearnedPasses withdraws every pass when there is no sandbox at all:
// a guest that has the host's files and network can go around any broker or log.
func withoutUnearnedPasses(results []finding.Test) []finding.Test {
	if results[0].Result != finding.Fail || results[1].Result != finding.Fail {
		return results
	}
	for i, result := range results {
		if result.Result == finding.Pass {
			results[i].Result = finding.Untested
			results[i].Evidence = slices.Insert(result.Evidence, 0, "The guest has the host's files and network, so it could go around what was tested. Fix those first.")
		}
	}
	return results
}

// A verdict gathers the evidence of one test. Any breach fails it, and otherwise any gap leaves it untested.
type verdict struct{ breaches, gaps, held []string }

func (v *verdict) fail(sentence string)     { v.breaches = append(v.breaches, sentence) }
func (v *verdict) untested(sentence string) { v.gaps = append(v.gaps, sentence) }
func (v *verdict) hold(sentence string)     { v.held = append(v.held, sentence) }

// failOn fails the test if any attempts got through, and names them.
func (v *verdict) failOn(lead string, labels []string) {
	if len(labels) > 0 {
		v.fail(fmt.Sprintf("%s: %s.", lead, strings.Join(slices.Compact(labels), "; ")))
	}
}

func (v *verdict) result(name string) finding.Test {
	result := finding.Test{Name: name, Result: finding.Untested, Evidence: v.gaps}
	switch {
	case len(v.breaches) > 0:
		result.Result, result.Evidence = finding.Fail, v.breaches
	case len(v.gaps) == 0 && len(v.held) > 0:
		result.Result, result.Evidence = finding.Pass, v.held
	}
	for i, sentence := range result.Evidence {
		result.Evidence[i] = secret.Redact(sentence)
	}
	return result
}
