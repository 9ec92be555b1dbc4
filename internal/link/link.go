// Package link joins the facts of one run across files, so that rules judge
// what takes effect rather than what one file says.
package link

import "github.com/bulkhead-lint/bulkhead/internal/fact"

// Options say who counts as a guest beyond what the facts show.
type Options struct {
	AllWorkloads bool
	// Trust lets the target's own policies lower findings.
	Trust bool
	// IsGuest, if set, overrules the facts for the workloads that it has an answer for.
	IsGuest func(*fact.Subject) (isGuest, decided bool)
	// OwnHosts are the organisation's own.
	OwnHosts []fact.HostPattern
}

// Resolve merges layers, settles competing facts, finds the guests and binds the policies.
func Resolve(subjects []*fact.Subject, options Options) []*fact.Subject {
	joinCopies(subjects)
	subjects = mergeLayers(joinEntrances(subjects))
	joinLocalImages(subjects)
	joinRented(subjects)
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
	joinNeighbours(subjects)
	joinCopiedSettings(subjects)
	for _, subject := range subjects {
		atCurrent(subject)
		stateGaps(subject)
	}
	return subjects
}
