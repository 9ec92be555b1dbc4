package conform

import (
	"slices"
	"strings"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/finding"
)

func (f Files) analyze() fact.Set {
	root := fstest.MapFS{}
	for name, text := range f {
		root[strings.TrimPrefix(name, "/")] = &fstest.MapFile{Data: []byte(text), Mode: 0o600}
	}
	listing := tree.Walker{Tree: root, Place: analyzers.Filesystem, Wants: engine.Wants}.Walk(".")
	return engine.Analyze(listing.Target(root, analyzers.Filesystem))
}

// Subjects returns what bulkhead takes to be in force on a machine with these files.
func (f Files) Subjects() []*fact.Subject { return engine.Options{}.Link(f.analyze()) }

// Findings returns what bulkhead reports of a machine with these files.
func (f Files) Findings() []finding.Finding {
	return engine.Judge(f.analyze(), engine.Options{}).Findings
}

// ReadsAs reports whether bulkhead learns the same from both machines. If so, it does not read what sets them apart.
func (f Files) ReadsAs(other Files) bool { return slices.Equal(f.meanings(), other.meanings()) }

func (f Files) meanings() []string {
	var meanings []string
	for _, subject := range f.Subjects() {
		for _, each := range subject.Facts {
			if _, isOnlyListed := each.(*fact.Component); !isOnlyListed {
				meanings = append(meanings, fact.Meaning(each))
			}
		}
	}
	return sortedSet(meanings)
}
