package space

import (
	"encoding/binary"
	"slices"
)

// maxStates bounds the exploration of one pattern.
const maxStates = 20_000

// An explorer runs all patterns side by side over every text that the first
// accepts, shortest first, and keeps one text for each way in which they end.
// It steers into adverse patterns only: elsewhere a byte that no pattern names
// is in as few favourable patterns as any.
type explorer struct {
	separator byte
	// patterns are the sampled one, then the adverse ones, then the favourable.
	patterns []*pattern
	steering int
}

// A thread is a pattern that can still match, with its states.
type thread struct {
	pattern int
	states  []int
}

type frontier struct {
	text    string
	threads []thread
}

func newExplorer(own *pattern, separator byte, favourable, adverse []Set) *explorer {
	e := &explorer{separator: separator, patterns: []*pattern{own}}
	e.add(adverse)
	e.steering = len(e.patterns)
	e.add(favourable)
	return e
}

func (e *explorer) add(sets []Set) {
	for _, set := range sets {
		globs, _ := set.(Globs)
		for i := range globs.patterns {
			if e.patterns[0].mayOverlap(&globs.patterns[i]) {
				e.patterns = append(e.patterns, &globs.patterns[i])
			}
		}
	}
}

func (e *explorer) explore(budget *Budget) (values []string, complete bool) {
	var start frontier
	for i, each := range e.patterns {
		start.threads = append(start.threads, thread{pattern: i, states: each.enter(nil, 0)})
	}
	seen, endings := map[string]bool{}, map[string]bool{}
	for queue := []frontier{start}; len(queue) > 0; queue = queue[1:] {
		at := queue[0]
		following := e.nextBytes(at)
		if len(seen) > maxStates || !budget.spend(len(at.threads)*len(following)) {
			return values, false
		}
		if ending, accepted := e.ending(at); accepted && !endings[ending] {
			endings[ending] = true
			values = append(values, at.text[min(1, len(at.text)):])
		}
		for _, c := range following {
			if next, alive := e.advance(at, c); alive && !seen[e.key(next)] {
				seen[e.key(next)] = true
				queue = append(queue, next)
			}
		}
	}
	return values, true
}

func (e *explorer) afterSeparator(at frontier) bool {
	return at.text != "" && at.text[len(at.text)-1] == e.separator
}

// ending identifies the patterns that accept a text, if the sampled one does.
func (e *explorer) ending(at frontier) (string, bool) {
	if e.afterSeparator(at) || !e.patterns[0].accepts(at.threads[0].states) {
		return "", false
	}
	var ending []byte
	for _, each := range at.threads {
		if e.patterns[each.pattern].accepts(each.states) {
			ending = binary.AppendUvarint(ending, uint64(each.pattern))
		}
	}
	// The empty text is kept apart, since some axes have no use for it.
	return string(append(ending, byte(min(len(at.text), 1)))), true
}

func (e *explorer) nextBytes(at frontier) []byte {
	if at.text == "" {
		return []byte{e.separator}
	}
	named, steered := []byte{e.separator}, 1
	for _, each := range at.threads {
		if named = e.patterns[each.pattern].literals(named, each.states); each.pattern < e.steering {
			steered = len(named)
		}
	}
	next := append([]byte{freshByte(named)}, named[:steered]...)
	if e.afterSeparator(at) {
		return slices.Delete(next, 1, 2)
	}
	return next
}

// freshByte returns a byte that no pattern names here, a readable one if it can.
func freshByte(named []byte) byte {
	for _, c := range []byte("xzqyjkwvu_-") {
		if !slices.Contains(named, c) {
			return c
		}
	}
	return 0xff // never part of UTF-8
}

func (e *explorer) advance(at frontier, c byte) (frontier, bool) {
	next := frontier{text: at.text + string([]byte{c})}
	for _, each := range at.threads {
		states := e.patterns[each.pattern].step(each.states, c, e.separator)
		if len(states) > 0 {
			next.threads = append(next.threads, thread{pattern: each.pattern, states: states})
		} else if each.pattern == 0 {
			return next, false
		}
	}
	return next, true
}

func (e *explorer) key(at frontier) string {
	key := []byte{0}
	if e.afterSeparator(at) {
		key[0] = 1
	}
	for _, each := range at.threads {
		key = binary.AppendUvarint(binary.AppendUvarint(key, uint64(each.pattern)), uint64(len(each.states)))
		for _, state := range each.states {
			key = binary.AppendUvarint(key, uint64(state))
		}
	}
	return string(key)
}
