package seatbelt

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// A form is an atom, a string or a list.
type form struct {
	// start and end are the offsets of a list.
	start, end       int
	text             string
	isList, isString bool
	items            []*form
}

// head returns the first atom of a list.
func (f *form) head() string {
	if len(f.items) == 0 {
		return ""
	}
	return f.items[0].text
}

// arguments returns the rest of a list.
func (f *form) arguments() []*form { return f.items[min(len(f.items), 1):] }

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
func parse(text string) ([]*form, bool) {
	open := []*form{{}}
	for offset := 0; offset < len(text) && len(open) <= doc.MaxDepth; {
		rest, length, parent := text[offset:], 1, open[len(open)-1]
		switch rest[0] {
		case ' ', '\t', '\r', '\n', '#':
		case ';':
			comment, _, _ := strings.Cut(rest, "\n")
			length = len(comment)
		case '(':
			list := &form{start: offset, isList: true}
			parent.items, open = append(parent.items, list), append(open, list)
		case ')':
			parent.end = offset + 1
			if open = open[:len(open)-1]; len(open) == 0 {
				return nil, false
			}
		case '"':
			var content string
			if content, length = quoted(rest, offset > 0 && text[offset-1] == '#'); length == 0 {
				return nil, false
			}
			parent.items = append(parent.items, &form{text: content, isString: true})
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
