package shell

import (
	"cmp"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Part is text that is added to a file, under a condition.
type Part struct {
	Word
	When string
}

// Assemble returns the parts as one text, each byte of which keeps its place. A word that no script made is placed by embed.
func Assemble(name string, parts []Part, embed func(text string, at fact.Position) *doc.Source) *doc.Source {
	var pieces value
	for _, part := range parts {
		own := part.pieces
		if own.text() != part.Text {
			own = value{spot{script: NewScript(embed(part.Text, part.At))}.verbatim(part.Text)}
		}
		pieces = append(pieces, own.amend(func(n *node) { n.when = cmp.Or(n.when, part.When) })...)
	}
	whole := scriptOf(pieces)
	return embed("", parts[0].At).Assembled(name, whole.text, func(start, end int) fact.Origin {
		at := spot{script: whole, offset: start, end: end}.position()
		if at.Path == "" {
			at = parts[0].At
		}
		return fact.Origin{At: at, Condition: whole.conditionAt(start)}
	})
}
