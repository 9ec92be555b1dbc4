package sensor

import (
	"math"
	"time"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// usage sums what a run's events show, and keeps the totals that the log itself states.
type usage struct {
	// isTimed is false where the log cannot say when a run began.
	isTimed     bool
	first, last time.Time

	tokens, calls, results, bytes, seconds meter
	stated                                 map[fact.Resource]*fact.Usage
}

type meter struct {
	total int64
	at    fact.Position
}

func (m *meter) add(amount int64, at fact.Position) {
	if amount > 0 {
		m.total, m.at = m.total+min(amount, math.MaxInt64-m.total), at
	}
}

func (u *usage) account(event *eventlog.Event, at fact.Position) {
	u.tokens.add(event.Tokens, at)
	if event.Decision != eventlog.Denied {
		u.bytes.add(event.Bytes, at)
	}
	switch {
	case event.IsResult:
		u.results.add(1, at)
	case event.Class == fact.ToolEvent && event.TookEffect():
		u.calls.add(1, at)
	case event.Class == fact.BudgetEvent && event.Used != nil:
		u.state(event, at)
	}
	// Clean-up may come long after the work.
	if u.isTimed && !event.Time.IsZero() && event.Class != fact.StopEvent {
		if u.first.IsZero() || event.Time.Before(u.first) {
			u.first = event.Time
		}
		if event.Time.After(u.last) {
			u.last, u.seconds.at = event.Time, at
		}
		u.seconds.total = int64(u.last.Sub(u.first).Seconds())
	}
}

// state keeps the highest total. A limit that was crossed stays, whatever is stated later.
func (u *usage) state(event *eventlog.Event, at fact.Position) {
	known := u.stated[event.Resource]
	if known == nil {
		known = &fact.Usage{Resource: event.Resource}
		u.stated[event.Resource] = known
	}
	if isCrossed := known.Limit > 0 && known.Used > known.Limit; !isCrossed && event.Limit > 0 {
		known.Limit = event.Limit
	}
	if *event.Used >= known.Used {
		known.Used, known.At = *event.Used, at
	}
}

func (u *usage) totals() []fact.Fact {
	// A log may hold the decision on each call, its result, or both.
	calls := u.calls
	if u.results.total > calls.total {
		calls = u.results
	}
	var totals []fact.Fact
	for _, counted := range []struct {
		resource fact.Resource
		meter
	}{{fact.Tokens, u.tokens}, {fact.ToolCalls, calls}, {fact.WallClock, u.seconds}, {fact.NetworkBytes, u.bytes}} {
		total := &fact.Usage{Resource: counted.resource}
		if stated := u.stated[counted.resource]; stated != nil {
			total = stated
		}
		if counted.total > total.Used {
			total.Used, total.At = counted.total, counted.at
		}
		if total.Used > 0 {
			totals = append(totals, total)
		}
	}
	return totals
}
