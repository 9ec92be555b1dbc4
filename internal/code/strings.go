package code

import (
	"encoding/json"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// A cutter takes stretches of a string from left to right, and each keeps its place in the source.
type cutter struct {
	whole *Data
	// pieces are those that are left, and offset is where the first of them starts.
	pieces []Piece
	offset int
}

func cutterOf(whole *Data) *cutter { return &cutter{whole: whole, pieces: whole.Pieces} }

func (c *cutter) cut(from, to int) *Data {
	for len(c.pieces) > 0 && c.offset+len(c.pieces[0].Text) <= from {
		c.offset, c.pieces = c.offset+len(c.pieces[0].Text), c.pieces[1:]
	}
	part := &Data{Span: c.whole.Span, Kind: Text, When: c.whole.When}
	for offset, i := c.offset, 0; i < len(c.pieces) && offset < to; i++ {
		piece := c.pieces[i]
		start, end := max(from-offset, 0), min(to-offset, len(piece.Text))
		offset += len(piece.Text)
		if piece.stands == nil && piece.End-piece.Start == len(piece.Text) {
			piece.Span = syntax.Span{Start: piece.Start + start, End: piece.Start + end}
		}
		if piece.Text = piece.Text[start:max(start, end)]; piece.Text != "" {
			part.Pieces = append(part.Pieces, piece)
		}
	}
	return part
}

// From returns a string without its first bytes.
func (d *Data) From(offset int) *Data { return cutterOf(d).cut(offset, len(d.Text())) }

// rewrite replaces stretches of a string. next is given the rest, and returns the
// offsets in it of the next stretch, or a negative start, with what takes its place.
func (d *Data) rewrite(next func(rest string) (start, end int, replacement *Data)) *Data {
	text, parts, done := d.Text(), cutterOf(d), 0
	whole := &Data{Span: d.Span, Kind: Text, When: d.When}
	for done < len(text) {
		start, end, replacement := next(text[done:])
		if start < 0 {
			break
		}
		whole.Pieces = append(whole.Pieces, parts.cut(done, done+start).Pieces...)
		if replacement == nil {
			replacement = parts.cut(done+start, done+end)
		}
		whole.Pieces, done = append(whole.Pieces, replacement.spelt()...), done+end
	}
	whole.Pieces = append(whole.Pieces, parts.cut(done, len(text)).Pieces...)
	return whole
}

// Fields splits a string at blanks outside quotes, and drops the quotes.
func (d *Data) Fields() []*Data {
	var fields []*Data
	text, parts := d.Text(), cutterOf(d)
	var open *Data
	for i := 0; i < len(text); {
		start, end := i, i+1
		switch quote := text[i]; quote {
		case ' ', '\t', '\n':
			open, i = nil, end
			continue
		case '"', '\'':
			inner, _, _ := strings.Cut(text[end:], text[i:end])
			start, end = end, end+len(inner)
			i = end + 1
		default:
			if end = len(text); strings.ContainsAny(text[i:], " \t\n\"'") {
				end = i + strings.IndexAny(text[i:], " \t\n\"'")
			}
			i = end
		}
		part := parts.cut(start, end)
		if open == nil {
			open, fields = part, append(fields, part)
			if len(part.Pieces) > 0 {
				part.Span, part.When = part.Pieces[0].Span, part.Pieces[0].When
			}
		} else {
			open.Pieces = append(open.Pieces, part.Pieces...)
		}
	}
	return fields
}

// Quoted makes one word of a string for a shell. Its unknown parts stay outside the quotes' reach.
func (d *Data) Quoted() *Data {
	quoted := Concat(d)
	quoted.Pieces = slices.Clone(quoted.Pieces)
	for i, piece := range quoted.Pieces {
		if piece.stands == nil {
			quoted.Pieces[i].Text = shellEscapes.Replace(piece.Text)
		}
	}
	return Concat(d.Beside(`"`), quoted, d.Beside(`"`))
}

var shellEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "`", "\\`", "$(", `\$(`)

// Joined puts a separator between strings.
func Joined(at syntax.Span, items []*Data, separator string) *Data {
	whole := &Data{Span: at, Kind: Text}
	for i, item := range items {
		if i > 0 {
			whole.Pieces = append(whole.Pieces, Piece{Span: item.Span, Text: separator})
		}
		whole.Pieces = append(whole.Pieces, item.spelt()...)
	}
	return whole
}

// JSON writes the value so that each part keeps its place. An unknown is written as a string, and one that is spread is left out.
func (d *Data) JSON() *Data {
	written := &Data{Span: d.Span, Kind: Text, When: d.When}
	d.writeJSON(written)
	return written
}

func (d *Data) writeJSON(to *Data) {
	write := func(at *Data, text string) {
		to.Pieces = append(to.Pieces, Piece{Span: at.Span, Text: text, When: at.When})
	}
	switch d.Kind {
	case Null:
		write(d, "null")
	case Bool, Number:
		write(d, d.Text())
	case Text, Unknown:
		write(d, `"`)
		for _, piece := range d.Pieces {
			escaped, _ := json.Marshal(piece.Text) // a string always encodes
			piece.Text = string(escaped[1 : len(escaped)-1])
			to.Pieces = append(to.Pieces, piece)
		}
		write(d, `"`)
	case List, Object:
		brackets, count := map[Kind]string{List: "[]", Object: "{}"}[d.Kind], 0
		write(d, brackets[:1])
		for _, item := range d.Items {
			if item.IsSpread || d.Kind == Object && !item.Present() {
				// What it came from is still of interest.
				to.Pieces = append(to.Pieces, Piece{Span: item.Span, stands: item.unknown()})
				continue
			}
			if count++; count > 1 {
				write(item, ", ")
			}
			if d.Kind == Object {
				Concat(item.Key).At(item.Span).writeJSON(to)
				write(item, ": ")
			}
			item.writeJSON(to)
		}
		write(d, brackets[1:])
	}
}

// With returns the value as a member.
func (d *Data) With(key string) *Data {
	member := *d
	member.Key = TextAt(d.Span, key)
	return &member
}

// ObjectOf makes an object of members.
func ObjectOf(at syntax.Span, members ...*Data) *Data {
	return &Data{Span: at, Kind: Object, Items: members}
}
