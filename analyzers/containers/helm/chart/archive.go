package chart

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"errors"
	"io"
	"path"
	"strings"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
)

// longestName is the longest path that tar holds without an extension.
const longestName = 256

// unpack reads the archive that the folder names into memory.
func (f folder) unpack() (folder, error) {
	opened, err := f.tree.Open(f.Dir)
	if err != nil {
		return f, err
	}
	defer opened.Close()
	stream, err := gzip.NewReader(charged{opened, f})
	if err != nil {
		return f, err
	}
	files, archive := fstest.MapFS{}, tar.NewReader(charged{stream, f})
	for {
		header, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return folder{tree: files, Dir: ".", archive: cmp.Or(f.archive, f.Dir), budget: f.budget, shelf: Shelf{}}, nil
		} else if err != nil {
			return f, err
		}
		_, name, _ := strings.Cut(header.Name, "/")
		if name = path.Clean(name); header.Typeflag != tar.TypeReg || name == "." {
			continue
		}
		if len(name) > longestName || !analyzers.IsInside(name) {
			return f, errors.New("it holds a path that is too long or leads outside it")
		}
		// A sparse file is larger than its stream, and listing each directory goes through every name.
		data, err := analyzers.ReadAll(charged{archive, f})
		if err != nil || !f.afford(fileSteps+len(files)*strings.Count(name, "/")) {
			return f, cmp.Or(err, errSpent)
		}
		files[name] = &fstest.MapFile{Data: data}
	}
}

// A charged reader ends with the budget.
type charged struct {
	io.Reader
	folder folder
}

func (c charged) Read(buffer []byte) (int, error) {
	count, err := c.Reader.Read(buffer)
	if !c.folder.afford(1 + count/bytesPerStep) {
		return 0, errSpent
	}
	return count, err
}
