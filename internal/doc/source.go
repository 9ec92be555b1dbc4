package doc

import (
	"sort"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Source is text whose offsets can be turned into positions in a file. It is
// a whole file, or text embedded in one, such as a script in a JSON string.
type Source struct {
	// Path is relative to the target's root. It is absolute for a file that the auditor supplied.
	Path string
	Text string
	// SavedAs is the file to which a script writes the text.
	SavedAs string

	indexOnce  sync.Once
	lineStarts []int
	// outer and anchors place embedded text.
	outer   *Source
	anchors []anchor
	// isSlice says that the text stands in outer as it is, from the offset base.
	isSlice bool
	base    int
	// place takes the part of the anchors for assembled text.
	place func(start, end int) fact.Origin
}

// anchor ties a word of embedded text to its offsets in the file.
type anchor struct{ inner, innerEnd, outer, outerEnd int }

// NewSource wraps the decoded text of a file.
func NewSource(path, text string) *Source { return &Source{Path: path, Text: text} }

// Lines returns some lines of the text, from 1, which keep their positions.
func (s *Source) Lines(first, last int) *Source {
	start := s.offset(first, 1)
	end := max(start, s.offset(last, 1)+len(s.Line(last)))
	return &Source{Path: s.Path, Text: s.Text[start:end], outer: s, isSlice: true, base: start}
}

// Start is the position of the first character.
func (s *Source) Start() fact.Position { return s.At(0) }

// At returns the position of a byte offset. Columns count bytes.
func (s *Source) At(offset int) fact.Position {
	if s.isSlice {
		return s.outer.At(s.base + offset)
	}
	if s.place != nil {
		return s.place(offset, offset).At.Start()
	}
	if s.outer != nil {
		return s.outer.At(s.anchorBefore(offset).outer)
	}
	starts := s.lines()
	line := max(sort.SearchInts(starts, offset+1), 1)
	return fact.Position{Path: s.Path, Line: line, Column: max(offset-starts[line-1], 0) + 1}
}

// AtLine returns the position of a line and column of the text, both from 1.
func (s *Source) AtLine(line, column int) fact.Position {
	if starts := s.lines(); s.outer == nil && line > 0 && line < len(starts) && column > 0 && column <= starts[line]-starts[line-1] {
		return fact.Position{Path: s.Path, Line: line, Column: column}
	}
	return s.At(s.offset(line, column))
}

// Line returns a line of the text, from 1, without its end.
func (s *Source) Line(number int) string {
	if number < 1 || number > len(s.lines()) {
		return ""
	}
	end := len(s.Text)
	if number < len(s.lines()) {
		end = s.offset(number+1, 1)
	}
	return strings.TrimSuffix(s.Text[s.offset(number, 1):end], "\n")
}

// Offset returns the byte offset of a position in a whole file.
func (s *Source) Offset(at fact.Position) int { return s.offset(at.Line, at.Column) }

func (s *Source) offset(line, column int) int {
	starts := s.lines()
	return min(starts[min(max(line, 1), len(starts))-1]+max(column, 1)-1, len(s.Text))
}

func (s *Source) lines() []int {
	s.indexOnce.Do(func() {
		s.lineStarts = make([]int, 1, 1+strings.Count(s.Text, "\n"))
		for end := 0; ; {
			next := strings.IndexByte(s.Text[end:], '\n')
			if end += next + 1; next < 0 || end == len(s.Text) {
				return
			}
			s.lineStarts = append(s.lineStarts, end)
		}
	})
	return s.lineStarts
}

// alignmentReach is how far past the previous word the next is looked for:
// enough for indentation and a few comment lines.
const alignmentReach = 1024

// maxAnchors bounds the words that are placed. Later ones share the position of the last.
const maxAnchors = 500_000

// Embed places text that was decoded from the file at a position: a folded
// YAML scalar, an escaped JSON string, a continued Dockerfile line. It finds
// each word in turn, so that it needs no knowledge of the quoting in between.
func (s *Source) Embed(text string, at fact.Position) *Source {
	if s.outer != nil {
		return s.outer.Embed(text, at)
	}
	cursor := s.offset(at.Line, at.Column)
	embedded := &Source{Path: s.Path, Text: text, outer: s, anchors: []anchor{{outer: cursor}}}
	for inner := 0; inner < len(text) && len(embedded.anchors) < maxAnchors; {
		length := strings.IndexAny(text[inner:], " \t\n\"'\\")
		if length < 0 {
			length = len(text) - inner
		}
		if end := s.past(cursor, text[inner:inner+length]); end > cursor {
			embedded.anchors = append(embedded.anchors, anchor{inner: inner, innerEnd: inner + length, outer: end - length, outerEnd: end})
			cursor = end
		}
		inner += length + 1
	}
	return embedded.withLeadingQuotes()
}

// past returns the end of a word that follows soon after an offset, or else the offset.
func (s *Source) past(offset int, word string) int {
	if found := strings.Index(s.Text[offset:min(offset+len(word)+alignmentReach, len(s.Text))], word); found >= 0 {
		return offset + found + len(word)
	}
	return offset
}

// withLeadingQuotes lets the quotes before a word share its position rather than the previous word's.
func (s *Source) withLeadingQuotes() *Source {
	for i := 1; i < len(s.anchors); i++ {
		start := len(strings.TrimRight(s.Text[:s.anchors[i].inner], "\"'\\"))
		if start > s.anchors[i-1].inner || start == 0 {
			s.anchors[i].inner = start
		}
	}
	return s
}
