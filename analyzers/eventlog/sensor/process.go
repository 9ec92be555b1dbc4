package sensor

import (
	"cmp"
	"slices"
	"sort"
	"time"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A span is a run's consecutive records, where the numbers count for a process. One process may
// serve several runs in turn, and each that resumes a run starts again from zero.
type span struct {
	stretch
	run         *run
	from, until time.Time
}

func (r *run) observeSpan(event *eventlog.Event, at fact.Position) {
	if last := len(r.spans) - 1; last >= 0 && r.spans[last].last == *event.Seq-1 {
		r.spans[last].last = *event.Seq
		r.spans[last].until = later(r.spans[last].until, event.Time)
	} else if r.keep(&r.notes, at) {
		r.spans = append(r.spans, span{stretch{first: *event.Seq, last: *event.Seq, at: at}, r, event.Time, event.Time})
	}
}

func later(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}

// spanEnds lists the spans of all runs by their last number, in the order in which they ended.
type spanEnds map[int64][]span

func endsOf(runs []*run) spanEnds {
	ends := spanEnds{}
	for _, each := range runs {
		for _, one := range each.spans {
			ends[one.last] = append(ends[one.last], one)
		}
	}
	for _, spans := range ends {
		slices.SortStableFunc(spans, func(a, b span) int { return a.until.Compare(b.until) })
	}
	return ends
}

// handOver reports whether a process reached the number before a span, either in the same run or in another since a time.
func (e spanEnds) handOver(next span, since time.Time) bool {
	spans := e[next.first-1]
	i := sort.Search(len(spans), func(i int) bool { return spans[i].until.After(next.from) }) - 1
	return i >= 0 && (spans[i].run == next.run || !spans[i].until.Before(since))
}

// processGaps finds the spans that neither start a process nor follow on from a record.
func (r *run) processGaps(ends spanEnds) []fact.Fact {
	slices.SortStableFunc(r.spans, func(a, b span) int { return cmp.Or(a.from.Compare(b.from), cmp.Compare(a.first, b.first)) })
	var gap *fact.Gap
	var previous span
	for i, next := range r.spans {
		isRepeated := next.first >= previous.first && next.first <= previous.last && !next.from.After(previous.until)
		switch {
		case i > 0 && isRepeated:
			next.first, next.last, next.until = previous.first, max(previous.last, next.last), later(previous.until, next.until)
		case i == 0, next.first == 0, next.first-1 == previous.last, ends.handOver(next, previous.until):
		case gap != nil:
			gap.Others++
		default:
			gap = &fact.Gap{Origin: fact.StatedAt(next.at), To: next.first - 1}
			if previous.last < next.first {
				gap.From = previous.last + 1
			}
		}
		previous = next
	}
	if gap == nil {
		return nil
	}
	return []fact.Fact{gap}
}
