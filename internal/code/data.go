package code

import (
	"cmp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// Kind is the type of a value.
type Kind uint8

// The kinds. A Text may have unknown pieces, while of an Unknown not even the type is known.
const (
	Null Kind = iota
	Bool
	Number
	Text
	List
	Object
	Unknown
)

// Data is a value in one of the forms that it may take. Its span is where it is put in
// its list or object. Every method is safe on nil, which stands for an absent value.
type Data struct {
	syntax.Span
	Kind Kind
	// When is the condition under which it is there.
	When *Condition
	// Pieces spell a scalar, with each unknown part as "${NAME}".
	Pieces []Piece
	// Items are those of a list, the members of an object, or what was assigned to the members of an Unknown.
	Items []*Data
	// Key is a member's.
	Key *Data
	// IsSpread marks an Unknown that stands for any number of items or members.
	IsSpread bool
}

// A Piece is text from one place.
type Piece struct {
	syntax.Span
	Text string
	When *Condition
	// stands is set for an unknown part.
	stands *unknown
}

// IsWritten reports whether the text stands in the source, and is neither unknown nor made up.
func (p Piece) IsWritten() bool { return p.stands == nil && p.End-p.Start == len(p.Text) }

// TextAt makes a string.
func TextAt(at syntax.Span, text string) *Data { return scalar(at, Text, text) }

func scalar(at syntax.Span, kind Kind, text string) *Data {
	return &Data{Span: at, Kind: kind, Pieces: []Piece{{Span: at, Text: text}}}
}

func boolean(at syntax.Span, holds bool) *Data { return scalar(at, Bool, strconv.FormatBool(holds)) }

// Concat makes one string of several values, at the place of the first.
func Concat(parts ...*Data) *Data {
	whole := &Data{Kind: Text}
	for i, part := range parts {
		if i == 0 {
			whole.Span = part.Span
		}
		whole.Pieces, whole.When = append(whole.Pieces, part.spelt()...), cmp.Or(whole.When, part.When)
	}
	return whole
}

// Beside makes a string that has the place and the condition of a value.
func (d *Data) Beside(text string) *Data { return TextAt(d.Span, text).under(d.When) }

// At returns the value as if it were written at a place.
func (d *Data) At(span syntax.Span) *Data {
	moved := *d
	moved.Span = span
	return &moved
}

// Written returns the value at the literal that spells it, if it is only passed on where it stands.
func (d *Data) Written() *Data {
	var first *Piece
	for i, piece := range d.Pieces {
		if !piece.IsWritten() || !strings.ContainsFunc(piece.Text, unicode.IsLetter) {
			continue
		}
		if d.Start <= piece.Start && piece.End <= d.End {
			return d
		}
		first = cmp.Or(first, &d.Pieces[i])
	}
	if first == nil {
		return d
	}
	return d.At(first.Span)
}

// Is reports whether the value is there and of a kind.
func (d *Data) Is(kind Kind) bool { return d != nil && d.Kind == kind }

// Present reports whether the value is there and not null.
func (d *Data) Present() bool { return d != nil && d.Kind != Null }

// Text spells a scalar, and gives "" for anything else.
func (d *Data) Text() string {
	if d == nil {
		return ""
	}
	if len(d.Pieces) == 1 {
		return d.Pieces[0].Text
	}
	var text strings.Builder
	for _, piece := range d.Pieces {
		text.WriteString(piece.Text)
	}
	return text.String()
}

// spelt is Pieces, with a list or an object written as JSON.
func (d *Data) spelt() []Piece {
	if d.Kind == List || d.Kind == Object {
		return d.JSON().Pieces
	}
	return d.Pieces
}

// IsKnown reports whether the value is a scalar without an unknown part.
func (d *Data) IsKnown() bool {
	return d != nil && d.Kind <= Text && !slices.ContainsFunc(d.Pieces, func(piece Piece) bool { return piece.stands != nil })
}

// List returns a list's items, or else the value alone if it is present.
func (d *Data) List() []*Data {
	switch {
	case d.Is(List):
		return d.Items
	case d.Present():
		return []*Data{d}
	}
	return nil
}

// Members returns those of an object, and the unknown objects that are spread into it.
func (d *Data) Members() []*Data {
	if d == nil || d.Kind == List {
		return nil
	}
	return d.Items
}

// Name is a member's key.
func (d *Data) Name() string {
	if d == nil {
		return ""
	}
	return d.Key.Text()
}

// Get returns the first member that is present among some keys. Case and underscores
// do not count, since libraries spell one option in the manner of each language.
func (d *Data) Get(keys ...string) *Data {
	for _, key := range keys {
		for _, member := range slices.Backward(d.Members()) {
			if member.Present() && SameKey(member.Name(), key) {
				return member
			}
		}
	}
	return nil
}

// SameKey compares as Get does.
func SameKey(a, b string) bool {
	return strings.EqualFold(strings.ReplaceAll(a, "_", ""), strings.ReplaceAll(b, "_", ""))
}

// Path is the dotted way to an Unknown from a module or a global: "os.environ", "docker.from_env().containers".
func (d *Data) Path() string {
	if stands := d.unknown(); stands != nil {
		return stands.path
	}
	return ""
}

// Maker returns the call that gave an Unknown or what it is a member of, or nil.
func (d *Data) Maker() *Call {
	if stands := d.unknown(); stands != nil {
		return stands.maker
	}
	return nil
}

func (d *Data) unknown() *unknown {
	if d.Is(Unknown) && len(d.Pieces) == 1 {
		return d.Pieces[0].stands
	}
	return nil
}

// Walk visits the value and all below it.
func (d *Data) Walk(visit func(*Data)) {
	if d == nil {
		return
	}
	visit(d)
	for _, item := range d.Items {
		item.Walk(visit)
	}
}

// under puts each part of a value within a condition.
func (d *Data) under(when *Condition) *Data {
	if when == nil {
		return d
	}
	marked := *d
	marked.When, marked.Pieces, marked.Items = d.When.within(when), slices.Clone(d.Pieces), slices.Clone(d.Items)
	for i := range marked.Pieces {
		marked.Pieces[i].When = marked.Pieces[i].When.within(when)
	}
	for i, item := range marked.Items {
		marked.Items[i] = item.under(when)
	}
	return &marked
}

// weight is what copying the value costs.
func (d *Data) weight() int {
	total := 0
	d.Walk(func(part *Data) {
		total += dataCost
		for _, piece := range part.Pieces {
			total += pieceCost + len(piece.Text)/bytesPerStep
		}
	})
	return total
}

// These keep the memory that a file's values take within about 200 MB.
const dataCost, pieceCost = 24, 8
