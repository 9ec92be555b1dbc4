package analyzers

import (
	"context"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Place is what the root of a target is.
type Place string

// The places.
const (
	Repository Place = "repository"
	Home       Place = "home"       // the home directory of the user being audited
	Filesystem Place = "filesystem" // "/" of an image, a disk or a machine
)

// A Target is what an inspector offers for analysis.
type Target struct {
	// Tree is confined to the root, and opens only regular files and directories.
	Tree  fs.FS
	Place Place
	// Files are the paths to recognise. Analyzers may open others in Tree.
	Files []Entry
	// Locate rewrites a position's path from a name in Tree to what reports show.
	Locate func(*fact.Position)
	// Observe adds what the inspector saw by itself: links, an image's configuration, a command line.
	Observe func(*Context)
	Skipped []fact.Skipped
	// SecretNames are globs for variables that hold a credential although their name does not say so.
	SecretNames []string
	// ChoosesGuests says that the auditor may have any workload judged as a guest, so none is passed over for showing no agent.
	ChoosesGuests bool
	// Until, if set, ends the analysis early, and leaves its result without meaning.
	Until context.Context

	// listed holds the names in each directory that Spelling has looked into, and listing guards it.
	listed  map[string]map[string][]string
	listing sync.Mutex
	// switches is filled on first use.
	switches switches
}

// Entry is a file to recognise.
type Entry struct {
	Name string
	// Resolved is the file that Name leads to, when that is through a link.
	Resolved string
	// IsRegular marks one that its directory lists as a regular file.
	IsRegular bool
}

// Interrupt returns the context whose end stops the analysis.
func (t *Target) Interrupt() context.Context {
	if t.Until == nil {
		return context.Background()
	}
	return t.Until
}

// IsHome reports whether a directory of the target is a user's home.
func (t *Target) IsHome(dir string) bool {
	switch t.Place {
	case Home:
		return dir == "."
	case Filesystem:
		parent := path.Dir(dir)
		return dir == "root" || dir == "etc/skel" || parent == "home" || parent == "Users" || parent == "var/home"
	default:
		return false
	}
}

// ScopeOf is the scope of settings that a directory owns.
func (t *Target) ScopeOf(dir string) fact.Scope {
	if t.IsHome(dir) {
		return fact.ScopeUser
	}
	return fact.ScopeProject
}

// IsInside reports whether a clean name lies within a target. Unlike fs.ValidPath, it takes one that is not UTF-8.
func IsInside(name string) bool { return fs.ValidPath(strings.ToValidUTF8(name, "?")) }

// LookupCost is what asking the tree for a file takes from a budget.
const LookupCost = 50

// Exists reports whether the target has a file or directory.
func (t *Target) Exists(name string) bool {
	_, err := fs.Stat(t.Tree, t.Spelling(name))
	return err == nil
}

// IsDir reports whether the target has a directory.
func (t *Target) IsDir(name string) bool {
	info, err := fs.Stat(t.Tree, t.Spelling(name))
	return err == nil && info.IsDir()
}

// Owner returns the directory that holds a configuration path: the owner of
// "app/.claude/agents/a.md" by ".claude" is "app". Without the marker it is the file's own directory.
func Owner(name, marker string) string {
	folded := "/" + Fold(name) + "/"
	if found := strings.LastIndex(folded, "/"+Fold(marker)+"/"); found >= 0 && !path.IsAbs(name) {
		return path.Clean(strings.Join(strings.Split(name, "/")[:strings.Count(folded[:found], "/")], "/"))
	}
	return dirOf(name)
}

// dirOf takes a file that the auditor supplied as standing at the target's root.
func dirOf(name string) string {
	if path.IsAbs(name) {
		return "."
	}
	return path.Dir(name)
}
