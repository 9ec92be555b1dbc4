// Package homes lists the files of a home that bear on an agent: settings,
// logins and records. It looks only where they are kept, not through the whole home.
package homes

import (
	"errors"
	"io/fs"
	"maps"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// Tree is a confined directory.
type Tree interface {
	fs.StatFS
	fs.ReadLinkFS
}

// A Lister finds the files to analyze in a tree.
type Lister struct {
	Tree Tree
	// Wants reports whether an analyzer might read a file.
	Wants func(name string) bool
	// Denied are the paths of a home that a policy keeps from agents.
	Denied []string
}

// Home lists a tree that is a user's home.
func (l Lister) Home() *analyzers.Target {
	found := l.start()
	found.match(".", slices.Concat(statePaths(), settingsPaths()))
	target := found.target(analyzers.Home)
	target.Observe = func(ctx *analyzers.Context) {
		for _, denied := range l.Denied {
			found.searchDenied(ctx, denied)
		}
		found.reportFailures(ctx)
		l.listInstalled(ctx, ".")
	}
	return target
}

// Managed lists the managed settings in a tree that is a machine's root.
func (l Lister) Managed() *analyzers.Target {
	found := l.start()
	found.match(".", below(managedDirs(), inManagedDir))
	return found.target(analyzers.Filesystem)
}

type listing struct {
	Lister
	files  map[string]bool
	failed map[string]error
	// unfollowed are links to directories, below which nothing was looked for.
	unfollowed map[string]bool
}

func (l Lister) start() *listing {
	return &listing{Lister: l, files: map[string]bool{}, failed: map[string]error{}, unfollowed: map[string]bool{}}
}

func (l *listing) readDir(dir string) []fs.DirEntry {
	entries, err := fs.ReadDir(l.Tree, dir)
	l.fail(dir, err)
	return entries
}

func (l *listing) fail(name string, err error) {
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		l.failed[name] = err
	}
}

func (l *listing) target(place analyzers.Place) *analyzers.Target {
	target := &analyzers.Target{Tree: l.Tree, Place: place, Observe: l.reportFailures}
	for _, name := range slices.Sorted(maps.Keys(l.files)) {
		target.Files = append(target.Files, analyzers.Entry{Name: name})
	}
	return target
}

func (l *listing) reportFailures(ctx *analyzers.Context) {
	for _, name := range slices.Sorted(maps.Keys(l.unfollowed)) {
		ctx.Sources.Skip(name, "a link to a directory, which is not followed")
	}
	for _, name := range slices.Sorted(maps.Keys(l.failed)) {
		if err := l.failed[name]; !errors.Is(err, tree.ErrOutside) {
			ctx.Sources.Unread(name, err, false)
			continue
		}
		ctx.Sources.Skip(name, "a link that leaves the directory")
		origin := fact.StatedAt(fact.Position{Path: name}).WithFix(remedy.AuditLinkTarget)
		ctx.Report(&fact.Problem{Origin: origin, Kind: fact.Unknown, Reason: flaw.LinkLeavesDirectory})
	}
}
