// Package layer streams one layer of an image. It lists the entries, searches
// their text for secrets and keeps the few files that are wanted, all in memory.
package layer

import (
	"io/fs"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Contents is what was learned from a layer.
type Contents struct {
	// Entries are in the order stored, so a later one replaces an earlier one of its name.
	Entries []Entry
	// unlisted are the other files, sorted by hash.
	unlisted []uint64
	// Removed are the paths that the layer's whiteouts delete from lower layers,
	// and Emptied the directories that it makes opaque.
	Removed, Emptied []string
	// Binaries counts the files that were not searched.
	Binaries int
	// Cut is a clause saying which limit ended the reading early. The digests are then empty.
	Cut string
	// Digest is that of the layer as stored, and DiffID that of its tar.
	Digest, DiffID string
}

// An Entry is a file, directory or link. What few of them have is set apart.
type Entry struct {
	// Name is clean and relative to the image's root.
	Name string
	Mode fs.FileMode
	Size int64
	// Detail is nil for an entry of which nothing more is known.
	*Detail
}

// Detail is what is known of a link, a privileged program, or a file that was kept or holds a secret.
type Detail struct {
	// Link is a symbolic link's target as written, or the Name that a hard link shares its file with.
	Link string
	// UID and GID are set for a setuid or setgid file.
	UID, GID int
	// Capabilities is the mask of the file's permitted capabilities.
	Capabilities uint64
	// Text is the content, if it was kept.
	Text []byte
	// Secrets have positions without a path.
	Secrets []*fact.Secret
	// MoreSecrets says that the file holds more than are listed.
	MoreSecrets bool
}

// HardLink returns the Name that the entry is a hard link to.
func (e *Entry) HardLink() (string, bool) {
	if e.Detail == nil || !e.Mode.IsRegular() {
		return "", false
	}
	return e.Link, e.Link != ""
}

// IsKept reports whether the entry's content is at hand.
func (e *Entry) IsKept() bool { return e.Detail != nil && e.Text != nil }

func (e *Entry) detail() *Detail {
	if e.Detail == nil {
		e.Detail = &Detail{}
	}
	return e.Detail
}
