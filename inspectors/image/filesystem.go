package image

import (
	"archive/tar"
	"io"
	"io/fs"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/inspectors/image/layer"
	"github.com/bulkhead-lint/bulkhead/inspectors/memtree"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A filesystem serves listed entries. The unlisted files of its layers exist in it, but no directory shows them.
type filesystem struct {
	*memtree.Tree
	listed map[string]placed
	layers []*layer.Contents
}

func newFilesystem(listed map[string]placed, layers []*layer.Contents) filesystem {
	files := filesystem{Tree: memtree.New(analyzers.Filesystem), listed: listed, layers: layers}
	for name, file := range listed {
		files.Add(name, inMemory(file))
	}
	return files
}

func inMemory(file placed) memtree.File {
	switch {
	case file.Mode&fs.ModeSymlink != 0:
		return memtree.File{Mode: file.Mode, Link: file.Link}
	case file.IsKept():
		return memtree.File{Mode: file.Mode, Size: file.Size, Open: memtree.Content(file.Text)}
	}
	return memtree.File{Mode: file.Mode, Size: file.Size, Open: func() (io.ReadCloser, int64, error) { return nil, 0, fs.ErrNotExist }}
}

// Lstat implements fs.ReadLinkFS.
func (f filesystem) Lstat(name string) (fs.FileInfo, error) {
	info, err := f.Tree.Lstat(name)
	if err != nil {
		if _, found := f.unlisted(name); found {
			return (&tar.Header{Name: name}).FileInfo(), nil
		}
	}
	return info, err
}

// Stat implements fs.StatFS.
func (f filesystem) Stat(name string) (fs.FileInfo, error) {
	end, err := tree.Follow(f, analyzers.Filesystem, name)
	if err != nil {
		return nil, err
	}
	return f.Lstat(end)
}

// find returns the entry that a name leads to.
func (f filesystem) find(name string) (placed, bool) {
	if end, err := tree.Follow(f, analyzers.Filesystem, name); err == nil {
		name = end
	}
	if file, found := f.listed[name]; found {
		return file, true
	}
	return f.unlisted(name)
}

// unlisted leaves out the files of toolchains, as stack does.
func (f filesystem) unlisted(name string) (placed, bool) {
	index, found := layer.FindUnlisted(f.layers, name)
	return placed{Entry: &layer.Entry{Name: name}, layer: index}, found && knowledge.ShippedIn(name) == ""
}
