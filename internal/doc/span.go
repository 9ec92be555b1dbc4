package doc

import (
	"sort"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Span returns the position of the bytes from start up to end.
func (s *Source) Span(start, end int) fact.Position {
	if s.isSlice {
		return s.outer.Span(s.base+start, s.base+end)
	}
	if s.place != nil {
		return s.place(start, end).At
	}
	if s.outer != nil {
		last := s.anchorBefore(end - 1)
		return s.outer.Span(s.anchorBefore(start).outer, last.outerEnd-max(last.innerEnd-end, 0))
	}
	at := s.At(start)
	if end = min(end, len(s.Text)); end > start {
		at.EndLine, at.EndColumn = at.Line, at.Column+end-start
		if starts := s.lines(); at.Line < len(starts) && end > starts[at.Line] {
			last := s.At(end - 1)
			at.EndLine, at.EndColumn = last.Line, last.Column+1
		}
	}
	return at
}

func (s *Source) anchorBefore(offset int) anchor {
	after := sort.Search(len(s.anchors), func(i int) bool { return s.anchors[i].inner > offset })
	return s.anchors[max(after-1, 0)]
}

// WithEnd ends a position in a file of lines and words: with its line if it starts that, else with its word.
func (s *Source) WithEnd(at fact.Position) fact.Position {
	line := s.Line(at.Line)
	if at.EndLine > 0 || at.Column < 1 || at.Column > len(line) {
		return at
	}
	rest := strings.TrimRight(line[at.Column-1:], " \t")
	if rest != "" && strings.TrimLeft(line[:at.Column-1], " \t") != "" {
		if length := strings.IndexAny(rest[1:min(len(rest), alignmentReach)], " \t\"',;"); length >= 0 {
			rest = rest[:1+length]
		}
	}
	at.EndLine, at.EndColumn = at.Line, at.Column+max(len(rest), 1)
	return at
}

// locate gives everything below a node its key path, and stretches a key over a value on its line.
func (n *Node) locate() {
	keys := make([]fact.KeyPath, len(n.Children))
	for i, child := range n.Children {
		keys[i] = fact.KeyPath{Parent: n.At.Key, Name: child.Key}
		if child.At.Key = &keys[i]; n.Kind == List {
			keys[i].Item = i + 1
		} else if child.KeyAt.Key = &keys[i]; child.At.EndLine == child.KeyAt.Line && child.At.EndColumn > child.KeyAt.EndColumn {
			child.KeyAt = child.KeyAt.Through(child.At)
		}
		child.locate()
	}
}

// Renamed returns the edit that gives a member another key.
func (n *Node) Renamed(key string) fact.Edit { return fact.Edit{At: n.KeyAt, Old: n.Key, New: key} }

// Changed returns the edit that gives a scalar another value, in the same quotes.
func (n *Node) Changed(value string) fact.Edit { return fact.Edit{At: n.At, Old: n.Value, New: value} }
