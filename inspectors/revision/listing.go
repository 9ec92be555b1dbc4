package revision

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"path"
	"path/filepath"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/inspectors/memtree"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
)

const (
	maxDepth = 200
	// maxEntries stops ten small trees that each hold the next ten times, which stand for billions of files.
	maxEntries = 2_000_000
	// maxBlob bounds what one file of a revision may take in memory, and maxLink what a link may.
	maxBlob = 256 << 20
	maxLink = 4 << 10
)

var (
	errTooDeep  = fmt.Errorf("it nests more than %d directories deep", maxDepth)
	errTooMany  = fmt.Errorf("it holds more than %d files and directories", maxEntries)
	errUnmerged = errors.New("it has a merge conflict that is not resolved")
)

// A mode is an entry's type, as git prints it.
type mode string

const (
	modeUnmerged  mode = "000000"
	modeDir       mode = "040000"
	modeProgram   mode = "100755"
	modeLink      mode = "120000"
	modeSubmodule mode = "160000"
)

type entry struct {
	name string
	mode mode
	id   ObjectID
}

// Commit returns the tree of a commit. The empty id, which stands before the first commit, has an empty one.
func (r *Repository) Commit(id ObjectID) (*memtree.Tree, error) {
	if id == "" {
		return memtree.New(analyzers.Repository), nil
	}
	entries, err := r.entriesOf(id, maxEntries)
	return r.treeOf("the commit "+string(id), entries, err)
}

// Staged returns what the next commit would hold.
func (r *Repository) Staged() (*memtree.Tree, error) {
	entries, err := r.stagedEntries()
	return r.treeOf("what is staged", entries, err)
}

// treeOf makes a tree of entries, unless listing them has failed. Its error says what could not be read.
func (r *Repository) treeOf(what string, entries []entry, err error) (*memtree.Tree, error) {
	all := listing{files: memtree.New(analyzers.Repository), room: maxEntries}
	if err == nil {
		err = all.add(r, ".", entries)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", what, err)
	}
	return all.files, nil
}

// entriesOf lists directories too, so that a flood of empty ones counts against the limit.
func (r *Repository) entriesOf(commit ObjectID, room int) (entries []entry, err error) {
	err = r.each(0, []string{"ls-tree", "-r", "-t", "-z", "--full-tree", string(commit)}, func(record string) error {
		details, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(details)
		entries = append(entries, entry{name: name, mode: mode(fields[0]), id: ObjectID(fields[len(fields)-1])})
		return withinLimits(name, len(entries), room)
	})
	return entries, err
}

// stagedEntries compares the index with an empty tree. Unlike ls-files, that leaves out what is only intended to be added.
func (r *Repository) stagedEntries() (entries []entry, err error) {
	empty, err := r.answer("hash-object", "-t", "tree", "--stdin")
	if err != nil {
		return nil, err
	}
	words := []string{"diff-index", "--cached", "--ita-invisible-in-index", "--ignore-submodules=none", "--no-renames", "--raw", "--no-abbrev", "-z", empty}
	// Each name follows a record of both modes, both ids and a status.
	var fields []string
	err = r.each(0, words, func(record string) error {
		if fields == nil {
			fields = strings.Fields(record)
			return nil
		}
		entries, fields = append(entries, entry{name: record, mode: mode(fields[1]), id: ObjectID(fields[3])}), nil
		return withinLimits(record, len(entries), maxEntries)
	})
	return entries, err
}

func withinLimits(name string, count, room int) error {
	switch {
	case count > room:
		return errTooMany
	case strings.Count(name, "/") > maxDepth:
		return errTooDeep
	case !analyzers.IsInside(name) || name == ".":
		return fmt.Errorf("it holds the illegal path %q", name)
	}
	return nil
}

// A listing gathers the entries of a repository and of its submodules.
type listing struct {
	files *memtree.Tree
	room  int
}

func (l *listing) add(from *Repository, dir string, entries []entry) error {
	l.room -= len(entries)
	for _, each := range entries {
		name := path.Join(dir, each.name)
		switch each.mode {
		case modeDir:
		case modeSubmodule:
			if err := l.addSubmodule(from.submodule(each.name), name, each.id); err != nil {
				return err
			}
		case modeLink:
			switch target, err := from.blobs.read(each.id, maxLink); {
			case errors.Is(err, analyzers.ErrTooLarge):
				return fmt.Errorf("the target of the link %q is longer than any path", name)
			case err != nil:
				l.files.Add(name, from.file(each))
			default:
				l.files.Add(name, memtree.File{Mode: fs.ModeSymlink, Link: string(target), ID: string(each.id)})
			}
		default:
			l.files.Add(name, from.file(each))
		}
	}
	return nil
}

// addSubmodule leaves an empty directory where the commit is not at hand, as git does.
func (l *listing) addSubmodule(from *Repository, dir string, commit ObjectID) error {
	l.files.Add(dir, memtree.File{Mode: fs.ModeDir, ID: string(commit)})
	if from == nil || from.resolve(string(commit)) == "" {
		return nil
	}
	entries, err := from.entriesOf(commit, l.room)
	if err != nil {
		return fmt.Errorf("the submodule %s: %w", dir, err)
	}
	return l.add(from, dir, entries)
}

func (r *Repository) file(listed entry) memtree.File {
	file := memtree.File{Mode: 0o644, ID: string(listed.id), Open: func() (io.ReadCloser, int64, error) {
		if listed.mode == modeUnmerged {
			return nil, 0, errUnmerged
		}
		content, err := r.blobs.read(listed.id, maxBlob)
		if err != nil {
			return nil, 0, err
		}
		return memtree.Content(content)()
	}}
	if listed.mode == modeProgram {
		file.Mode = 0o755
	}
	return file
}

// submodule returns the repository that is checked out at a path, or nil. It follows no link out of the checkout.
func (r *Repository) submodule(name string) *Repository {
	if _, isKnown := r.submodules[name]; !isKnown {
		r.submodules[name] = nil
		dir := filepath.Join(r.checkout, filepath.FromSlash(name))
		if resolved, err := tree.RealPath(dir); err == nil && resolved == dir {
			r.submodules[name], _ = Open(dir, "") // one that cannot be opened is named as not checked out
		}
	}
	return r.submodules[name]
}
