package fix

import (
	"bytes"
	"io/fs"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/app/fix/patch"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
)

// An overlay is a tree in which some files have other contents, by whichever link they are reached.
type overlay struct {
	fs.ReadLinkFS
	files map[string]*patch.File
}

func (o overlay) Open(name string) (fs.File, error) {
	opened, err := o.ReadLinkFS.Open(name)
	if err != nil || len(o.files) == 0 {
		return opened, err
	}
	if resolved, err := tree.Follow(o.ReadLinkFS, analyzers.Repository, name); err == nil && o.files[resolved] != nil {
		return overlaid{File: opened, content: bytes.NewReader(o.files[resolved].Saved())}, nil
	}
	return opened, nil
}

func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) { return fs.ReadDir(o.ReadLinkFS, name) }

func (o overlay) Stat(name string) (fs.FileInfo, error) { return fs.Stat(o.ReadLinkFS, name) }

type overlaid struct {
	fs.File
	content *bytes.Reader
}

func (o overlaid) Read(into []byte) (int, error) { return o.content.Read(into) }

func (o overlaid) Stat() (fs.FileInfo, error) {
	info, err := o.File.Stat()
	return resized{info, o.content.Size()}, err
}

type resized struct {
	fs.FileInfo
	size int64
}

func (r resized) Size() int64 { return r.size }
