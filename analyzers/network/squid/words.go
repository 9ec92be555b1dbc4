package squid

import (
	"iter"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

type word struct {
	text string
	at   fact.Position
}

// wordCost is what keeping a word takes, in values that are weighed.
const wordCost = 3

// directives yields the words of each line, without comments and with continued lines joined.
func (c *config) directives(source *doc.Source) iter.Seq[[]word] {
	return func(yield func([]word) bool) {
		var words []word
		offset := 0
		for line := range strings.Lines(source.Text) {
			content, isContinued := strings.CutSuffix(strings.TrimRight(line, " \t\n"), `\`)
			cursor := 0
			for text := range strings.FieldsSeq(content) {
				if text[0] == '#' {
					isContinued = cursor == 0 && len(words) > 0
					break
				}
				cursor += strings.Index(content[cursor:], text)
				at := source.At(offset + cursor)
				if !c.afford(wordCost, at) {
					return
				}
				words = append(words, word{text: text, at: at})
				cursor += len(text)
			}
			offset += len(line)
			if len(words) > 0 && (!isContinued || offset == len(source.Text)) {
				if !yield(words) {
					return
				}
				words = nil
			}
		}
	}
}
