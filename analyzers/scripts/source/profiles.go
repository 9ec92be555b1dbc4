package source

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/code"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

const seatbeltFormat fact.Format = "seatbelt-profile"

func isProfile(text string) bool {
	return strings.Contains(text, "(version 1)") && len(text) > len("(version 1)\n")
}

// readProfiles reads the Seatbelt profiles that no command was seen to use.
func (r *Reading) readProfiles(ctx *analyzers.Context, runner *fact.Subject) {
	for _, holder := range slices.Concat(r.Offers, r.Calls) {
		if !r.Holds(holder, r.isOfInterest) {
			continue
		}
		forms, _ := holder.Forms()
		code.ObjectOf(holder.Span, forms[0].Arguments...).Walk(func(value *code.Data) {
			if !value.Is(code.Text) || !isProfile(value.Text()) || !strings.Contains(value.Text(), " default") || has.AnyPrefix(value.Text(), "#", "//") {
				return
			}
			if _, isRead := r.conditions[lineOf(r.Position(value.Pieces[0].Span))]; !isRead {
				ctx.Embed(seatbeltFormat, runner, ctx.Sources.Word(r.word(value)))
			}
		})
	}
}
