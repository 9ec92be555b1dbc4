package container

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// SkipImageStart records that the image's own command does not run, and so sets up no firewall.
func (w Workload) SkipImageStart() {
	for _, filter := range fact.All[fact.GuestFilter](w.Subject) {
		w.Subject.Facts = slices.DeleteFunc(slices.Clone(w.Subject.Facts), filter.Gives)
	}
}

// StartImageAsLastUser records that the image's own command runs as the user who was stated last.
func (w Workload) StartImageAsLastUser() {
	for filter := range fact.Of[fact.GuestFilter](w.Subject) {
		filter.StartAsLastUser(w.Subject)
	}
}
