package instructions

import (
	"fmt"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/analyzers/agents/agentconfig"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

const (
	// hiddenSteps is what decoding and stating a hidden text costs.
	hiddenSteps = 700
	// maxShown is how many characters of a hidden text are quoted.
	maxShown = 200
)

func stateHidden(layer agentconfig.Layer, text *page) {
	stateInvisible(layer, text.Source)
	stateComments(layer, text)
}

func stateInvisible(layer agentconfig.Layer, source *doc.Source) {
	offset := 0
	for line := range strings.Lines(source.Text) {
		if strings.ContainsFunc(line, mayHide) {
			runes := []rune(line)
			for _, each := range decoders {
				if first, decoded := each.decode(runes); decoded != "" {
					at := source.At(offset + min(len(string(runes[:first])), len(line)-1))
					if !layer.Ctx.Afford(at, hiddenSteps) {
						return
					}
					layer.Subject.Add(&fact.HiddenText{Origin: fact.StatedAt(at).WithFix(remedy.DeleteInvisible), By: each.by, Decoded: decoded})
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
