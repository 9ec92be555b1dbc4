package process

import (
	"io/fs"
	"os"

	"github.com/bulkhead-lint/bulkhead/analyzers"
)

// read returns a file of the process, and reports one that cannot be read.
func (i *inspection) read(name string) *analyzers.File {
	saved, err := readAll(os.Open(i.path(name)))
	if err != nil {
		i.ctx.Sources.Unread(i.path(name), err, false)
		return nil
	}
	return analyzers.NewFile(i.path(name), saved)
}

// readAll takes the results of an open. It cannot go by a file's size, which the kernel gives as zero.
func readAll(opened fs.File, err error) ([]byte, error) {
	if err != nil {
		return nil, err
	}
	defer opened.Close()
	return analyzers.ReadAll(opened)
}

// inRoot returns the text of a file as the process sees it, or "" if it has none.
func (i *inspection) inRoot(name string) string {
	if i.root == nil {
		return ""
	}
	saved, _ := readAll(i.root.Open(name))
	return string(saved)
}

// optional returns the text of a file that only some kernels have, or "".
func (p Process) optional(name string) string {
	saved, _ := readAll(os.Open(p.path(name)))
	return string(saved)
}
