package doc

import (
	"regexp"
	"slices"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

var quotedText = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile("'[^']*'|`[^`]*`|\"[^\"]*\"") })

// WithoutSource masks what a parser's message quotes of its input, since text that did not parse may be anything.
// Punctuation, and the words of the language itself, stay.
func WithoutSource(message string, ownWords ...string) string {
	return quotedText().ReplaceAllStringFunc(message, func(quoted string) string {
		if inner := quoted[1 : len(quoted)-1]; len(inner) <= len("$((") || slices.Contains(ownWords, inner) {
			return quoted
		}
		return quoted[:1] + fact.Mask + quoted[:1]
	})
}
