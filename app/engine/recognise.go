package engine

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/builtin"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/parallel"
)

// Wants reports whether an analyzer might read a file, judging by its path.
func Wants(name string) bool {
	registry := builtin.Registry()
	return registry.MayName(name) || registry.MaySniff(name) || len(registry.ByPath(name)) > 0
}

// loaded is what became of some files of a target.
type loaded struct {
	inputs   []Supplied
	problems []*fact.Problem
	skipped  []fact.Skipped
}

// recognise reads the files of a target that some format takes, other than those that the auditor supplied.
func recognise(registry *analyzers.Registry, target *analyzers.Target, supplied []Supplied) (all loaded) {
	for _, each := range parallel.Map(target.Files, func(entry analyzers.Entry) loaded {
		if target.Interrupt().Err() != nil || slices.ContainsFunc(supplied, func(named Supplied) bool { return named.File.Path == entry.Name }) {
			return loaded{}
		}
		return load(registry, target, entry)
	}) {
		all.inputs = append(all.inputs, each.inputs...)
		all.problems = append(all.problems, each.problems...)
		all.skipped = append(all.skipped, each.skipped...)
	}
	// A link's name may give a format to a file that has none under its own.
	readByLink := map[string]bool{}
	for _, entry := range target.Files {
		if entry.Resolved != "" && len(registry.ByPath(entry.Name)) > 0 {
			readByLink[entry.Resolved] = true
		}
	}
	all.inputs = slices.DeleteFunc(all.inputs, func(input Supplied) bool {
		return input.Format.Name == analyzers.NotRead && readByLink[input.File.Path]
	})
	return all
}

func load(registry *analyzers.Registry, target *analyzers.Target, entry analyzers.Entry) (result loaded) {
	found, err := registry.RecogniseOrName(target.Tree, entry)
	if found.Glimpsed && len(found.Formats) == 0 {
		reason := fmt.Sprintf("larger than %d MiB, with a start in no format that bulkhead reads", analyzers.MaxFileSize>>20)
		result.skipped = []fact.Skipped{{Path: entry.Name, Reason: reason, IsUnread: true}}
	}
	if entry.Resolved != "" {
		// The file is read under its own name, unless the link's name gives it another meaning.
		direct := registry.ByPath(entry.Resolved)
		_, listed := slices.BinarySearchFunc(target.Files, entry.Resolved, func(e analyzers.Entry, name string) int { return cmp.Compare(e.Name, name) })
		found.Formats = slices.DeleteFunc(found.Formats, func(format *analyzers.Format) bool {
			return listed && (found.Sniffed || slices.Contains(direct, format))
		})
	}
	for _, format := range found.Formats {
		file := analyzers.NewFile(entry.Name, nil)
		if !format.Streamed {
			if file, err = analyzers.ReadFile(target.Tree, entry.Name); err != nil {
				break
			}
		}
		file.Sniffed, file.SpeltOtherwise = found.Sniffed, !found.Sniffed && format.IsSpeltOtherwise(entry.Name)
		result.inputs = append(result.inputs, Supplied{File: file, Format: format})
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		problem := analyzers.ReadProblem(entry.Name, err)
		// A FIFO or a socket holds nothing, but a file that is closed to this user may hold anything.
		problem.Peripheral = len(found.Formats) == 0 && !errors.Is(err, fs.ErrPermission)
		result.problems = []*fact.Problem{problem}
	}
	return result
}
