package compose

import (
	"cmp"
	"io/fs"
	"strconv"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// Limits on one project, whose services and files can multiply one another.
const (
	maxServices = 500
	// maxFiles also bounds the documents of one file.
	maxFiles      = 200
	stepsPerValue = 35
	// bytesPerValue weighs a file that is read again for each service that uses it.
	bytesPerValue = 32
)

// afford charges values to the project's first file, and reports whether they may be read.
func (l *loader) afford(values int, at fact.Position) bool {
	l.budget = cmp.Or(l.budget, l.ctx.Budget(at.Path))
	return l.budget.Afford(at, values*stepsPerValue)
}

func (l *loader) affordFile(name string, at fact.Position) bool {
	values := 1
	if info, err := fs.Stat(l.ctx.Tree, l.ctx.Spelling(name)); err == nil {
		values += int(min(info.Size()/bytesPerValue, budget.Steps))
	}
	return l.afford(values, at)
}

func (l *loader) exhaust(at fact.Position, limit int, of string) {
	if !l.exhausted {
		l.exhausted = true
		reason := flaw.ProjectTooLarge.With(strconv.Itoa(limit), of)
		l.ctx.Report(&fact.Problem{Origin: fact.StatedAt(at), Kind: fact.TooLarge, Reason: reason})
	}
}
