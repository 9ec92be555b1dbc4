// Package tree reads a directory that may be hostile. Nothing outside its root
// is opened, however links are arranged or swapped, and neither is a FIFO or a device.
package tree

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/bulkhead-lint/bulkhead/analyzers"
)

// ErrOutside is the error for a path that leads out of the root through a link.
var ErrOutside = errors.New("it is a link that leaves the target")

var errNotRegular = errors.New("it is not a regular file")

// Tree is a root-confined fs.FS.
type Tree struct {
	root *os.Root
	fast beneath
	// dir is the root's real, absolute path.
	dir   string
	place analyzers.Place
}

// Open opens a directory. In a Filesystem, absolute links start at the root.
func Open(dir string, place analyzers.Place) (*Tree, error) {
	dir, err := RealPath(dir)
	if err != nil {
		return nil, err
	}
	return openRoot(dir, place)
}

// OpenProcessRoot opens /proc/PID/root. Open would resolve that link by its
// text, which is "/", and so read this machine in place of the guest.
func OpenProcessRoot(link string) (*Tree, error) { return openRoot(link, analyzers.Filesystem) }

func openRoot(dir string, place analyzers.Place) (*Tree, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	return &Tree{root: root, fast: newBeneath(root), dir: dir, place: place}, nil
}

// RealPath returns the absolute path of a file, free of links.
func RealPath(name string) (string, error) {
	name, err := filepath.Abs(name)
	if err != nil {
		return "", err
	}
	return filepath.EvalSymlinks(name)
}

// Close releases the root.
func (t *Tree) Close() error {
	t.fast.close()
	return t.root.Close()
}

// Dir returns the root's real, absolute path.
func (t *Tree) Dir() string { return t.dir }

// Open opens a regular file or a directory.
func (t *Tree) Open(name string) (fs.File, error) {
	if file := t.fast.openRegular(name); file != nil {
		return file, nil
	}
	name, info, err := t.find(name)
	if err != nil {
		return nil, err
	}
	if !isOpenable(info) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errNotRegular}
	}
	// A FIFO swapped in since the check must not block the open.
	file, err := t.root.OpenFile(name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return nil, err
	}
	if info, err = file.Stat(); err != nil || !isOpenable(info) {
		return nil, errors.Join(&fs.PathError{Op: "open", Path: name, Err: errNotRegular}, file.Close())
	}
	return file, nil
}

// ReadDir lists a directory by name.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	dir := t.fast.openDir(name, t.dir+"/"+name)
	if dir == nil {
		return fs.ReadDir(struct{ fs.FS }{t}, name)
	}
	defer dir.Close()
	entries, err := dir.ReadDir(-1)
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return entries, err
}

func isOpenable(info fs.FileInfo) bool { return info.Mode().IsRegular() || info.IsDir() }

// Stat describes a file without opening it.
func (t *Tree) Stat(name string) (fs.FileInfo, error) {
	_, info, err := t.find(name)
	return info, err
}

// Lstat describes a file, or the link at its name.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) { return t.root.Lstat(name) }

// ReadLink returns a link's target as written.
func (t *Tree) ReadLink(name string) (string, error) {
	target, err := t.root.Readlink(name)
	if err != nil {
		return "", err
	}
	if inside, relErr := filepath.Rel(t.dir, target); relErr == nil && filepath.IsLocal(inside) && t.place != analyzers.Filesystem {
		// An absolute link back into the root is as good as a relative one.
		target, err = filepath.Rel(filepath.Dir(name), inside)
	}
	return filepath.ToSlash(target), err
}

// find falls back on resolving links by hand, because os.Root refuses every absolute one.
func (t *Tree) find(name string) (string, fs.FileInfo, error) {
	if t.fast.lacks(name) {
		return name, nil, &fs.PathError{Op: "stat", Path: name, Err: syscall.ENOENT}
	}
	info, err := t.root.Stat(name)
	if err == nil || errors.Is(err, fs.ErrNotExist) || errors.Is(err, fs.ErrPermission) {
		return name, info, err
	}
	resolved, err := Follow(t, t.place, name)
	if err != nil {
		return name, nil, err
	}
	info, err = t.root.Stat(resolved)
	return resolved, info, err
}
