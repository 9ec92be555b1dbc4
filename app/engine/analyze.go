// Package engine runs the pipeline: files to facts, and facts to a result.
package engine

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/builtin"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/parallel"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// Supplied is a file that the auditor named, with the format to read it in.
type Supplied struct {
	File   *analyzers.File
	Format *analyzers.Format
}

// Analyze turns a target into facts. The result does not depend on the number of cores.
func Analyze(target *analyzers.Target, supplied ...Supplied) fact.Set {
	return analyzeWith(builtin.Registry(), target, supplied)
}

func analyzeWith(registry *analyzers.Registry, target *analyzers.Target, supplied []Supplied) fact.Set {
	recognised := recognise(registry, target, supplied)
	jobs := plan(append(recognised.inputs, supplied...))
	observe := func(ctx *analyzers.Context, _ []*analyzers.File) {
		for _, problem := range recognised.problems {
			ctx.Report(problem)
		}
		if target.Observe != nil {
			target.Observe(ctx)
		}
	}
	jobs = append(jobs, &job{format: &analyzers.Format{AnalyzeGroup: observe}})
	// A long job that started last would leave the other cores idle.
	largestFirst := slices.SortedFunc(slices.Values(jobs), func(a, b *job) int { return b.size - a.size })
	parallel.Each(len(jobs), func(i int) {
		if target.Interrupt().Err() == nil {
			largestFirst[i].run(registry, target)
		}
	})

	found := fact.Set{Skipped: slices.Concat(target.Skipped, recognised.skipped)}
	for _, finished := range withoutClaimed(jobs) {
		found.Merge(finished.found)
	}
	locate(&found, target)
	return found
}

// locate gives each path as reports show it, without a token that may be in its name.
func locate(found *fact.Set, target *analyzers.Target) {
	// Most facts follow one about the same file.
	var last, shown fact.Position
	show := func(at *fact.Position) {
		if at.Path == "" {
			return
		}
		if file := (fact.Position{Path: at.Path, Layer: at.Layer}); file != last {
			if last, shown = file, file; IsAbsolute(at.Path) {
				shown.Path = Display(at.Path)
			} else if target.Locate != nil {
				target.Locate(&shown)
			}
			shown.Path = secret.Redact(shown.Path)
		}
		at.Path, at.Layer = shown.Path, shown.Layer
	}
	showPath := func(name string) string {
		at := fact.Position{Path: name}
		show(&at)
		return at.Path
	}
	fact.Rewrite(found.Subjects, fact.Rewriter{Position: show})
	for i := range found.Examined {
		found.Examined[i].Path = showPath(found.Examined[i].Path)
	}
	for i := range found.Skipped {
		found.Skipped[i].Path = showPath(found.Skipped[i].Path)
	}
}
