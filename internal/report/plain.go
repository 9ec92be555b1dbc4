// Package report writes a result in each output format. Text from a target
// stays text in all of them.
package report

import (
	"fmt"
	"strings"
	"unicode"
)

// Plain makes text safe to show on one line: control characters, escape
// sequences and invisible code points are spelt out.
func Plain(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r < ' ' || r > '~' }) {
		return text
	}
	var out strings.Builder
	for _, r := range text {
		switch {
		case r == '\n' || r == '\t' || r == '\r':
			out.WriteByte(' ')
		case unicode.IsGraphic(r) && !unicode.Is(unicode.Variation_Selector, r):
			out.WriteRune(r)
		default:
			fmt.Fprintf(&out, "<U+%04X>", r)
		}
	}
	return out.String()
}
