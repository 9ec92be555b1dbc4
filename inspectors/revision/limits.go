package revision

import (
	"fmt"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

const (
	maxDepth   = 200
	maxEntries = 2_000_000
	// maxBlob bounds what one file of a revision may take in memory, and maxLink what a link may.
	maxBlob = 256 << 20
	maxLink = 4 << 10
)

var (
	errTooDeep = fmt.Errorf("it nests more than %d directories deep", maxDepth)
	errTooMany = fmt.Errorf("it holds more than %d files and directories", maxEntries)
)

// An extent is the size of a tree once it is spelt out.
type extent struct{ entries, depth int }

// measure refuses a tree past the limits before any of it is listed. It reads each object
// once, because ten small ones that each hold the next ten times stand for billions of files.
func (r *Repository) measure(hash plumbing.Hash, depth int, known map[plumbing.Hash]extent) (extent, error) {
	size, isKnown := known[hash]
	if depth+size.depth > maxDepth {
		return size, errTooDeep
	}
	if isKnown {
		return size, nil
	}
	listing, err := object.GetTree(r.storage, hash)
	if err != nil {
		return size, err
	}
	for _, entry := range listing.Entries {
		if size.entries++; entry.Mode == filemode.Dir {
			below, err := r.measure(entry.Hash, depth+1, known)
			if err != nil {
				return size, err
			}
			size.entries, size.depth = size.entries+below.entries, max(size.depth, below.depth+1)
		}
		if size.entries > maxEntries {
			return size, errTooMany
		}
	}
	known[hash] = size
	return size, nil
}
