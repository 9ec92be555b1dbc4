package doc

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// TrailingComma finds the first comma before a closing bracket in JSON with comments.
func TrailingComma(source *Source) (fact.Position, bool) {
	text, comma := source.Text, -1
	for i := 0; i < len(text); i++ {
		switch c := text[i]; {
		case strings.HasPrefix(text[i:], "//"):
			i = endOf(text, i+2, "\n")
		case strings.HasPrefix(text[i:], "/*"):
			i = endOf(text, i+2, "*/")
		case c == '"':
			i, comma = closingQuote(text, i), -1
		case c == ',':
			comma = i
		case (c == ']' || c == '}') && comma >= 0:
			return source.At(comma), true
		case c > ' ':
			comma = -1
		}
	}
	return fact.Position{}, false
}
