package compose

import (
	"fmt"
	"io/fs"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Limits on one project, whose services and files can multiply one another.
const (
	maxServices = 500
	// maxFiles also bounds the documents of one file.
	maxFiles  = 200
	maxValues = 200_000
	// bytesPerValue weighs a file that is read again for each service that uses it.
	bytesPerValue = 32
)

// afford counts values against the project's limit, and reports whether they may be read.
func (l *loader) afford(values int, at fact.Position) bool {
	if l.values += values; l.values > maxValues {
		l.exhaust(at, fmt.Sprintf("%d values", maxValues))
	}
	return l.values <= maxValues
}

func (l *loader) affordFile(name string, at fact.Position) bool {
	values := 1
	if info, err := fs.Stat(l.ctx.Tree, l.ctx.Spelling(name)); err == nil {
		values += int(min(info.Size()/bytesPerValue, maxValues))
	}
	return l.afford(values, at)
}

func (l *loader) exhaust(at fact.Position, limit string) {
	if !l.exhausted {
		l.exhausted = true
		reason := "The project has more than " + limit + ", so the rest was not read."
		l.ctx.Report(&fact.Problem{Origin: fact.StatedAt(at), Kind: fact.TooLarge, Reason: reason})
	}
}
