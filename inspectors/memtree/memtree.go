// Package memtree is a file system whose entries are listed up front and whose
// contents are fetched on demand, for targets that are not on disk.
package memtree

import (
	"bytes"
	"cmp"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"time"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
)

// File describes an entry.
type File struct {
	Mode fs.FileMode
	// Link is the target of a symbolic link.
	Link string
	// Size is zero where a listing does not give it.
	Size int64
	// ID stands for the content, where the source has a name for it.
	ID string
	// Open returns the content of a regular file, with its size.
	Open func() (io.ReadCloser, int64, error)
}

// Content returns an Open function for bytes in memory.
func Content(data []byte) func() (io.ReadCloser, int64, error) {
	return func() (io.ReadCloser, int64, error) {
		return io.NopCloser(bytes.NewReader(data)), int64(len(data)), nil
	}
}

// Tree is an fs.FS that resolves links within itself. Once filled, it is safe for concurrent use.
type Tree struct {
	place analyzers.Place
	nodes map[string]*node
}

type node struct {
	File
	name     string
	children []*node
}

// New returns an empty tree. The place decides where absolute links start.
func New(place analyzers.Place) *Tree {
	return &Tree{place: place, nodes: map[string]*node{".": {name: ".", File: File{Mode: fs.ModeDir | 0o755}}}}
}

// Add puts a file at a clean, relative path, and makes the directories above it.
func (t *Tree) Add(name string, file File) { t.node(name).File = file }

func (t *Tree) node(name string) *node {
	if t.nodes[name] == nil {
		parent := t.node(path.Dir(name))
		t.nodes[name] = &node{name: path.Base(name), File: File{Mode: fs.ModeDir | 0o755}}
		parent.children = append(parent.children, t.nodes[name])
	}
	return t.nodes[name]
}

// Lstat describes a file, or the link at its name.
func (t *Tree) Lstat(name string) (fs.FileInfo, error) {
	if found := t.nodes[name]; found != nil {
		return info{node: found}, nil
	}
	return nil, &fs.PathError{Op: "lstat", Path: name, Err: fs.ErrNotExist}
}

// ReadLink returns a link's target.
func (t *Tree) ReadLink(name string) (string, error) {
	if found := t.nodes[name]; found != nil && found.Mode&fs.ModeSymlink != 0 {
		return found.Link, nil
	}
	return "", &fs.PathError{Op: "readlink", Path: name, Err: fs.ErrInvalid}
}

func (t *Tree) follow(name string) (*node, error) {
	if found := t.nodes[name]; found != nil && found.Mode&fs.ModeSymlink == 0 {
		return found, nil
	}
	resolved, err := tree.Follow(t, t.place, name)
	return t.nodes[resolved], err
}

// Stat describes the file that a name leads to.
func (t *Tree) Stat(name string) (fs.FileInfo, error) {
	found, err := t.follow(name)
	if err != nil {
		return nil, err
	}
	return info{node: found}, nil
}

// ReadDir lists a directory by name.
func (t *Tree) ReadDir(name string) ([]fs.DirEntry, error) {
	dir, err := t.follow(name)
	if err != nil {
		return nil, err
	}
	entries := make([]fs.DirEntry, len(dir.children))
	for i, child := range dir.children {
		entries[i] = fs.FileInfoToDirEntry(info{node: child})
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return cmp.Compare(a.Name(), b.Name()) })
	return entries, nil
}

// Open opens the regular file or directory that a name leads to.
func (t *Tree) Open(name string) (fs.File, error) {
	found, err := t.follow(name)
	if err != nil {
		return nil, err
	}
	open := found.Open
	if found.Mode.IsDir() {
		open = Content(nil)
	} else if open == nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("its content is not available")}
	}
	content, size, err := open()
	if err != nil {
		return nil, &fs.PathError{Op: "open", Path: name, Err: err}
	}
	return openFile{ReadCloser: content, info: info{node: found, size: size}}, nil
}

type openFile struct {
	io.ReadCloser
	info info
}

func (f openFile) Stat() (fs.FileInfo, error) { return f.info, nil }

type info struct {
	node *node
	size int64
}

func (i info) Name() string       { return i.node.name }
func (i info) Size() int64        { return cmp.Or(i.size, i.node.Size) }
func (i info) Mode() fs.FileMode  { return i.node.Mode }
func (i info) ModTime() time.Time { return time.Time{} }
func (i info) IsDir() bool        { return i.node.Mode.IsDir() }
func (i info) Sys() any           { return &i.node.File }

// ID returns the ID of a file that comes from a Tree, or "".
func ID(files fs.ReadLinkFS, name string) string {
	if described, err := files.Lstat(name); err == nil {
		if file, isOurs := described.Sys().(*File); isOurs {
			return file.ID
		}
	}
	return ""
}
