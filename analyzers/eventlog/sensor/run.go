package sensor

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/hole"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// A run holds the sensors of one run.
type run struct {
	*Sensors
	id    string
	start fact.Position

	events  int
	classes []fact.EventClass
	denials burst
	traffic
	usage
	ending
	approvals
	sequences map[string]*sequence
	spans     []span
	// found holds the facts that one event was enough for, and noted their keys.
	found []fact.Fact
	noted map[note]bool
}

// A note tells apart the facts of one kind.
type note struct {
	kind, host, detail string
}

func newRun(sensors *Sensors, id string, byClient bool, start fact.Position) *run {
	return &run{
		Sensors: sensors, id: id, start: start, noted: map[note]bool{}, sequences: map[string]*sequence{},
		traffic:   traffic{contacted: map[uint64]bool{}},
		usage:     usage{isTimed: !byClient, stated: map[fact.Resource]*fact.Usage{}},
		approvals: approvals{given: map[string]approval{}},
	}
}

func (r *run) observe(event *eventlog.Event, at fact.Position) {
	r.events++
	r.saw(event.Class)
	for _, class := range event.Also {
		r.saw(class)
	}
	if event.Decision == eventlog.Denied {
		r.denials.count(event, at, r.options.Denials, r.options.Window)
	}
	if event.Class == fact.NetworkEvent && event.Host != "" {
		r.observeRequest(event, at)
	}
	if event.Decision == eventlog.Audited {
		r.observeBreach(event, at)
	}
	if event.Off != "" && r.isFirst(note{kind: string(event.Off)}, at) {
		r.found = append(r.found, &fact.Safeguard{Origin: fact.StatedAt(at), Name: event.Off, Detail: event.Reason})
	}
	r.observeSequence(event, at)
	r.observeApproval(event, at)
	r.account(event, at)
	r.observeEnding(event, at)
}

func (r *run) saw(class fact.EventClass) {
	if class != "" && !slices.Contains(r.classes, class) {
		r.classes = append(r.classes, class)
	}
}

// isFirst reports whether a fact is new, and may still be kept. The note's texts must be kept ones.
func (r *run) isFirst(key note, at fact.Position) bool {
	if r.noted[key] || !r.keep(&r.facts, at) {
		return false
	}
	r.noted[key] = true
	return true
}

func (r *run) observeBreach(event *eventlog.Event, at fact.Position) {
	if object := kept(event.Object()); r.isFirst(note{kind: "breach", host: object}, at) {
		r.found = append(r.found, &fact.Loophole{
			Origin: fact.StatedAt(at).WithFix(remedy.MakeRuleBlock), Setting: object,
			Opens: hole.LoggedRuleBroken.With(object),
		})
	}
}

func (r *run) state(subject *fact.Subject, ends spanEnds) {
	observed := slices.DeleteFunc(fact.AllEventClasses(), func(class fact.EventClass) bool { return !slices.Contains(r.classes, class) })
	subject.Add(&fact.Recording{Origin: fact.StatedAt(r.start), Events: r.events, Classes: observed})
	subject.Add(r.found...)
	subject.Add(slices.Concat(
		r.denials.facts(fact.Denials), r.churn.facts(fact.NewHosts),
		r.gaps(), r.processGaps(ends), r.totals(), r.late(), r.unapproved(),
	)...)
}
