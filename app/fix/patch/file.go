// Package patch changes one setting in a file and leaves every other byte. It knows syntax, and nothing of findings.
package patch

import (
	"bytes"
	"errors"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/aymanbagabas/go-udiff"
	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// An Edit replaces some bytes of a File's Text.
type Edit = udiff.Edit

// A Span is a stretch of a File's Text.
type Span struct{ Start, End int }

func (s Span) holds(offset int) bool { return s.Start <= offset && offset < s.End }

func (s Span) becomes(text string) []Edit { return []Edit{{Start: s.Start, End: s.End, New: text}} }

// A File is a text as analyzers see it, with what it takes to save it as it was. It never changes.
type File struct {
	*doc.Source
	// raw is UTF-8 with the file's own line ends, and mark its byte order mark as saved.
	raw, mark string
	// wide is set for UTF-16.
	wide    encoding.Encoding
	outline func() outline
}

var errEncoding = errors.New("it would not be saved again byte for byte")

// Open decodes a file's bytes.
func Open(name string, saved []byte) (*File, error) {
	file := File{raw: string(saved)}
	for mark, wide := range map[string]encoding.Encoding{
		"\xEF\xBB\xBF": nil,
		"\xFF\xFE":     unicode.UTF16(unicode.LittleEndian, unicode.IgnoreBOM),
		"\xFE\xFF":     unicode.UTF16(unicode.BigEndian, unicode.IgnoreBOM),
	} {
		if bytes.HasPrefix(saved, []byte(mark)) {
			file.raw, file.mark, file.wide = file.raw[len(mark):], mark, wide
		}
	}
	if file.wide != nil {
		file.raw, _ = file.wide.NewDecoder().String(file.raw) // the comparison below catches a failure
	}
	opened := file.holding(name, file.raw)
	if !bytes.Equal(opened.Saved(), saved) || opened.Text != doc.Decode(saved) {
		return nil, errEncoding
	}
	return opened, nil
}

func (f *File) holding(name, raw string) *File {
	text := strings.ReplaceAll(raw, "\r\n", "\n")
	if !strings.Contains(raw, "\n") {
		text = strings.ReplaceAll(raw, "\r", "\n")
	}
	next := &File{Source: doc.NewSource(name, text), raw: raw, mark: f.mark, wide: f.wide}
	next.outline = sync.OnceValue(func() outline { return outlineOf(next.Source) })
	return next
}

// Saved returns the bytes to write.
func (f *File) Saved() []byte {
	saved := f.raw
	if f.wide != nil {
		saved, _ = f.wide.NewEncoder().String(saved) // UTF-16 holds every character
	}
	return []byte(f.mark + saved)
}

// IsUTF8 reports whether a diff can show the file as it is saved.
func (f *File) IsUTF8() bool { return f.wide == nil && utf8.ValidString(f.raw) }

// Loads reports whether the file parses. One whose syntax is not known does.
func (f *File) Loads() bool { return !f.outline().isBroken }

// SpanOf returns the stretch that a position names.
func (f *File) SpanOf(at fact.Position) Span {
	start := f.Offset(at)
	if at.Column == 0 {
		start = skipAny(f.Text, start, blanks)
	}
	if at.EndLine == 0 {
		return Span{start, len(strings.TrimRight(f.Text[:lineEnd(f.Text, start)], blanks))}
	}
	return Span{start, max(start, f.Offset(fact.Position{Line: at.EndLine, Column: at.EndColumn}))}
}

// Apply returns the file after edits that do not overlap. A new line ends as the one that it is put in does.
func (f *File) Apply(edits []Edit) (*File, error) {
	edits = slices.Clone(edits)
	for i, edit := range edits {
		start := f.rawOffset(edit.Start)
		edits[i] = Edit{Start: start, End: f.rawOffset(edit.End), New: strings.ReplaceAll(edit.New, "\n", f.lineEndAt(start))}
	}
	raw, err := udiff.Apply(f.raw, edits)
	return f.holding(f.Path, raw), err
}

func (f *File) rawOffset(offset int) (raw int) {
	if len(f.raw) == len(f.Text) {
		return offset
	}
	for ; offset > 0; offset-- {
		if strings.HasPrefix(f.raw[min(raw, len(f.raw)):], "\r\n") {
			raw++
		}
		raw++
	}
	return raw
}

func (f *File) lineEndAt(raw int) string {
	end := lineEnd(f.raw, min(raw, len(f.raw)))
	if end == len(f.raw) {
		end = strings.LastIndexByte(f.raw, '\n')
	}
	switch {
	case end < 0 && strings.Contains(f.raw, "\r"):
		return "\r"
	case end > 0 && f.raw[end-1] == '\r':
		return "\r\n"
	}
	return "\n"
}

// Shifted returns where a span is after edits. It is not kept if they touch it.
func (s Span) Shifted(edits []Edit) (moved Span, isKept bool) {
	moved = s
	for _, edit := range edits {
		growth := len(edit.New) - (edit.End - edit.Start)
		switch {
		case edit.End <= s.Start:
			moved.Start, moved.End = moved.Start+growth, moved.End+growth
		case edit.Start <= s.End:
			return s, false
		}
	}
	return moved, true
}
