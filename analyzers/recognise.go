package analyzers

import (
	"bytes"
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
	return r.recognise(tree, name, false)
}

// RecogniseOrName is Recognise, but gives the format NotRead to a file that no other takes and that shows an agent.
func (r *Registry) RecogniseOrName(tree fs.FS, name string) (Recognition, error) {
	return r.recognise(tree, name, r.MayName(name))
}

func (r *Registry) recognise(tree fs.FS, name string, mayName bool) (Recognition, error) {
	if formats := r.ByPath(name); len(formats) > 0 || !mayName && !r.MaySniff(name) {
		return Recognition{Formats: formats}, nil
	}
	text, glimpsed, err := r.textToSniff(tree, name, mayName)
	found := Recognition{Sniffed: true, Glimpsed: glimpsed}
	if text == "" {
		return found, err
	}
	format := r.ByContent(name, text)
	if format == nil && mayName {
		format = r.lastResort(tree, name, text)
	}
	if format != nil {
		found.Formats = []*Format{format}
	}
	return found, err
}

var sniffBuffers = sync.Pool{New: func() any { return new(make([]byte, headSize)) }}

// textToSniff returns "" for a binary file.
func (r *Registry) textToSniff(tree fs.FS, name string, whole bool) (text string, glimpsed bool, err error) {
	opened, err := tree.Open(name)
	if err != nil {
		return "", false, err
	}
	defer opened.Close()
	buffer := sniffBuffers.Get().(*[]byte)
	defer sniffBuffers.Put(buffer)
	head, err := readUpTo(opened, (*buffer)[:0], headSize)
	if err != nil || isBinary(head) {
		return "", false, err
	}
	if text = doc.Decode(head); len(head) < headSize || !whole && r.isPlainText(name, text) {
		return text, false, nil
	}
	info, err := opened.Stat()
	if err != nil {
		return text, false, err
	}
	size := max(info.Size(), headSize)
	if glimpsed = size > MaxFileSize; glimpsed {
		size = glimpseSize
	}
	*buffer, err = readUpTo(opened, head, int(size))
	return doc.Decode(*buffer), glimpsed, err
}

// isBinary allows for the NUL bytes of UTF-16.
func isBinary(head []byte) bool {
	return bytes.IndexByte(head, 0) >= 0 && (head[0] < 0xfe || strings.Contains(doc.Decode(head), "\x00"))
}

// isPlainText spares reading all of a licence or a data file that has no extension.
func (r *Registry) isPlainText(name, head string) bool {
	return path.Ext(name) == "" && !has.AnyPrefix(head, "#", "{", "[") && !r.byContent.spells(name)
}
