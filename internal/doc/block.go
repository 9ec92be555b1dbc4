package doc

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// EmbedLines is Embed that places every byte, where each line of the text stands in the file as it is, as in a YAML block.
func (s *Source) EmbedLines(text string, at fact.Position) *Source {
	var stretches []Stretch
	cursor := s.offset(at.Line, at.Column)
	for line := range strings.Lines(text) {
		written := strings.TrimSuffix(line, "\n")
		end := s.past(cursor, written)
		if end == cursor && written != "" {
			return s.Embed(text, at)
		}
		first := end - len(written)
		stretches, cursor = append(stretches, Stretch{Text: line, Span: func(start, end int) fact.Position { return s.Span(first+start, first+end) }}), end
	}
	if len(stretches) == 0 {
		return s.Embed(text, at)
	}
	return s.Joined(stretches...)
}
