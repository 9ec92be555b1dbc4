// Package sensor follows each run through its events and states facts about
// it. What it keeps is bounded, whatever the length of the log.
package sensor

import (
	"cmp"
	"strings"
	"time"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// Options say what counts as a burst, and what to keep.
type Options struct {
	// Denials and Hosts are the counts, within Window, that make a burst. Zero switches a sensor off.
	Denials, Hosts int
	Window         time.Duration
	// Requests keeps each distinct request that got out, for comparison with a policy.
	Requests bool
}

// Defaults leave room for a build that retries a blocked host, or installs from a handful of them.
func Defaults() Options { return Options{Denials: 10, Hosts: 20, Window: 10 * time.Minute} }

// Limits on what is kept, over all runs.
const (
	maxRuns = 5_000
	// maxFacts counts hosts, requests and transitions that become facts.
	maxFacts = 20_000
	// maxPaths is the share of those that may differ in path alone.
	maxPaths = 10_000
	// maxNotes counts what is only remembered: hosts seen, approvals, stretches of a sequence.
	maxNotes = 100_000
	maxText  = 256
)

// Sensors watch every run of some logs.
type Sensors struct {
	options Options
	runs    map[runKey]*run
	order   []*run
	hosts   map[string]hostInfo

	facts, paths, notes allowance
	// overflow is the first event that something could not be kept for.
	overflow *fact.Position
}

type runKey struct {
	format fact.Format
	id     string
}

// An allowance is the number of things that may still be kept.
type allowance int

func (a *allowance) take() bool {
	if *a == 0 {
		return false
	}
	*a--
	return true
}

// New starts with no runs.
func New(options Options) *Sensors {
	return &Sensors{options: options, runs: map[runKey]*run{}, hosts: map[string]hostInfo{}, facts: maxFacts, paths: maxPaths, notes: maxNotes}
}

// Observe takes the next event.
func (s *Sensors) Observe(format *eventlog.Format, event *eventlog.Event, at fact.Position) {
	key := runKey{format: format.Name, id: event.Run[:min(len(event.Run), maxText)]}
	current := s.runs[key]
	if current == nil && len(s.runs) >= maxRuns {
		s.overflowed(at)
		key.id, event.Run = "others", "others"
		current = s.runs[key]
	}
	if current == nil {
		key.id = strings.Clone(key.id)
		current = newRun(s, cmp.Or(kept(event.Run), "unnamed"), format.ByClient, at)
		s.runs[key], s.order = current, append(s.order, current)
	}
	current.observe(event, at)
}

// keep takes from an allowance whose end loses something, and remembers where it ended.
func (s *Sensors) keep(from *allowance, at fact.Position) bool {
	if from.take() {
		return true
	}
	s.overflowed(at)
	return false
}

func (s *Sensors) overflowed(at fact.Position) {
	if s.overflow == nil {
		s.overflow = new(at)
	}
}

// State declares a subject for each run.
func (s *Sensors) State(ctx *analyzers.Context) {
	ends := endsOf(s.order)
	for _, each := range s.order {
		each.state(ctx.Declare(fact.Subject{Kind: fact.KindRecord, Name: each.id, Label: "run " + each.id, At: each.start, Role: fact.Guest}), ends)
	}
	if s.overflow != nil {
		ctx.Report(&fact.Problem{
			Origin: fact.StatedAt(*s.overflow).WithFix(remedy.SplitLog), Kind: fact.TooLarge,
			Reason: flaw.LogTooVaried,
		})
	}
}

// kept returns a short copy of a text, which does not hold its line in memory.
func kept(text string) string { return strings.Clone(secret.Shortened(text, maxText)) }
