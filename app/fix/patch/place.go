package patch

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// A Place is the setting at a span. Each way to change it returns nil where the syntax does not allow it.
type Place struct {
	outline
	*part
	span Span
}

// Place finds what a span points at, or returns nil.
func (f *File) Place(span Span) *Place {
	place := &Place{outline: f.outline(), span: span}
	if span.Start >= len(f.Text) || span.End < span.Start || span.End > len(f.Text) {
		return nil
	}
	within := Span{0, len(f.Text)}
	if place.part = place.innermost(span.Start); place.part != nil {
		if within = unquoted(f.Text, place.value); place.layout != scalar || !holdsCommand(f.Text, within, span) && !place.isBlockScalar() {
			return place
		}
	} else if len(place.parts) > 0 {
		return nil
	}
	if !place.inBrackets(within) && !place.asLine() {
		place.part, place.syntax, place.family = wordAt(f.Text, within, span), "", ""
	}
	if place.part == nil {
		return nil
	}
	return place
}

func (p *Place) isBlockScalar() bool {
	return p.syntax == doc.YAML && p.value.holds(p.span.Start) && isAt(p.outline.text, p.value.Start, "|>")
}

// inBrackets takes the place for an item of a JSON list in other text, as in a Dockerfile's CMD or a here-document.
func (p *Place) inBrackets(within Span) bool {
	text := p.outline.text[:within.End]
	start, length := strings.LastIndexByte(text[:p.span.Start], '['), strings.IndexByte(text[p.span.Start:], ']')
	if start < within.Start || length < 0 {
		return false
	}
	list := outline{text: p.outline.text}
	list.readDocument(doc.NewSource("", text[start:p.span.Start+length+1]), start, doc.JSONC)
	item := list.innermost(p.span.Start)
	if item == nil || item.layout != scalar || holdsCommand(text, unquoted(text, item.value), p.span) {
		return false
	}
	p.outline, p.part = list, item
	return true
}

// asLine takes the place for a `key = value` or `key: value` with a line to itself, in a syntax that has no outline.
func (p *Place) asLine() bool {
	text := p.outline.text
	if p.part != nil || p.isShell || !startsLine(text, p.span.Start) || strings.HasSuffix(text[:lineStart(text, p.span.Start)], "\\\n") {
		return false
	}
	line := text[p.span.Start:p.span.End]
	sign := strings.IndexAny(line, "=:")
	key := strings.TrimRight(line[:max(sign, 0)], blanks)
	if !endsLine(text, p.span.End) || key == "" || key[0] == '-' || strings.ContainsAny(key, spaces) || strings.Contains(line, "\n") || isAt(line, len(line)-1, ":=[{(,\\") {
		return false
	}
	value := Span{skipAny(text, p.span.Start+sign+1, blanks), p.span.End}
	inner := unquoted(text, value)
	p.part = &part{Span: p.span, value: value, key: key, text: text[inner.Start:inner.End]}
	(&part{layout: table}).add(p.part)
	return true
}

// Key is the name of a member, and empty for anything else.
func (p *Place) Key() string { return p.key }

// Value is the text of a literal or a word.
func (p *Place) Value() string { return p.part.text }

// Keys returns the names of the members that lead to the place.
func (p *Place) Keys() (keys []string) {
	for each := p.part; each != nil; each = each.parent {
		if each.key != "" {
			keys = append(keys, each.key)
		}
	}
	slices.Reverse(keys)
	return keys
}

// IsSection reports whether the place is a member that holds others.
func (p *Place) IsSection() bool { return p.key != "" && len(p.children) > 0 && !p.isList }

// Flag returns the flag that the place is, or is a value of.
func (p *Place) Flag() string {
	if option := p.option(); option != nil && option[0].isFlag() {
		flag, _, _ := strings.Cut(option[0].text, "=")
		return flag
	}
	return ""
}

// Root returns the document that the place is in.
func (p *Place) Root() *Place {
	root := p.part
	for root.parent != nil {
		root = root.parent
	}
	return p.to(root)
}

// Get returns a member of the place, or nil. The place may be nil.
func (p *Place) Get(key string) *Place {
	if p == nil {
		return nil
	}
	for _, child := range p.children {
		if child.key == key {
			return p.to(child)
		}
	}
	return nil
}

// Item returns the list item that the place is, or is a member of. Where there is none it returns nil.
func (p *Place) Item() *Place {
	for each, steps := p.part, 0; each.parent != nil && steps < 2; each, steps = each.parent, steps+1 {
		if each.key == "" && each.parent.isList && each.parent.layout != arguments {
			return p.to(each)
		}
	}
	return nil
}

func (p *Place) to(other *part) *Place {
	return &Place{outline: p.outline, part: other, span: other.Span}
}

func (p *Place) index() int { return slices.Index(p.parent.children, p.part) }

func (p *Place) option() []*part {
	if p.parent == nil || !p.parent.isList || p.key != "" {
		return nil
	}
	return optionAround(p.parent.children, p.index())
}
