package patch

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// Replace changes the first old within a span.
func (f *File) Replace(span Span, old, text string) []Edit {
	found := strings.Index(f.Text[span.Start:span.End], old)
	if found < 0 || old == "" {
		return nil
	}
	return Span{span.Start + found, span.Start + found + len(old)}.becomes(text)
}

// Rewrite changes a literal or a word as it is written, within its quotes.
func (p *Place) Rewrite(change func(written string) string) []Edit {
	inner := unquoted(p.outline.text, p.value)
	written := p.outline.text[inner.Start:inner.End]
	text := change(written)
	if p.layout != scalar || written == "" || text == written || isAt(written, 0, "&!|>") {
		return nil
	}
	// What both ends share is left out, since it may be a secret.
	for written != "" && text != "" && written[0] == text[0] && text[0] < 0x80 {
		written, text, inner.Start = written[1:], text[1:], inner.Start+1
	}
	for written != "" && text != "" && written[len(written)-1] == text[len(text)-1] && text[len(text)-1] < 0x80 {
		written, text, inner.End = written[:len(written)-1], text[:len(text)-1], inner.End-1
	}
	return inner.becomes(text)
}

// SetValue gives a literal another plain value, in the quotes that it has. At an option it sets the option's value.
func (p *Place) SetValue(value string) []Edit {
	inner := unquoted(value, Span{0, len(value)})
	if value = value[inner.Start:inner.End]; strings.ContainsAny(value, quotes+"\\\n") || isAt(value, 0, "[{") {
		return nil
	}
	if p.family == code.Python && (value == "true" || value == "false") {
		value = strings.ToUpper(value[:1]) + value[1:]
	}
	option := p.option()
	switch {
	case len(option) == 2:
		p = p.to(option[1])
	case p.isFlag() && strings.Contains(p.Value(), "="):
		value = p.Flag() + "=" + value
	case p.isFlag():
		return nil
	}
	if p.parent != nil && p.parent.layout == words && p.value == unquoted(p.outline.text, p.value) && strings.ContainsAny(value, " ()*") {
		return nil
	}
	return p.Rewrite(func(string) string { return value })
}

// ReplaceOption puts other words in the place of an option.
func (p *Place) ReplaceOption(others []string) []Edit {
	option, text := p.option(), p.outline.text
	if option == nil || slices.ContainsFunc(option, func(each *part) bool { return each.isPinned }) {
		return nil
	}
	span, quote, between := Span{option[0].Start, option[len(option)-1].End}, "", " "
	if isAt(text, span.Start, quotes) {
		quote = text[span.Start : span.Start+1]
	}
	if p.parent.layout == indented {
		between = "\n" + text[lineStart(text, span.Start):span.Start]
	} else if p.parent.layout != words {
		between = ", "
	}
	if len(p.parent.children) == 1 && len(others) == 2 {
		// The one word may be all that a call or a quoted variable has room for.
		others = []string{strings.Join(others, "=")}
	}
	return span.becomes(quote + strings.Join(others, quote+between+quote) + quote)
}

// ReplaceMember puts another member, as the file would spell it, in the place of this one.
func (p *Place) ReplaceMember(key, literal string) []Edit {
	if p.key == "" || p.syntax == "" {
		return nil
	}
	return p.becomes(p.spell([]string{key}, literal, ""))
}

// Set gives a literal to the member that keys lead to from the place, and adds what is missing on the way.
func (p *Place) Set(keys []string, literal string) []Edit {
	if len(keys) == 0 {
		return p.SetValue(literal)
	}
	if child := p.Get(keys[0]); child != nil {
		return child.Set(keys[1:], literal)
	}
	text := p.outline.text
	switch {
	case p.isList || p.syntax == "":
		return nil
	case p.layout == commas && len(p.children) == 0:
		inside := p.opening(p.value) + 1
		return Span{inside, inside}.becomes(p.spell(keys, literal, ""))
	case len(p.children) == 0 || p.children[0].layout == table:
		return nil
	}
	first, last := p.children[0].Start, p.children[len(p.children)-1].End
	line := "\n" + text[lineStart(text, first):first]
	switch {
	case p.layout == indented && p.parent != nil && startsLine(text, first):
		return Span{first, first}.becomes(p.spell(keys, literal, line) + line)
	case p.layout == indented:
		line, last = strings.ReplaceAll(line, "-", " "), lineEnd(text, last)
		return Span{last, last}.becomes(line + p.spell(keys, literal, line))
	case p.layout == table:
		// The line's start holds any dotted keys that lead here.
		return Span{first, first}.becomes(p.spell(keys, literal, "") + line)
	case !startsLine(text, first):
		line = " "
	}
	return Span{first, first}.becomes(p.spell(keys, literal, "") + "," + line)
}

// spell writes a member. line starts a line at its depth, where it stands in YAML's block style.
func (p *Place) spell(keys []string, literal, line string) string {
	key := keys[0]
	switch {
	case p.syntax == doc.TOML:
		return strings.Join(keys, ".") + " = " + literal
	case p.syntax != doc.YAML:
		key = strconv.Quote(key)
	}
	switch {
	case len(keys) == 1:
		return key + ": " + literal
	case line == "":
		return key + ": {" + p.spell(keys[1:], literal, "") + "}"
	}
	line += p.indentation()
	return key + ":" + line + p.spell(keys[1:], literal, line)
}

// indentation is the step by which a YAML file nests.
func (p *Place) indentation() string {
	column := func(of *part) int { return of.Start - lineStart(p.outline.text, of.Start) }
	for _, each := range p.parts {
		if each.key != "" && each.parent.key != "" && each.parent.layout == indented && column(each) > column(each.parent) {
			return strings.Repeat(" ", column(each)-column(each.parent))
		}
	}
	return "  "
}
