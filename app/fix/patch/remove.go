package patch

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Remove takes away a member, an item, or an option with its values. It leaves an operand, whose place gives it its meaning.
func (p *Place) Remove() []Edit {
	if p.parent == nil {
		return nil
	}
	run := p.option()
	if run == nil && (p.key != "" || p.isInPlainList()) {
		run = []*part{p.part}
	}
	if run == nil {
		return p.removeAssignment()
	}
	return p.removeRun(run)
}

func (p *Place) isInPlainList() bool {
	isCommand := has.Field("args argv cmd command entrypoint runArgs", p.parent.key) || slices.ContainsFunc(p.parent.children, (*part).isFlag)
	return !isCommand && (p.parent.layout == commas || p.parent.layout == indented)
}

// removeAssignment takes a variable out of a Dockerfile's ENV or ARG.
func (p *Place) removeAssignment() []Edit {
	all := p.parent.children
	if p.parent.layout != words || p.index() == 0 || !has.Field("ENV ARG", all[0].text) || !strings.Contains(p.Value(), "=") || !strings.Contains(all[1].text, "=") {
		return nil
	}
	if len(all) == 2 {
		return cut(p.outline.text, Span{all[0].Start, p.End})
	}
	return p.removeRun([]*part{p.part})
}

// A gap is a run of siblings that is to go, with those on either side of it.
type gap struct {
	Span
	previous, next *part
}

func (p *Place) removeRun(run []*part) []Edit {
	if slices.ContainsFunc(run, func(each *part) bool { return each.isPinned }) {
		return nil
	}
	siblings := p.parent.children
	first := slices.Index(siblings, run[0])
	around := gap{Span: Span{run[0].Start, run[len(run)-1].End}}
	if first > 0 {
		around.previous = siblings[first-1]
	}
	if first+len(run) < len(siblings) {
		around.next = siblings[first+len(run)]
	}
	left := len(siblings) - len(run)
	switch text := p.outline.text; p.parent.layout {
	case words:
		return around.closeWords(text)
	case indented:
		return p.closeIndented(around, left == 0 && !p.parent.borrows)
	case table:
		return p.closeTable()
	case arguments:
		if left == 0 && p.key == "" && !strings.HasSuffix(p.parent.text, ".push") {
			return nil
		}
	default:
		// A tuple of one needs a comma, and has none to spare.
		if p.parent.isList && left < 2 && !isAt(text, p.parent.value.End-1, "]}") {
			return nil
		}
	}
	return around.closeCommas(p.outline.text)
}

func (g gap) closeWords(text string) []Edit {
	switch {
	case g.next != nil && (g.previous == nil || !strings.Contains(text[g.End:g.next.Start], "\n")):
		return Span{g.Start, g.next.Start}.becomes("")
	case g.previous != nil:
		return Span{g.previous.End, g.End}.becomes("")
	case isAt(text, skipAny(text, g.End, blanks), "\\"):
		// A comment has parted the word from the rest of a Dockerfile's instruction.
		return cut(text, Span{g.Start, skipAny(text, g.End, blanks) + 1})
	}
	return cut(text, g.Span)
}

func (g gap) closeCommas(text string) []Edit {
	after := nextToken(text, g.End)
	switch {
	case isAt(text, after, ",") && skipAny(text, g.End, blanks) == after:
		return cut(text, Span{g.Start, after + 1})
	case isAt(text, after, ","):
		return append(cut(text, g.Span), Span{after, after + 1}.becomes("")...)
	case !isAt(text, after, ")]}"):
		return nil
	case g.previous == nil && isAt(text, backOver(text, g.Start, spaces)-1, "([{") && skipAny(text, g.End, spaces) == after:
		return Span{backOver(text, g.Start, spaces), after}.becomes("")
	case g.previous == nil:
		return cut(text, g.Span)
	}
	comma := nextToken(text, g.previous.End)
	switch {
	case !isAt(text, comma, ",") || comma >= g.Start:
		return nil
	case skipAny(text, comma+1, blanks) == g.Start:
		return Span{comma, g.End}.becomes("")
	case !startsLine(text, g.Start):
		return append(Span{comma, comma + 1}.becomes(""), Span{backOver(text, g.Start, blanks), g.End}.becomes("")...)
	}
	return append(Span{comma, comma + 1}.becomes(""), cut(text, g.Span)...)
}

// closeIndented writes out a collection that it empties, since a bare key is null.
func (p *Place) closeIndented(around gap, isEmptied bool) []Edit {
	text, empty := p.outline.text, "{}"
	if p.parent.isList {
		if empty, around.Start = "[]", backOver(text, around.Start, spaces)-1; !isAt(text, around.Start, "-") {
			return nil
		}
	}
	switch {
	case isEmptied && p.parent.key != "" && !isAt(text, p.parent.value.Start, "&!"):
		colon := p.parent.Start + strings.IndexByte(text[p.parent.Start:], ':') + 1
		return append(Span{colon, colon}.becomes(" "+empty), cut(text, around.Span)...)
	case isEmptied:
		return around.becomes(empty)
	case startsLine(text, around.Start):
		return cut(text, around.Span)
	case around.next != nil && skipAny(text, around.End, spaces) == around.next.Start:
		return Span{around.Start, around.next.Start}.becomes("")
	}
	return around.becomes("")
}

// closeTable removes a line, whose key may be dotted.
func (p *Place) closeTable() []Edit {
	text := p.outline.text
	start := skipAny(text, lineStart(text, p.Start), blanks)
	if p.layout == table || start > p.Start || strings.ContainsAny(text[start:p.Start], "=[{,") {
		return nil
	}
	return cut(text, Span{start, p.End})
}

// RemoveListed takes the wanted entries out of a text that lists several between commas. isList says whether it does.
func (p *Place) RemoveListed(isWanted func(entry string) bool) (edits []Edit, isList bool) {
	inner := unquoted(p.outline.text, p.value)
	if flag, _, hasValue := strings.Cut(p.outline.text[inner.Start:inner.End], "="); hasValue && p.isFlag() {
		inner = unquoted(p.outline.text, Span{inner.Start + len(flag) + 1, inner.End})
	}
	text := p.outline.text[:inner.End]
	var entries []Span
	for i, start := inner.Start, inner.Start; i <= inner.End && p.layout == scalar; i++ {
		if i == inner.End || text[i] == ',' {
			entries, start = append(entries, Span{start, i}), i+1
		} else if text[i] == '(' {
			if i = closing(text, i); i < 0 {
				return nil, strings.Contains(text[inner.Start:], ",")
			}
		}
	}
	if len(entries) < 2 {
		return nil, false
	}
	switch i := slices.IndexFunc(entries, func(entry Span) bool { return isWanted(strings.TrimSpace(text[entry.Start:entry.End])) }); i {
	case -1:
		return nil, true
	case 0:
		return Span{entries[0].Start, skipAny(p.outline.text, entries[1].Start, blanks)}.becomes(""), true
	default:
		return Span{entries[i-1].End, entries[i].End}.becomes(""), true
	}
}

// Cut removes a span of prose, with its lines if it has them to itself.
func (f *File) Cut(span Span) []Edit {
	if startsLine(f.Text, span.Start) && endsLine(f.Text, span.End) {
		return cut(f.Text, span)
	}
	return span.becomes("")
}
