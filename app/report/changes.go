package report

import (
	"fmt"
	"io"
	"time"

	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

// changeVersion is the version of the lines that `watch --format json` writes.
const changeVersion = 1

// ChangeKind is what a watch noticed.
type ChangeKind string

// The kinds of change.
const (
	Present  ChangeKind = "present" // found by the first scan
	Ready    ChangeKind = "ready"   // the first scan is over
	Appeared ChangeKind = "appeared"
	Gone     ChangeKind = "gone"
	Widened  ChangeKind = "widened"
)

// Change is one line of a watch.
type Change struct {
	Version int              `json:"version"`
	Event   ChangeKind       `json:"event"`
	Time    time.Time        `json:"time"`
	Finding *finding.Finding `json:"finding,omitempty"`
}

// WriteChange writes one change as a line of JSON, or for a terminal.
func WriteChange(out io.Writer, format Format, change Change, options Options) error {
	if change.Version = changeVersion; format == JSON {
		return writeJSON(out, change, "")
	}
	p, lead := newPage(options), change.Time.Format(time.TimeOnly)+"  "
	indent := fmt.Sprintf("%*s", len(lead), "")
	switch found := change.Finding; change.Event {
	case Present:
	case Ready:
		p.paragraph(lead, "Watching for changes. Ctrl-C stops.", faint)
	case Gone:
		p.paragraph(lead, fmt.Sprintf("gone: %s %s", found.Rule, found.Location), green)
	case Widened:
		p.paragraph(lead, fmt.Sprintf("ACCESS WIDENED: %s", found.Location), severityStyles[found.Severity])
		p.paragraph(indent, found.Message, plainStyle)
	case Appeared:
		p.paragraph(lead, fmt.Sprintf("appeared: %s %s %s (%s confidence)", found.Severity, found.Rule, found.Location, found.Confidence), severityStyles[found.Severity])
		p.paragraph(indent, found.Message, plainStyle)
		p.paragraph(indent, "Fix: "+found.Fix, green)
	}
	return p.flush(out)
}
