package plan

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Source returns a value's text, each part of which knows where it was written.
func (p *Plan) Source(value *Value) *doc.Source {
	stretches := []doc.Stretch{doc.Pinned("", value.Position())}
	for _, piece := range value.Pieces {
		if piece.Text != "" {
			stretches = append(stretches, p.stretch(piece))
		}
	}
	return p.files[value.Position().Path].Joined(stretches...)
}

func (p *Plan) stretch(piece Piece) doc.Stretch {
	if piece.Outer != "" {
		return doc.Pinned(piece.Text, piece.At)
	}
	placed := sync.OnceValue(func() *doc.Source { return p.ctx.Sources.Text(piece.Text, piece.At) })
	return doc.Stretch{Text: piece.Text, Span: func(start, end int) fact.Position { return placed().Span(start, end) }}
}

// spells has the functions that make text. They keep its unknown parts.
func (a application) spells() *Value {
	first, second := a.args[0], a.arg(1).Text()
	switch a.name {
	case "lower":
		return edited(first, strings.ToLower)
	case "upper":
		return edited(first, strings.ToUpper)
	case "trimspace":
		return cut(first, strings.TrimSpace(first.Text()))
	case "chomp":
		return cut(first, strings.TrimRight(first.Text(), "\r\n"))
	case "trim":
		return cut(first, strings.Trim(first.Text(), second))
	case "trimprefix":
		return cut(first, strings.TrimPrefix(first.Text(), second))
	case "trimsuffix":
		return cut(first, strings.TrimSuffix(first.Text(), second))
	case "basename":
		return cut(first, path.Base(first.Text()))
	case "dirname":
		return scalar(doc.String, path.Dir(first.Text()), first.At).from(first)
	case "indent":
		if width, _ := first.Number(); width >= 0 && width < bytesPerCopy {
			return a.replaced(a.arg(1), "\n", "\n"+strings.Repeat(" ", int(width)))
		}
	case "replace":
		// Between slashes stands a regular expression.
		if !a.arg(1).IsUnknown() && (len(second) < 2 || second[0] != '/' || !strings.HasSuffix(second, "/")) {
			return a.replaced(first, second, a.arg(2).Text())
		} else if len(first.Refs) > 0 || strings.Contains(first.Text(), "\n") {
			return first.atMost(unknown)
		}
	case "join":
		return a.joined()
	case "format":
		return a.formatted()
	}
	return nil
}

// edited changes the known pieces of a text.
func edited(value *Value, edit func(string) string) *Value {
	result := concatenated(value.At, []*Value{value})
	for i, piece := range result.Pieces {
		if piece.Outer == "" {
			result.Pieces[i].Text = edit(piece.Text)
		}
	}
	result.size += len(result.Text()) / bytesPerStep
	return result
}

// cut keeps the pieces that a part of a text lies in.
func cut(value *Value, part string) *Value {
	result := concatenated(value.At, []*Value{value})
	start := max(strings.Index(value.Text(), part), 0)
	end := start + len(part)
	for i, piece := range result.Pieces {
		length := len(piece.Text)
		result.Pieces[i].Text = piece.Text[min(max(start, 0), length):min(max(end, 0), length)]
		start, end = start-length, end-length
	}
	result.Pieces = slices.DeleteFunc(result.Pieces, func(piece Piece) bool { return piece.Text == "" })
	return result
}

func (a application) replaced(value *Value, old, replacement string) *Value {
	if !a.Afford(a.site, (len(value.Pieces)+strings.Count(value.Text(), old))*(1+len(replacement)/valueSteps)) {
		return nil
	}
	return edited(value, func(text string) string { return strings.ReplaceAll(text, old, replacement) })
}

func (a application) joined() *Value {
	var parts []*Value
	for i, item := range sortedChildren(a.arg(1)) {
		if !a.Afford(a.site, a.args[0].size) {
			return nil
		}
		if i > 0 {
			parts = append(parts, a.args[0])
		}
		parts = append(parts, item)
	}
	if a.arg(1).IsUnknown() {
		return a.arg(1)
	}
	return concatenated(a.site, parts).from(a.arg(1))
}

// formatted knows the verbs that take no width.
func (a application) formatted() *Value {
	var parts []*Value
	rest, args := a.args[0].Text(), a.args[1:]
	for a.Afford(a.site, 2*valueSteps) {
		before, after, found := strings.Cut(rest, "%")
		parts = append(parts, scalar(doc.String, before, a.args[0].At))
		switch {
		case !found:
			return concatenated(a.site, parts).from(a.args[0])
		case strings.HasPrefix(after, "%"):
			parts = append(parts, scalar(doc.String, "%", a.args[0].At))
		case len(args) > 0 && has.AnyPrefix(after, "s", "d", "v", "t"):
			parts, args = append(parts, args[0]), args[1:]
		default:
			return nil
		}
		rest = after[1:]
	}
	return nil
}
