package doc

import "github.com/bulkhead-lint/bulkhead/internal/fact"

// Assembled returns the text that a script of this source puts together, and saves under a name.
// place says where each stretch of it was written, and on what condition.
func (s *Source) Assembled(name, text string, place func(start, end int) fact.Origin) *Source {
	return &Source{Path: s.Path, Text: text, SavedAs: name, outer: s, place: place}
}

// Origin is that of a setting which the bytes from start up to end state.
func (s *Source) Origin(start, end int) fact.Origin {
	if s.place != nil {
		return s.place(start, end)
	}
	return fact.StatedAt(s.Span(start, end))
}
