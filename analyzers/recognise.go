package analyzers

import (
	"bytes"
	"errors"
	"io"
	"io/fs"
	"path"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

const (
	// headSize is read first, so that a binary file costs one small read.
	headSize = 4 << 10
	// smallFile is the size up to which a second read costs more than the bytes that it may spare.
	smallFile = 64 << 10
	// startsUTF16 is the least first byte of its byte order marks.
	startsUTF16 = 0xfe
	// glimpseSize is what is read of a file past MaxFileSize.
	glimpseSize = 1 << 20
)

// A Recognition says which formats read a file.
type Recognition struct {
	Formats []*Format
	// Sniffed says that it took the file's content to tell.
	Sniffed bool
	// Glimpsed marks a text past MaxFileSize, of which only the start was looked at.
	Glimpsed bool
}

// Recognise finds the formats that read a file of a tree.
func (r *Registry) Recognise(tree fs.FS, name string) (Recognition, error) {
	return r.recognise(tree, Entry{Name: name}, false)
}

// RecogniseOrName is Recognise, but gives the format NotRead to a file that no other takes and that shows an agent.
func (r *Registry) RecogniseOrName(tree fs.FS, entry Entry) (Recognition, error) {
	return r.recognise(tree, entry, r.MayName(entry.Name))
}

func (r *Registry) recognise(tree fs.FS, entry Entry, mayName bool) (Recognition, error) {
	name := entry.Name
	if formats := r.ByPath(name); len(formats) > 0 {
		return Recognition{Formats: formats}, nil
	}
	candidates := r.byContent.match(name)
	if !mayName && len(candidates) == 0 {
		return Recognition{}, nil
	}
	buffer := sniffBuffers.Get().(*[]byte)
	defer sniffBuffers.Put(buffer)
	saved, glimpsed, err := r.bytesToSniff(tree, entry, buffer, mayName)
	found := Recognition{Sniffed: true, Glimpsed: glimpsed}
	if len(saved) > 0 && saved[0] >= startsUTF16 {
		saved = []byte(doc.Decode(saved))
	}
	candidates, isMarked := r.cued(candidates, saved)
	// Nearly every file ends here, before it has become a string.
	if mayName = mayName && (isMarked || !r.lookout.NeedsMark(name)); !mayName && len(candidates) == 0 {
		return found, err
	}
	text := doc.Decode(saved)
	if text == "" {
		return found, err
	}
	format := firstToSniff(r.at(candidates), text)
	if format == nil && mayName {
		format = r.lastResort(tree, name, text)
	}
	if format != nil {
		found.Formats = []*Format{format}
	}
	return found, err
}

var sniffBuffers = sync.Pool{New: func() any { return new(make([]byte, smallFile)) }}

// A listedFS opens faster the files that it has listed as regular. What it refuses is opened as usual.
type listedFS interface {
	OpenListed(name string) (file io.ReadCloser, size int64, err error)
}

func openSized(tree fs.FS, entry Entry) (io.ReadCloser, int64, error) {
	if fast, isFast := tree.(listedFS); isFast && entry.IsRegular {
		if opened, size, err := fast.OpenListed(entry.Name); err == nil {
			return opened, size, nil
		}
	}
	opened, err := tree.Open(entry.Name)
	if err != nil {
		return nil, 0, err
	}
	info, err := opened.Stat()
	if err != nil {
		return nil, 0, errors.Join(err, opened.Close())
	}
	// A file that the kernel makes up has no size.
	return opened, max(info.Size(), headSize), nil
}

// bytesToSniff reads into a buffer, and returns nothing for a binary file.
func (r *Registry) bytesToSniff(tree fs.FS, entry Entry, buffer *[]byte, whole bool) (saved []byte, glimpsed bool, err error) {
	opened, size, err := openSized(tree, entry)
	if err != nil {
		return nil, false, err
	}
	defer opened.Close()
	first := headSize
	if size <= smallFile {
		first = int(size)
	}
	saved, err = readUpTo(opened, (*buffer)[:0], first)
	switch head := saved[:min(len(saved), headSize)]; {
	case err != nil || isBinary(head) && !r.isSource(entry.Name, head):
		return nil, false, err
	case len(head) < headSize || !whole && r.isPlainText(entry.Name, head):
		return head, false, nil
	}
	if glimpsed = size > MaxFileSize; glimpsed {
		size = glimpseSize
	}
	*buffer, err = readUpTo(opened, saved, int(size))
	return *buffer, glimpsed, err
}

// isBinary allows for the NUL bytes of UTF-16.
func isBinary(head []byte) bool {
	return bytes.IndexByte(head, 0) >= 0 && (head[0] < startsUTF16 || strings.Contains(doc.Decode(head), "\x00"))
}

// isSource reports whether a file is code by its name or its first line. Interpreters put up with a NUL byte in a comment or a string.
func (r *Registry) isSource(name string, head []byte) bool {
	return bytes.HasPrefix(head, []byte("#!")) || has.AnySuffix(name, ".sh", ".bash", ".zsh") || r.lookout != nil && r.lookout.IsSource(name)
}

// isPlainText spares reading all of a licence or a data file that has no extension.
func (r *Registry) isPlainText(name string, head []byte) bool {
	return path.Ext(name) == "" && !has.AnyPrefix(doc.Decode(head), "#", "{", "[") && !r.byContent.spells(name)
}
