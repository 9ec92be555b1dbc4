// Package eventlog defines the event that every log is read into. It follows
// bulkhead's own format, which schema/event.cue describes.
package eventlog

import (
	"cmp"
	"time"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Decision is what became of a request.
type Decision string

// The decisions.
const (
	Proposed Decision = "proposed" // asked for, and not decided yet
	Allowed  Decision = "allow"
	Denied   Decision = "deny"
	Audited  Decision = "audit" // it broke a rule that only logs, and went ahead
	Failed   Decision = "error" // nothing refused it, and it did not happen
)

// Event is one thing that happened in a run. docs/events.md says which fields each class has.
type Event struct {
	Run   string
	Time  time.Time
	Class fact.EventClass
	// Source is the component that wrote the event. Seq counts that source's events in the run.
	Source string
	Seq    *int64

	Decision                      Decision
	Reason, Operation, Path, Tool string
	// ID identifies a tool call, an external change or an approval.
	ID string
	// Transition marks a gain in privilege, and Approval is the ID of the approval for it.
	Transition                     fact.TransitionKind
	Approval, Capability, Reviewer string

	Host, Address string
	Port          int
	Purpose       fact.Purpose
	Bytes         int64

	Resource fact.Resource
	Used     *int64
	Limit    int64

	// The rest is what only other products' logs say.

	// CountsForProcess marks a Seq that goes on from one run of a process to its next, and starts again with each process.
	CountsForProcess bool
	// Also lists the further classes that the same record shows.
	Also []fact.EventClass
	// Tokens is what this one event used.
	Tokens int64
	// IsResult marks the end of a tool call, whose decision may have had an event of its own.
	IsResult bool
	// IsTentative marks a stop after which the run may rightly go on.
	IsTentative bool
	// Off is a safeguard that the event shows to be off. Reason then names the setting.
	Off fact.GuardName
}

// TookEffect reports whether what the event records went ahead.
func (e *Event) TookEffect() bool {
	return e.Decision == Allowed || e.Decision == Audited || e.Decision == "" && e.Class == fact.MutationEvent
}

// Object names what the event is about.
func (e *Event) Object() string { return cmp.Or(e.Host, e.Tool, e.Path, e.Capability, e.Operation) }
