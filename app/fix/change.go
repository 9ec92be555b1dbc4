package fix

import (
	"bytes"
	"crypto/rand"
	"errors"
	"os"
	"path"
	"path/filepath"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/app/fix/patch"
)

// A Change is one file before and after its edits.
type Change struct {
	// Path is as reports show it.
	Path          string
	Before, After *patch.File

	root    string
	secrets secrets
}

func (p *planner) change(name string) Change {
	before := p.opened[name].File
	return Change{
		Path: engine.Display(filepath.Join(p.workspace.Root, name)), Before: before, After: p.now.files[name],
		root: p.workspace.Root, secrets: p.secretsIn(before),
	}
}

// ErrChanged is the error for a file that is no longer what was read.
var ErrChanged = errors.New("it changed after it was read")

// Write replaces the file in one step, with its mode and, where that is allowed, its owner. No link leads it out of the root.
func (c Change) Write() error {
	root, err := os.OpenRoot(c.root)
	if err != nil {
		return err
	}
	defer root.Close()
	name := c.Before.Path
	info, err := root.Lstat(name)
	if err != nil {
		return err
	}
	if !info.Mode().IsRegular() {
		return ErrChanged
	}
	draft := path.Join(path.Dir(name), ".bulkhead-"+rand.Text())
	file, err := root.OpenFile(draft, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		return err
	}
	defer root.Remove(draft) //nolint:errcheck // it is gone once it is renamed
	_, err = file.Write(c.After.Saved())
	keepOwner(file, info)
	if err = errors.Join(err, file.Chmod(info.Mode()), file.Sync(), file.Close()); err != nil {
		return err
	}
	if saved, err := readSaved(root.FS(), name); err != nil || !bytes.Equal(saved, c.Before.Saved()) {
		return ErrChanged
	}
	return root.Rename(draft, name)
}
