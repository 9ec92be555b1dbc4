package report

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"slices"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
	"github.com/bulkhead-lint/bulkhead/rules/framework"
)

// WriteJSON writes a value as indented JSON.
func WriteJSON[T any](out io.Writer, value T) error { return writeJSON(out, value, "  ") }

func writeJSON[T any](out io.Writer, value T, indent string) error {
	encoder := json.NewEncoder(escaper{out})
	encoder.SetIndent("", indent)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}

// An escaper takes whole documents. It escapes the invisible code points that JSON would let through, and commands to a runner, since JSON too is printed.
type escaper struct{ out io.Writer }

// Write goes by lines, so that a large result is copied only once.
func (e escaper) Write(encoded []byte) (int, error) {
	escaped := make([]byte, 0, len(encoded))
	for line := range bytes.Lines(encoded) {
		if !slices.ContainsFunc(line, func(b byte) bool { return b == '#' || b >= unicode.MaxASCII }) {
			escaped = append(escaped, line...)
			continue
		}
		for _, r := range withoutRunnerCommands(string(line), `\u0023`) {
			if r < unicode.MaxASCII || unicode.IsGraphic(r) {
				escaped = utf8.AppendRune(escaped, r)
				continue
			}
			for _, unit := range utf16.AppendRune(nil, r) {
				escaped = fmt.Appendf(escaped, `\u%04x`, unit)
			}
		}
	}
	_, err := e.out.Write(escaped)
	return len(encoded), err
}

// writeResult writes the saved form of a result. Totals and frameworks are derived, so they are not read back.
func writeResult(out io.Writer, result finding.Result, _ Options) error {
	classify := func(found *finding.Finding) { found.Frameworks = framework.Of(found.Rule).IDs() }
	result.Accepted, result.Gone = slices.Clone(result.Accepted), slices.Clone(result.Gone)
	amend(result.Findings, classify)
	amend(result.Gone, classify)
	amend(result.Accepted, func(accepted *finding.Accepted) { classify(&accepted.Finding) })
	return WriteJSON(out, struct {
		finding.Result
		Totals *totals `json:"totals,omitempty"`
	}{result, totalsOf(result)})
}
