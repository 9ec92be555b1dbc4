package report

import (
	"fmt"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// Format is a value of --format.
type Format string

// The formats that callers treat specially.
const (
	Table Format = "table"
	JSON  Format = "json"
)

// Options are the choices of presentation.
type Options struct {
	// Width and Colour describe the terminal.
	Width  int
	Colour bool
	// Coverage adds the matrix of tool paths to the table.
	Coverage bool
	// Inventory adds that to the table.
	Inventory bool
	// hidden holds the findings that --min-severity left out.
	hidden []finding.Finding
}

// A writer renders a result.
type writer func(io.Writer, finding.Result, Options) error

var writers = map[Format]writer{
	Table:       writeTable,
	JSON:        writeResult,
	"sarif":     writeSARIF,
	"github":    writeAnnotations,
	"gitlab":    writeCodeQuality,
	"markdown":  writeMarkdown,
	"csv":       writeCSV,
	"html":      writeHTML,
	"cyclonedx": writeBill,
}

// Formats lists the names of the formats.
func Formats() []string { return mapped(slices.Sorted(maps.Keys(writers)), asString) }

// ParseFormat reads a format's name.
func ParseFormat(name string) (Format, error) {
	if format := Format(strings.ToLower(name)); writers[format] != nil {
		return format, nil
	}
	return "", fmt.Errorf("unknown format %q; use one of %s", name, strings.Join(Formats(), ", "))
}

// Write renders the findings of a result at or above its minimum severity.
func Write(out io.Writer, format Format, result finding.Result, options Options) error {
	result.Findings = slices.DeleteFunc(slices.Clone(result.Findings), func(found finding.Finding) bool {
		isHidden := found.Severity < result.Options.MinSeverity
		if isHidden {
			options.hidden = append(options.hidden, found)
		}
		return isHidden
	})
	result.FillEmpty()
	return writers[format](out, result, options)
}
