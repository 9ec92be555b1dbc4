package sensor

import (
	"slices"
	"time"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// approvals pairs transitions with approvals when the log ends, since either may be read first.
type approvals struct {
	given  map[string]approval
	claims []claim
}

type approval struct {
	time time.Time
	// kind is empty when the approval does not say what it is for.
	kind fact.TransitionKind
}

// A claim is a transition that names an approval, or none.
type claim struct {
	*fact.UnapprovedTransition
	time     time.Time
	approval string
}

func (r *run) observeApproval(event *eventlog.Event, at fact.Position) {
	switch {
	case !event.TookEffect():
	case event.Reviewer != "" && event.ID != "" && (event.Class == fact.ApprovalEvent || slices.Contains(event.Also, fact.ApprovalEvent)):
		id := kept(event.ID)
		if earlier, known := r.given[id]; known && earlier.time.Before(event.Time) || !known && !r.keep(&r.notes, at) {
			return
		}
		r.given[id] = approval{time: event.Time, kind: event.Transition}
	case event.Transition != "" && (event.Class != fact.ApprovalEvent || event.ID == ""):
		made := claim{
			UnapprovedTransition: &fact.UnapprovedTransition{Origin: fact.StatedAt(at), Kind: event.Transition, What: kept(event.Object())},
			time:                 event.Time, approval: kept(event.Approval),
		}
		if !r.covers(made) && r.isFirst(note{kind: string(made.Kind), host: made.What, detail: made.approval}, at) {
			r.claims = append(r.claims, made)
		}
	}
}

func (a *approvals) covers(made claim) bool {
	given, found := a.given[made.approval]
	return found && !given.time.After(made.time) && (given.kind == "" || given.kind == made.Kind)
}

func (a *approvals) unapproved() []fact.Fact {
	var found []fact.Fact
	for _, made := range a.claims {
		if !a.covers(made) {
			found = append(found, made.UnapprovedTransition)
		}
	}
	return found
}
