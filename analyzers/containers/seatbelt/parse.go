package seatbelt

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A form is an atom, a string or a list.
type form struct {
	at     fact.Position
	text   string
	isList bool
	items  []*form
}

// head returns the first atom of a list.
func (f *form) head() string {
	if len(f.items) == 0 {
		return ""
	}
	return f.items[0].text
}

var unescape = strings.NewReplacer(`\\`, `\`, `\"`, `"`)

// quoted returns the string that a text starts with and its written length, which is 0 if it has no end.
// A raw one is a regular expression, written #"...", and has no escapes.
func quoted(text string, isRaw bool) (string, int) {
	for end := 1; end < len(text); end++ {
		switch {
		case text[end] == '"' && isRaw:
			return text[1:end], end + 1
		case text[end] == '"':
			return unescape.Replace(text[1:end]), end + 1
		case text[end] == '\\' && !isRaw:
			end++
		}
	}
	return "", 0
}

// parse returns the forms of a profile, and whether its brackets and quotes pair up.
func parse(source *doc.Source) ([]*form, bool) {
	open := []*form{{}}
	for offset := 0; offset < len(source.Text) && len(open) <= doc.MaxDepth; {
		rest, length, parent := source.Text[offset:], 1, open[len(open)-1]
		switch rest[0] {
		case ' ', '\t', '\r', '\n', '#':
		case ';':
			comment, _, _ := strings.Cut(rest, "\n")
			length = len(comment)
		case '(':
			list := &form{at: source.At(offset), isList: true}
			parent.items, open = append(parent.items, list), append(open, list)
		case ')':
			if open = open[:len(open)-1]; len(open) == 0 {
				return nil, false
			}
		case '"':
			var text string
			if text, length = quoted(rest, offset > 0 && source.Text[offset-1] == '#'); length == 0 {
				return nil, false
			}
			parent.items = append(parent.items, &form{text: text})
		default:
			if length = strings.IndexAny(rest, " \t\r\n();\""); length < 0 {
				length = len(rest)
			}
			parent.items = append(parent.items, &form{text: rest[:length]})
		}
		offset += length
	}
	return open[0].items, len(open) == 1
}
