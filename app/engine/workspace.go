package engine

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
)

// ErrNoTarget is the error for a path that does not exist.
var ErrNoTarget = errors.New("no such file or directory")

// A Workspace is a root with the paths in it that the user asked about.
type Workspace struct {
	// Root is absolute and free of links.
	Root string
	// Dirs and Files are relative to Root. Files is sorted.
	Dirs, Files []string
	// IsCheckout says that Root holds a git repository.
	IsCheckout bool

	// isAlone keeps a file from being joined with those beside it, as with its own other revision.
	isAlone bool
}

// Workspaces groups the paths on a command line by the root that they belong to. No path means ".".
func Workspaces(paths []string) ([]*Workspace, error) {
	if len(paths) == 0 {
		paths = []string{"."}
	}
	var workspaces []*Workspace
	for _, given := range paths {
		name, isDir, err := realTarget(given)
		if err != nil {
			return nil, err
		}
		dir := name
		if !isDir {
			dir = filepath.Dir(name)
		}
		root, isCheckout := workspaceOf(dir)
		if !isDir && !isCheckout && filepath.IsLocal(Display(name)) && workingDir() != filepath.Dir(workingDir()) {
			root = workingDir()
		}
		i := slices.IndexFunc(workspaces, func(known *Workspace) bool { return known.Root == root })
		if i < 0 {
			i, workspaces = len(workspaces), append(workspaces, &Workspace{Root: root, IsCheckout: isCheckout})
		}
		below, err := filepath.Rel(root, name)
		if err != nil {
			return nil, err
		}
		if isDir {
			workspaces[i].Dirs = append(workspaces[i].Dirs, filepath.ToSlash(below))
		} else {
			workspaces[i].Files = append(workspaces[i].Files, filepath.ToSlash(below))
		}
	}
	for _, workspace := range workspaces {
		slices.Sort(workspace.Files)
	}
	return workspaces, nil
}

// realTarget resolves a path, except that a named link inside a checkout is itself what is audited.
func realTarget(given string) (name string, isDir bool, err error) {
	info, err := os.Lstat(given)
	if errors.Is(err, fs.ErrNotExist) {
		return "", false, fmt.Errorf("%s: %w", given, ErrNoTarget)
	}
	if err != nil {
		return "", false, err
	}
	if info.IsDir() {
		name, err = tree.RealPath(given)
		return name, true, err
	}
	parent, err := tree.RealPath(filepath.Dir(given))
	if err != nil {
		return "", false, err
	}
	_, inCheckout := workspaceOf(parent)
	if followed, statErr := os.Stat(given); statErr == nil && followed.IsDir() && !inCheckout {
		name, err = tree.RealPath(given)
		return name, true, err
	}
	return filepath.Join(parent, filepath.Base(given)), false, nil
}

// starts says where to walk. What is named takes its meaning from other files, such
// as a policy: in a checkout from any of them, elsewhere from those beside it.
func (w *Workspace) starts(files fs.FS) []string {
	if w.IsCheckout || slices.Contains(w.Dirs, ".") {
		return []string{"."}
	}
	starts := slices.Concat(w.Dirs, w.Files)
	if w.isAlone {
		return starts
	}
	dirs := map[string]bool{}
	for _, file := range w.Files {
		dirs[path.Dir(file)] = true
	}
	for dir := range dirs {
		neighbours, _ := fs.ReadDir(files, dir) // the named file is read all the same
		for _, neighbour := range neighbours {
			if neighbour.Type().IsRegular() {
				starts = append(starts, path.Join(dir, neighbour.Name()))
			}
		}
	}
	slices.Sort(starts)
	return slices.Compact(starts)
}

// Covers reports whether the user asked about a path, given relative to the root.
func (w *Workspace) Covers(name string) bool {
	_, isNamed := slices.BinarySearch(w.Files, name)
	return isNamed || slices.ContainsFunc(w.Dirs, func(dir string) bool { return dir == "." && !isSupplied(name) || strings.HasPrefix(name, dir+"/") })
}

// CoversShown is Covers for a path as reports show it.
func (w *Workspace) CoversShown(shown string) bool {
	return w.Covers(inRoot(filepath.ToSlash(w.Root), shown))
}

// IsOneFile reports whether the user named a single file.
func (w *Workspace) IsOneFile() bool { return len(w.Files) == 1 && len(w.Dirs) == 0 }

// isSupplied reports whether a name is that of a file from outside the root, which only the auditor can bring in.
func isSupplied(name string) bool { return IsAbsolute(name) }

// Side returns one side of a comparison. A directory is its own root, so that paths on both sides correspond.
func Side(given string) (*Workspace, error) {
	name, isDir, err := realTarget(given)
	if err != nil || isDir {
		return &Workspace{Root: name, Dirs: []string{"."}}, err
	}
	root := filepath.Dir(name)
	if strings.HasPrefix(filepath.Base(root), ".") {
		root = filepath.Dir(root)
	}
	below, err := filepath.Rel(root, name)
	return &Workspace{Root: root, Files: []string{filepath.ToSlash(below)}, isAlone: true}, err
}

// workspaceOf returns the root that a scanned directory belongs to: its git
// checkout, or else itself, or its parent if it is a directory of settings.
func workspaceOf(dir string) (root string, isCheckout bool) {
	for above := dir; ; above = filepath.Dir(above) {
		if _, err := os.Lstat(filepath.Join(above, ".git")); err == nil {
			return above, true
		}
		if above == filepath.Dir(above) {
			break
		}
	}
	if filepath.Base(dir)[0] == '.' {
		return filepath.Dir(dir), false
	}
	return dir, false
}
