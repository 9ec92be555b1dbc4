package engine

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// A job is one call of an analyzer.
type job struct {
	format *analyzers.Format
	files  []*analyzers.File
	// size is that of all their texts.
	size int

	found   fact.Set
	claimed []string
}

func plan(inputs []Supplied) []*job {
	type groupKey struct {
		format *analyzers.Format
		key    string
	}
	var jobs []*job
	groups := map[groupKey]*job{}
	for _, input := range inputs {
		key := groupKey{format: input.Format}
		if input.Format.AnalyzeGroup == nil {
			key.key = input.File.Path
		} else if input.Format.Group != nil {
			key.key = input.Format.Group(input.File)
		}
		if groups[key] == nil {
			groups[key] = &job{format: input.Format}
			jobs = append(jobs, groups[key])
		}
		groups[key].files = append(groups[key].files, input.File)
		groups[key].size += len(input.File.Text)
	}
	return jobs
}

// run turns a panic into a finding. A group that panics is tried again file by
// file, so that one hostile file cannot hide its neighbours.
func (j *job) run(registry *analyzers.Registry, target *analyzers.Target) {
	defer func() {
		if failure := recover(); failure != nil {
			j.fail(registry, target, fmt.Sprintf("%T", failure))
		}
	}()
	ctx := analyzers.NewContext(target, registry)
	for _, file := range j.files {
		ctx.Sources.Examine(file, j.format.Name)
	}
	if j.format.AnalyzeGroup != nil {
		j.format.AnalyzeGroup(ctx, j.files)
	} else {
		j.format.Analyze(ctx, j.files[0])
	}
	j.found, j.claimed = analyzers.Finish(ctx)
}

// fail names only the type of the failure, because its text may quote a secret.
func (j *job) fail(registry *analyzers.Registry, target *analyzers.Target, failure string) {
	name := "."
	for _, file := range j.files {
		if name = file.Path; len(j.files) > 1 {
			alone := job{format: j.format, files: []*analyzers.File{file}}
			alone.run(registry, target)
			j.found.Merge(alone.found)
		}
	}
	ctx := analyzers.NewContext(target, registry)
	ctx.Report(&fact.Problem{
		Origin: fact.StatedAt(fact.Position{Path: name}).WithFix(remedy.ReportBug),
		Kind:   fact.Unreadable,
		Reason: flaw.AnalyzerFailed.With(string(cmp.Or(j.format.Name, "target's")), failure),
	})
	found, _ := analyzers.Finish(ctx)
	j.found.Merge(found)
}

// withoutClaimed drops what a file says by itself when a job that stays has read
// it as a part of something larger. Of files that claim one another, the first stays.
func withoutClaimed(jobs []*job) []*job {
	claimable := func(j *job) string {
		if j.format.Analyze == nil {
			return ""
		}
		return j.files[0].Path
	}
	wanted, taken := map[string]bool{}, map[string]bool{}
	for _, each := range jobs {
		for _, name := range each.claimed {
			wanted[name] = wanted[name] || name != claimable(each)
		}
	}
	stays := map[*job]bool{}
	for _, contested := range []bool{false, true} {
		for _, each := range jobs {
			if name := claimable(each); wanted[name] == contested && !taken[name] {
				stays[each] = true
				for _, claimed := range each.claimed {
					taken[claimed] = taken[claimed] || claimed != name
				}
			}
		}
	}
	return withoutNeedlessNaming(slices.DeleteFunc(jobs, func(j *job) bool { return !stays[j] }))
}

// withoutNeedlessNaming keeps a file from being named as unread when another led to it, as a hook does to a script with no "#!" line.
func withoutNeedlessNaming(jobs []*job) []*job {
	examined := map[string]bool{}
	for _, each := range jobs {
		for _, file := range each.found.Examined {
			examined[file.Path] = true
		}
	}
	return slices.DeleteFunc(jobs, func(j *job) bool { return j.format.Name == analyzers.NotRead && examined[j.files[0].Path] })
}
