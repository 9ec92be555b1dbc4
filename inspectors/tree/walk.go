package tree

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/parallel"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Walker lists the files and links of a tree.
type Walker struct {
	Tree  fs.ReadLinkFS
	Place analyzers.Place
	// Wants keeps a file. It is called from several goroutines.
	Wants func(name string) bool
	// Skip gives the reason to leave a path out, or "". It is called likewise, and may be nil.
	Skip func(name string) string
}

// Listing is what a walk found, in path order.
type Listing struct {
	Files   []analyzers.Entry
	Dirs    []string
	Facts   []fact.Fact
	Skipped []fact.Skipped
	// waiting are the directories that have been found and not yet read.
	waiting []analyzers.Entry
}

// Target offers the listing for analysis.
func (l Listing) Target(tree fs.FS, place analyzers.Place) *analyzers.Target {
	return &analyzers.Target{
		Tree: tree, Place: place, Files: l.Files, Skipped: l.Skipped,
		Observe: func(ctx *analyzers.Context) {
			for _, seen := range l.Facts {
				ctx.FileSubject(seen.Source().At.Path).Add(seen)
			}
		},
	}
}

// Walk lists everything at and below the given paths, on all cores.
func (w Walker) Walk(starts ...string) Listing {
	var listing Listing
	for _, start := range starts {
		if info, err := w.Tree.Lstat(start); err == nil {
			w.visit(&listing, analyzers.Entry{Name: start}, info.Mode().Type())
		} else if !errors.Is(err, fs.ErrNotExist) {
			listing.Facts = append(listing.Facts, analyzers.ReadProblem(start, err))
		}
	}
	for len(listing.waiting) > 0 {
		level := listing.waiting
		listing.waiting = nil
		for _, part := range parallel.Map(level, w.readDir) {
			listing.merge(part)
		}
	}
	slices.SortFunc(listing.Files, func(a, b analyzers.Entry) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(listing.Facts, func(a, b fact.Fact) int { return cmp.Compare(a.Source().At.Path, b.Source().At.Path) })
	listing.Files = slices.Compact(listing.Files)
	return listing
}

func (l *Listing) merge(part Listing) {
	l.Files = append(l.Files, part.Files...)
	l.Dirs = append(l.Dirs, part.Dirs...)
	l.Facts = append(l.Facts, part.Facts...)
	l.Skipped = append(l.Skipped, part.Skipped...)
	l.waiting = append(l.waiting, part.waiting...)
}

func (w Walker) visit(into *Listing, entry analyzers.Entry, kind fs.FileMode) {
	if w.Skip != nil {
		if reason := w.Skip(entry.Name); reason != "" {
			into.Skipped = append(into.Skipped, fact.Skipped{Path: entry.Name, Reason: reason})
			return
		}
	}
	switch {
	case kind.IsDir():
		into.waiting = append(into.waiting, entry)
	case IsLink(w.Tree, entry.Name, kind):
		w.visitLink(into, entry)
	case w.Wants(entry.Name):
		entry.IsRegular = kind.IsRegular() && entry.Resolved == ""
		into.Files = append(into.Files, entry)
	}
}

func (w Walker) readDir(dir analyzers.Entry) Listing {
	part := Listing{Dirs: []string{dir.Name}}
	entries, err := fs.ReadDir(w.Tree, dir.Name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		part.Facts = append(part.Facts, analyzers.ReadProblem(dir.Name, err))
	}
	isGit := path.Base(dir.Name) == ".git" && isGitDir(entries)
	prefix := strings.TrimSuffix(path.Join(dir.Name, "x"), "x")
	for _, entry := range entries {
		child := analyzers.Entry{Name: prefix + entry.Name()}
		if dir.Resolved != "" {
			child.Resolved = path.Join(dir.Resolved, entry.Name())
		}
		switch {
		case isGit && entry.IsDir() && !slices.Contains(gitEntryPoints, entry.Name()):
		case entry.IsDir() && slices.Contains(dependencyDirs, entry.Name()):
			part.Skipped = append(part.Skipped, fact.Skipped{Path: child.Name, Reason: "installed dependencies"})
		default:
			w.visit(&part, child, entry.Type())
		}
	}
	return part
}

// dependencyDirs hold other projects' files, whose settings no agent here obeys.
var dependencyDirs = []string{"node_modules", "site-packages"}

// gitEntryPoints are the directories of .git that can hold a command.
var gitEntryPoints = []string{"hooks", "modules", "worktrees"}

func isGitDir(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == "HEAD" })
}

func (w Walker) visitLink(into *Listing, link analyzers.Entry) {
	end, outcome := resolve(w.Tree, w.Place, link.Name)
	if outcome != "" {
		if link.Resolved == "" {
			origin := fact.StatedAt(fact.Position{Path: link.Name})
			into.Facts = append(into.Facts, &fact.Link{Origin: origin, Target: end, Outcome: outcome})
		}
		return
	}
	info, err := w.Tree.Lstat(end)
	// A linked configuration directory gives its files their meaning. Entering
	// only those, and never from within another, keeps the walk finite.
	isConfiguration := link.Resolved == "" && strings.Contains("/"+link.Name, "/.") && end != "." && !strings.HasPrefix(link.Name, end+"/")
	if err == nil && (!info.IsDir() || isConfiguration) {
		w.visit(into, analyzers.Entry{Name: link.Name, Resolved: end}, info.Mode().Type())
	}
}
