package compose

import (
	"cmp"
	"io/fs"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// The weights of a project's work, whose services and files can multiply one another.
const (
	stepsPerValue = 35
	// A service counts as valuesPerService more than it holds, for its defaults, and a file as valuesPerFile.
	valuesPerService, valuesPerFile = 200, 20
	// bytesPerValue weighs a file that is read on behalf of another.
	bytesPerValue = 32
)

// afford charges values to the project's first file, and reports whether they may be read.
func (l *loader) afford(values int, at fact.Position) bool {
	return l.budget.Afford(at, values*stepsPerValue)
}

// affordAgain charges for a service that another one has read once more, and reports whether it may be.
func (l *loader) affordAgain(service *doc.Node, at fact.Position) bool {
	if l.budget.Exhausted() {
		return false
	}
	values, bytes := sizeOf(service)
	return l.budget.Afford(at, values+bytes)
}

// merge joins what was read so far, for as long as the budget's reserve lasts.
func (l *loader) merge(base, over *doc.Node) *doc.Node {
	if base != nil && over != nil && l.budget.Spend(0) {
		values, bytes := sizeOf(base, over)
		if l.budget.Spend(values + bytes/bytesPerValue) {
			return merge(base, over)
		}
	}
	return cmp.Or(base, over)
}

func sizeOf(trees ...*doc.Node) (values, bytes int) {
	for _, tree := range trees {
		tree.Walk(func(node *doc.Node) { values, bytes = values+1, bytes+len(node.Key)+len(node.Value) })
	}
	return values, bytes
}

func (l *loader) affordFile(name string, at fact.Position) bool {
	values := valuesPerFile
	if info, err := fs.Stat(l.ctx.Tree, l.ctx.Spelling(name)); err == nil {
		values += int(min(info.Size()/bytesPerValue, budget.Steps))
	}
	return l.afford(values, at)
}
