package doc

import (
	"sort"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Stretch is a part of a text, which knows where its bytes from start up to end were written.
type Stretch struct {
	Text string
	Span func(start, end int) fact.Position
}

// Pinned returns a stretch that is written nowhere, and so stands wholly on one position.
func Pinned(text string, at fact.Position) Stretch {
	return Stretch{Text: text, Span: func(int, int) fact.Position { return at }}
}

// Joined returns the text that one or more stretches make, as a template of this source renders it.
func (s *Source) Joined(stretches ...Stretch) *Source {
	var text strings.Builder
	starts := make([]int, len(stretches))
	for i, each := range stretches {
		starts[i] = text.Len()
		text.WriteString(each.Text)
	}
	return s.Assembled("", text.String(), func(start, end int) fact.Origin {
		i := max(sort.SearchInts(starts, start+1)-1, 0)
		return fact.StatedAt(stretches[i].Span(start-starts[i], min(end-starts[i], len(stretches[i].Text))))
	})
}

// Relay returns where a position of the bare text, counted in its own lines, was written.
func (s *Source) Relay(at fact.Position) fact.Position {
	start := s.offset(at.Line, at.Column)
	relayed := s.Span(start, max(start, s.offset(at.EndLine, at.EndColumn)))
	relayed.Key = at.Key
	return relayed
}
