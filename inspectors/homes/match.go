package homes

import (
	"errors"
	"io/fs"
	"path"
	"strings"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// match adds the files below a directory that match a glob, and reports whether there are any.
// The globs advance together, so that each directory is listed once and only if one of them leads into it.
func (l *listing) match(dir string, globs []string) (matched bool) {
	if strings.Count(dir, "/") > doc.MaxDepth {
		l.failed[dir] = errTooDeep
		return false
	}
	for name, isPlainFile := range l.candidates(dir, globs) {
		isWanted, deeper, anyDepth := advance(globs, name)
		if !isWanted && len(deeper)+len(anyDepth) == 0 {
			continue
		}
		name = path.Join(dir, name)
		if isPlainFile {
			matched = isWanted && l.add(name) || matched
			continue
		}
		info, err := l.Tree.Stat(name)
		switch {
		case err != nil:
			l.fail(name, err)
		case info.IsDir() && l.isLink(name):
			// A glob of any depth could follow links in a circle.
			if len(anyDepth) > 0 {
				l.unfollowed[name] = true
			}
			matched = l.match(name, deeper) || matched
		case info.IsDir():
			matched = l.match(name, append(deeper, anyDepth...)) || matched
		case isWanted && info.Mode()&fs.ModeSocket == 0:
			matched = l.add(name) || matched
		}
	}
	return matched
}

func (l *listing) add(name string) bool {
	wanted := l.Wants(name)
	if wanted {
		l.files[name] = true
	}
	return wanted
}

var errTooDeep = errors.New("its directories are nested too deep")

// candidates returns the names to try, and whether each is known to be a regular
// file. It lists the directory only when a glob has a wildcard there.
func (l *listing) candidates(dir string, globs []string) map[string]bool {
	names := map[string]bool{}
	for _, glob := range globs {
		first, _, _ := strings.Cut(glob, "/")
		if names[first] = false; strings.ContainsAny(first, "*{") {
			clear(names)
			for _, entry := range l.readDir(dir) {
				names[entry.Name()] = entry.Type().IsRegular()
			}
			break
		}
	}
	return names
}

// advance returns whether a name ends one of the globs, what is left of those
// that go on below it, and those that start with "**", which at most one segment follows.
func advance(globs []string, name string) (ends bool, deeper, anyDepth []string) {
	for _, glob := range globs {
		first, rest, goesOn := strings.Cut(glob, "/")
		switch {
		case first == "**":
			anyDepth = append(anyDepth, glob)
			ends = ends || doublestar.MatchUnvalidated(glob, name)
		case !doublestar.MatchUnvalidated(first, name):
		case goesOn:
			deeper = append(deeper, rest)
		default:
			ends = true
		}
	}
	return ends, deeper, anyDepth
}

func (l *listing) isLink(name string) bool {
	info, err := l.Tree.Lstat(name)
	return err == nil && tree.IsLink(l.Tree, name, info.Mode())
}
