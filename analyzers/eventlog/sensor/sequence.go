package sensor

import (
	"maps"
	"slices"
	"sort"

	"github.com/bulkhead-lint/bulkhead/analyzers/eventlog"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// maxStretches is more disorder than batching causes, and bounds the cost of an insertion.
const maxStretches = 4096

// A sequence holds the numbers seen so far, in any order, as sorted stretches.
type sequence struct {
	stretches []stretch
}

type stretch struct {
	first, last int64
	// at is where the first number stands.
	at fact.Position
}

func (r *run) observeSequence(event *eventlog.Event, at fact.Position) {
	if event.Seq == nil {
		return
	}
	if event.CountsForProcess {
		r.observeSpan(event, at)
		return
	}
	numbers := r.sequences[event.Source]
	if numbers == nil {
		if numbers = r.sequenceOf(kept(event.Source), at); numbers == nil {
			return
		}
	}
	before := len(numbers.stretches)
	switch {
	case numbers.extend(*event.Seq, at):
		r.notes += allowance(before - len(numbers.stretches))
	case before == maxStretches:
		r.overflowed(at)
	case r.keep(&r.notes, at):
		numbers.insert(*event.Seq, at)
	}
}

func (r *run) sequenceOf(source string, at fact.Position) *sequence {
	if r.sequences[source] == nil && r.keep(&r.facts, at) {
		r.sequences[source] = &sequence{}
	}
	return r.sequences[source]
}

// following returns the index of the first stretch that starts after a number.
func (s *sequence) following(number int64) int {
	return sort.Search(len(s.stretches), func(i int) bool { return s.stretches[i].first > number })
}

// extend adds a number that lies in or next to a stretch, and reports whether it did.
func (s *sequence) extend(number int64, at fact.Position) bool {
	next := s.following(number)
	joinsPrevious := next > 0 && number-1 <= s.stretches[next-1].last
	joinsNext := next < len(s.stretches) && s.stretches[next].first-1 == number
	switch {
	case joinsPrevious && joinsNext:
		s.stretches[next-1].last = s.stretches[next].last
		s.stretches = slices.Delete(s.stretches, next, next+1)
	case joinsPrevious:
		s.stretches[next-1].last = max(s.stretches[next-1].last, number)
	case joinsNext:
		s.stretches[next].first, s.stretches[next].at = number, at
	}
	return joinsPrevious || joinsNext
}

func (s *sequence) insert(number int64, at fact.Position) {
	s.stretches = slices.Insert(s.stretches, s.following(number), stretch{first: number, last: number, at: at})
}

// gaps leaves out what may be missing before the first record, since logs are rotated.
func (r *run) gaps() []fact.Fact {
	var gaps []fact.Fact
	for _, source := range slices.Sorted(maps.Keys(r.sequences)) {
		if seen := r.sequences[source].stretches; len(seen) > 1 {
			gaps = append(gaps, &fact.Gap{Origin: fact.StatedAt(seen[1].at), Emitter: source, From: seen[0].last + 1, To: seen[1].first - 1, Others: len(seen) - 2})
		}
	}
	return gaps
}
