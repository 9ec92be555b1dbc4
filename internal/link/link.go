// Package link joins the facts of one run across files, so that rules judge
// what takes effect rather than what one file says.
package link

import (
	"context"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// Options say who counts as a guest beyond what the facts show.
type Options struct {
	AllWorkloads bool
	// Trust lets the target's own policies lower findings.
	Trust bool
	// IsGuest, if set, overrules the facts for the workloads that it has an answer for.
	IsGuest func(*fact.Subject) (isGuest, decided bool)
	// OwnHosts are the organisation's own.
	OwnHosts []fact.HostPattern
	// ReachOf, if set, judges what a guest has.
	ReachOf func(*fact.Subject) fact.Reach
	// InRoot, if set, turns a position's path, which is as reports show it, into a name such as a subject's File.
	InRoot func(shown string) string
}

func (o Options) fileOf(at fact.Position) string {
	if o.InRoot == nil || at.Path == "" {
		return at.Path
	}
	return o.InRoot(at.Path)
}

// What joining takes from the budget: to compare two things, and to hand one fact to another subject.
const compareCost, factCost = 10, 100

// A joiner makes the joins whose work can grow faster than the target.
type joiner struct{ budget *budget.Budget }

// affords spends steps on a subject's join, or else says of the subject that it was not made.
func (j joiner) affords(subject *fact.Subject, steps int) bool {
	if steps == 0 || j.budget.Afford(subject.At, steps) {
		return true
	}
	subject.Facts = append(slices.Clip(subject.Facts), &fact.Problem{Origin: fact.StatedAt(subject.At), Kind: fact.TooLarge, Reason: flaw.JoinsTooCostly})
	return false
}

// Resolve merges layers, settles competing facts, finds the guests and binds the policies.
func Resolve(subjects []*fact.Subject, options Options) []*fact.Subject {
	j := joiner{budget.New(context.Background())}
	j.joinCopies(subjects)
	sent := sentFiles(subjects)
	subjects = mergeLayers(j.joinEntrances(withoutFollowedGuesses(subjects, options.fileOf)))
	j.joinStarts(joinLocalImages(subjects, options.fileOf), subjects)
	joinRented(subjects)
	joinMachines(subjects)
	joinControllers(subjects)
	holdToReleases(subjects)
	for _, subject := range subjects {
		subject.OwnHosts = options.OwnHosts
		deriveFromVariables(subject)
		checkGuestFilters(subject)
		settle(subject)
		assignRole(subject, options)
	}
	bindPolicies(subjects, options.Trust)
	joinAgents(subjects)
	joinWithdrawals(subjects)
	joinNeighbours(subjects)
	joinCopiedSettings(subjects)
	joinHouses(subjects, sent, options.ReachOf)
	for _, subject := range subjects {
		atCurrent(subject)
		stateGaps(subject)
	}
	return subjects
}
