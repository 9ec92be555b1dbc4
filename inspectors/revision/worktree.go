package revision

import (
	"bytes"
	"errors"
	"io/fs"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/inspectors/memtree"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
)

// Working returns the checkout on disk as git sees it. What a sparse checkout or
// an empty submodule leaves out comes from the index, so that it does not count as removed.
func (r *Repository) Working(disk fs.ReadLinkFS) (fs.ReadLinkFS, error) {
	var absent []entry
	err := r.each(0, []string{"ls-files", "-t", "--stage", "-z"}, func(record string) error {
		details, name, _ := strings.Cut(record, "\t")
		fields := strings.Fields(details)
		listed := entry{name: name, mode: mode(fields[1]), id: ObjectID(fields[2])}
		if isSkipped := fields[0] == "S"; (isSkipped || listed.mode == modeSubmodule) && isVacant(disk, name) || r.isLinkAsText(disk, listed) {
			absent = append(absent, listed)
		}
		return withinLimits(name, len(absent), maxEntries)
	})
	files, err := r.treeOf("the git index", absent, err)
	if err != nil {
		return nil, err
	}
	return overlay{disk: disk, absent: files, isWhole: len(absent) == 0}, nil
}

// isLinkAsText recognises a link that was checked out as a file which holds its target, as Windows does.
func (r *Repository) isLinkAsText(disk fs.ReadLinkFS, listed entry) bool {
	if listed.mode != modeLink {
		return false
	}
	if info, err := disk.Lstat(listed.name); err != nil || !info.Mode().IsRegular() || info.Size() > maxLink {
		return false
	}
	text, diskErr := fs.ReadFile(disk, listed.name)
	target, err := r.blobs.read(listed.id, maxLink)
	return diskErr == nil && err == nil && bytes.Equal(text, target)
}

func isVacant(disk fs.ReadLinkFS, name string) bool {
	info, err := disk.Lstat(name)
	if err != nil || !info.IsDir() {
		return errors.Is(err, fs.ErrNotExist)
	}
	entries, err := fs.ReadDir(disk, name)
	return err == nil && len(entries) == 0
}

// An overlay is a checkout with its absent files, and without the .git that no commit has.
type overlay struct {
	disk    fs.ReadLinkFS
	absent  *memtree.Tree
	isWhole bool
}

func (o overlay) holder(name string) fs.ReadLinkFS {
	if _, err := o.absent.Lstat(name); err == nil && (memtree.ID(o.absent, name) != "" || isVacant(o.disk, name)) {
		return o.absent
	}
	if name == ".git" || strings.HasPrefix(name, ".git/") {
		return o.absent
	}
	return o.disk
}

// follow resolves links across both sides, since one may lead from either to the other.
func (o overlay) follow(name string) string {
	if o.isWhole {
		return name
	}
	if resolved, err := tree.Follow(o, analyzers.Repository, name); err == nil {
		return resolved
	}
	return name
}

func (o overlay) Open(name string) (fs.File, error) {
	name = o.follow(name)
	return o.holder(name).Open(name)
}

func (o overlay) Stat(name string) (fs.FileInfo, error) {
	name = o.follow(name)
	return fs.Stat(o.holder(name), name)
}

func (o overlay) Lstat(name string) (fs.FileInfo, error) { return o.holder(name).Lstat(name) }
func (o overlay) ReadLink(name string) (string, error)   { return o.holder(name).ReadLink(name) }

func (o overlay) ReadDir(name string) ([]fs.DirEntry, error) {
	name = o.follow(name)
	entries, err := fs.ReadDir(o.holder(name), name)
	if _, absentErr := o.absent.Lstat(name); absentErr != nil {
		return entries, err
	}
	more, _ := o.absent.ReadDir(name) // it was just found
	entries = slices.DeleteFunc(append(more, entries...), func(each fs.DirEntry) bool { return name == "." && each.Name() == ".git" })
	slices.SortStableFunc(entries, func(a, b fs.DirEntry) int { return strings.Compare(a.Name(), b.Name()) })
	return slices.CompactFunc(entries, func(a, b fs.DirEntry) bool { return a.Name() == b.Name() }), err
}
