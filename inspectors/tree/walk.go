package tree

import (
	"cmp"
	"errors"
	"io/fs"
	"path"
	"runtime"
	"slices"
	"strings"
	"sync"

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
	Skip func(name string, isDir bool) string
}

// Listing is what a walk found, in path order.
type Listing struct {
	Files   []analyzers.Entry
	Dirs    []string
	Facts   []fact.Fact
	Skipped []fact.Skipped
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
	// Most directories are small, so a core needs several waiting if it is not to fall idle.
	const waitingForACore = 16
	state := &walk{Walker: w, slots: make(chan struct{}, waitingForACore*runtime.GOMAXPROCS(0))}
	var first Listing
	for _, start := range starts {
		if info, err := w.Tree.Lstat(start); err == nil {
			state.visit(&first, analyzers.Entry{Name: start}, info.Mode().Type())
		} else if !errors.Is(err, fs.ErrNotExist) {
			first.Facts = append(first.Facts, analyzers.ReadProblem(start, err))
		}
	}
	state.merge(first)
	state.running.Wait()
	listing := state.listing
	slices.SortFunc(listing.Files, func(a, b analyzers.Entry) int { return cmp.Compare(a.Name, b.Name) })
	slices.SortFunc(listing.Facts, func(a, b fact.Fact) int { return cmp.Compare(a.Source().At.Path, b.Source().At.Path) })
	listing.Files = slices.Compact(listing.Files)
	return listing
}

type walk struct {
	Walker
	slots   chan struct{}
	running sync.WaitGroup
	mutex   sync.Mutex
	listing Listing
}

func (w *walk) merge(part Listing) {
	w.mutex.Lock()
	defer w.mutex.Unlock()
	w.listing.Files = append(w.listing.Files, part.Files...)
	w.listing.Dirs = append(w.listing.Dirs, part.Dirs...)
	w.listing.Facts = append(w.listing.Facts, part.Facts...)
	w.listing.Skipped = append(w.listing.Skipped, part.Skipped...)
}

func (w *walk) visit(into *Listing, entry analyzers.Entry, kind fs.FileMode) {
	if w.Skip != nil {
		if reason := w.Skip(entry.Name, kind.IsDir()); reason != "" {
			into.Skipped = append(into.Skipped, fact.Skipped{Path: entry.Name, Reason: reason})
			return
		}
	}
	switch {
	case kind.IsDir():
		w.enter(into, entry)
	case kind&fs.ModeSymlink != 0:
		w.visitLink(into, entry)
	case w.Wants(entry.Name):
		into.Files = append(into.Files, entry)
	}
}

// enter hands a directory to another goroutine while there is a slot for one, or else reads it itself.
func (w *walk) enter(into *Listing, dir analyzers.Entry) {
	select {
	case w.slots <- struct{}{}:
		w.running.Go(func() {
			var part Listing
			w.readDir(&part, dir)
			w.merge(part)
			<-w.slots
		})
	default:
		w.readDir(into, dir)
	}
}

func (w *walk) readDir(into *Listing, dir analyzers.Entry) {
	entries, err := fs.ReadDir(w.Tree, dir.Name)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		into.Facts = append(into.Facts, analyzers.ReadProblem(dir.Name, err))
	}
	into.Dirs = append(into.Dirs, dir.Name)
	isGit := path.Base(dir.Name) == ".git" && isGitDir(entries)
	for _, entry := range entries {
		child := analyzers.Entry{Name: join(dir.Name, entry.Name())}
		if dir.Resolved != "" {
			child.Resolved = join(dir.Resolved, entry.Name())
		}
		switch {
		case isGit && entry.IsDir() && !slices.Contains(gitEntryPoints, entry.Name()):
		case entry.IsDir() && slices.Contains(dependencyDirs, entry.Name()):
			into.Skipped = append(into.Skipped, fact.Skipped{Path: child.Name, Reason: "installed dependencies"})
		default:
			w.visit(into, child, entry.Type())
		}
	}
}

// dependencyDirs hold other projects' files, whose settings no agent here obeys.
var dependencyDirs = []string{"node_modules", "site-packages"}

// gitEntryPoints are the directories of .git that can hold a command.
var gitEntryPoints = []string{"hooks", "modules", "worktrees"}

func isGitDir(entries []fs.DirEntry) bool {
	return slices.ContainsFunc(entries, func(entry fs.DirEntry) bool { return entry.Name() == "HEAD" })
}

func join(dir, name string) string {
	if dir == "." {
		return name
	}
	return dir + "/" + name
}

func (w *walk) visitLink(into *Listing, link analyzers.Entry) {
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
