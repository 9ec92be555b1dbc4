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

// writeJSON escapes the invisible code points that JSON would let through, and commands to a runner, since it too is printed.
func writeJSON[T any](out io.Writer, value T, indent string) error {
	var encoded bytes.Buffer
	encoder := json.NewEncoder(&encoded)
	encoder.SetIndent("", indent)
	encoder.SetEscapeHTML(false)
	if err := encoder.Encode(value); err != nil {
		return err
	}
	var escaped []byte
	for _, r := range withoutRunnerCommands(encoded.String(), `\u0023`) {
		if r < unicode.MaxASCII || unicode.IsGraphic(r) {
			escaped = utf8.AppendRune(escaped, r)
			continue
		}
		for _, unit := range utf16.AppendRune(nil, r) {
			escaped = fmt.Appendf(escaped, `\u%04x`, unit)
		}
	}
	_, err := out.Write(escaped)
	return err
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
