package doc

import (
	"strings"
	"unicode/utf8"

	"go.yaml.in/yaml/v4"
)

// start returns the offset of a node. The parser's columns count characters.
func (r *yamlReader) start(node *yaml.Node) int {
	offset, left := r.source.offset(node.Line, 1), node.Column-1
	// Counting from the start of a very long line each time would take quadratic time.
	for ; left > 0 && left <= alignmentReach && offset < len(r.source.Text); left-- {
		_, size := utf8.DecodeRuneInString(r.source.Text[offset:])
		offset += size
	}
	return min(offset+max(left, 0), len(r.source.Text))
}

// scalarEnd finds where a scalar ends, which the parser does not say.
func (r *yamlReader) scalarEnd(scalar *yaml.Node, start int) int {
	text := r.source.Text
	switch {
	case scalar.Style&yaml.DoubleQuotedStyle != 0:
		return min(closingQuote(text, r.source.past(start, `"`)-1)+1, len(text))
	case scalar.Style&yaml.SingleQuotedStyle != 0:
		end := r.source.past(start, "'")
		for end = endOf(text, end, "'") + 1; end < len(text) && text[end] == '\''; {
			end = endOf(text, end+1, "'") + 1
		}
		return min(end, len(text))
	case strings.HasPrefix(text[start:], scalar.Value):
		return start + len(scalar.Value)
	}
	for word := range strings.FieldsSeq(scalar.Value) {
		start = r.source.past(start, word)
	}
	return start
}
