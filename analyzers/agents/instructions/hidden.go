package instructions

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

const (
	// maxHidden findings of each sort are enough to condemn a file.
	maxHidden = 50
	// maxShown is how many characters of a hidden text are quoted.
	maxShown = 200
)

func stateHidden(subject *fact.Subject, text *page) {
	stateInvisible(subject, text.Source)
	stateComments(subject, text)
}

func stateInvisible(subject *fact.Subject, source *doc.Source) {
	offset, stated := 0, 0
	for line := range strings.Lines(source.Text) {
		if stated < maxHidden && strings.ContainsFunc(line, mayHide) {
			runes := []rune(line)
			for _, each := range decoders {
				if first, decoded := each.decode(runes); decoded != "" {
					at := source.At(offset + min(len(string(runes[:first])), len(line)-1))
					subject.Add(&fact.HiddenText{Origin: fact.StatedAt(at).WithFix(remedy.DeleteInvisible), By: each.by, Decoded: decoded})
					stated++
				}
			}
		}
		offset += len(line)
	}
}

// readable makes hidden text fit to quote on one line. It is redacted before it is cut, so that no part of a token shows.
func readable(decoded []byte) string {
	printable := strings.Map(func(r rune) rune {
		if unicode.IsSpace(r) {
			return ' '
		}
		if !unicode.IsPrint(r) || mayHide(r) {
			return -1
		}
		return r
	}, strings.ToValidUTF8(string(decoded), ""))
	shown := []rune(secret.Redact(strings.Join(strings.Fields(printable), " ")))
	switch {
	case len(shown) == 0:
		return fmt.Sprintf("(%d bytes that are not text)", len(decoded))
	case len(shown) > maxShown:
		return string(shown[:maxShown]) + "…"
	}
	return string(shown)
}
