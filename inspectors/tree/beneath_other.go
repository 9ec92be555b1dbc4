//go:build !linux

package tree

import (
	"io/fs"
	"os"
)

// beneath is a fast path that only Linux has.
type beneath struct{}

func newBeneath(*os.Root) beneath            { return beneath{} }
func (beneath) lacks(string) bool            { return false }
func (beneath) close()                       {}
func (beneath) openDir(_, _ string) *os.File { return nil }
func (beneath) openRegular(string) fs.File   { return nil }
