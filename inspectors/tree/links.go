package tree

import (
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// maxHops is Linux's own limit on the links in one path.
const maxHops = 40

var errLoop = errors.New("its links form a loop")

// Follow returns the link-free name that a path leads to within a tree.
func Follow(tree fs.ReadLinkFS, place analyzers.Place, name string) (string, error) {
	end, outcome := resolve(tree, place, name)
	if outcome == "" {
		return end, nil
	}
	causes := map[fact.LinkOutcome]error{fact.LinkEscapes: ErrOutside, fact.LinkLoops: errLoop, fact.LinkDangles: fs.ErrNotExist}
	return "", &fs.PathError{Op: "open", Path: name, Err: causes[outcome]}
}

// resolve walks a path one segment at a time, as the kernel would, and stops
// where it would leave the root. The outcome is empty when it ends on a file.
func resolve(tree fs.ReadLinkFS, place analyzers.Place, name string) (string, fact.LinkOutcome) {
	var outcome fact.LinkOutcome
	reached, pending := ".", strings.Split(name, "/")
	for hops := 0; len(pending) > 0; {
		next := path.Join(reached, pending[0])
		if pending = pending[1:]; next == ".." {
			if place != analyzers.Filesystem {
				return path.Join(append([]string{next}, pending...)...), fact.LinkEscapes
			}
			next = "."
		}
		info, err := tree.Lstat(next)
		if err != nil {
			// The rest may still climb out once the missing directory is made.
			outcome = fact.LinkDangles
		}
		if err != nil || !IsLink(tree, next, info.Mode()) {
			reached = next
			continue
		}
		target, err := tree.ReadLink(next)
		if hops++; err != nil || hops > maxHops {
			return next, fact.LinkLoops
		}
		if path.IsAbs(target) || filepath.IsAbs(target) {
			if place != analyzers.Filesystem {
				return path.Join(append([]string{target}, pending...)...), fact.LinkEscapes
			}
			reached = "."
		}
		pending = append(strings.Split(target, "/"), pending...)
	}
	return reached, outcome
}
