// Package revision reads a commit or the index of a git repository as a tree.
// It runs no git and reads none of its configuration, which could run commands.
package revision

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"sync"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/format/index"
	"github.com/go-git/go-git/v5/plumbing/object"
	"github.com/go-git/go-git/v5/storage/filesystem"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/inspectors/memtree"
)

// Repository is an open git repository.
type Repository struct {
	gitDir string
	// mutex guards storage, which is not safe for concurrent use.
	mutex   sync.Mutex
	storage *filesystem.Storage
}

// Open opens the repository of a checkout, which may be a linked worktree.
func Open(checkout string) (*Repository, error) {
	gitDir := filepath.Join(checkout, ".git")
	if _, err := os.Lstat(gitDir); err != nil {
		return nil, fmt.Errorf("%s is not in a git repository", checkout)
	}
	gitDir = redirected(gitDir, "gitdir:", gitDir)
	commonDir := redirected(filepath.Join(gitDir, "commondir"), "", gitDir)
	files := dotgit.NewRepositoryFilesystem(osfs.New(gitDir), osfs.New(commonDir))
	options := filesystem.Options{AlternatesFS: osfs.New("/"), LargeObjectThreshold: analyzers.MaxFileSize}
	return &Repository{gitDir: gitDir, storage: filesystem.NewStorageWithOptions(files, cache.NewObjectLRUDefault(), options)}, nil
}

// redirected returns the directory that a one-line file names, or otherwise when there is no such file.
func redirected(file, prefix, otherwise string) string {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() || info.Size() > analyzers.MaxFileSize {
		return otherwise
	}
	line, err := os.ReadFile(file)
	if err != nil {
		return otherwise
	}
	dir := strings.TrimSpace(strings.TrimPrefix(string(line), prefix))
	if !filepath.IsAbs(dir) {
		dir = filepath.Join(filepath.Dir(file), dir)
	}
	return dir
}

// Commit returns the tree of a revision. HEAD in a repository with no commit yet is an empty tree.
func (r *Repository) Commit(revision string) (*memtree.Tree, error) {
	files := memtree.New(analyzers.Repository)
	if _, err := r.storage.Reference(plumbing.HEAD); err != nil {
		return nil, fmt.Errorf("cannot read the repository: %w", err)
	}
	repository := &git.Repository{Storer: r.storage}
	if _, err := repository.Head(); revision == "HEAD" && errors.Is(err, plumbing.ErrReferenceNotFound) {
		return files, nil
	}
	hash, err := repository.ResolveRevision(plumbing.Revision(revision))
	if err != nil {
		return nil, fmt.Errorf("cannot find the revision %s (a shallow clone may lack it): %w", revision, err)
	}
	commit, err := repository.CommitObject(*hash)
	if err == nil {
		_, err = r.measure(commit.TreeHash, 0, map[plumbing.Hash]extent{})
	}
	if err == nil {
		err = r.addTree(files, ".", commit.TreeHash)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the revision %s: %w", revision, err)
	}
	return files, nil
}

func (r *Repository) addTree(files *memtree.Tree, dir string, hash plumbing.Hash) error {
	listing, err := object.GetTree(r.storage, hash)
	if err != nil {
		return err
	}
	for _, entry := range listing.Entries {
		if err := r.add(files, path.Join(dir, entry.Name), entry.Mode, entry.Hash); err != nil {
			return err
		}
	}
	return nil
}

// Staged returns what the next commit would hold. indexFile is the value of
// GIT_INDEX_FILE, by which `git commit -a` hands hooks an index of its own.
func (r *Repository) Staged(indexFile string) (*memtree.Tree, error) {
	files := memtree.New(analyzers.Repository)
	if indexFile == "" {
		indexFile = filepath.Join(r.gitDir, "index")
	}
	saved, err := os.ReadFile(indexFile)
	if errors.Is(err, fs.ErrNotExist) {
		return files, nil
	}
	var staged index.Index
	if err == nil {
		err = index.NewDecoder(bytes.NewReader(saved)).Decode(&staged)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the git index (split and sparse indexes are not supported): %w", err)
	}
	for _, entry := range staged.Entries {
		if entry.IntentToAdd {
			continue
		}
		if entry.Mode == filemode.Dir {
			return nil, errors.New("cannot read the git index: sparse indexes are not supported")
		}
		if err := r.add(files, entry.Name, entry.Mode, entry.Hash); err != nil {
			return nil, fmt.Errorf("cannot read the staged %s: %w", entry.Name, err)
		}
	}
	return files, nil
}

func (r *Repository) add(files *memtree.Tree, name string, mode filemode.FileMode, hash plumbing.Hash) error {
	if !analyzers.IsInside(name) || name == "." {
		return fmt.Errorf("it holds the illegal path %q", name)
	}
	switch mode {
	case filemode.Dir:
		return r.addTree(files, name, hash)
	case filemode.Submodule:
		files.Add(name, memtree.File{Mode: fs.ModeDir})
	case filemode.Symlink:
		target, _, err := r.blob(hash, maxLink)
		if errors.Is(err, analyzers.ErrTooLarge) {
			return fmt.Errorf("the target of the link %q is longer than any path", name)
		}
		files.Add(name, memtree.File{Mode: fs.ModeSymlink, Link: string(target)})
		return err
	default:
		files.Add(name, memtree.File{Mode: fs.FileMode(mode).Perm(), Open: func() (io.ReadCloser, int64, error) {
			content, size, err := r.blob(hash, maxBlob)
			return io.NopCloser(bytes.NewReader(content)), size, err
		}})
	}
	return nil
}

func (r *Repository) blob(hash plumbing.Hash, limit int64) (content []byte, size int64, err error) {
	r.mutex.Lock()
	defer r.mutex.Unlock()
	blob, err := object.GetBlob(r.storage, hash)
	if err != nil {
		return nil, 0, err
	}
	if blob.Size > limit {
		return nil, 0, analyzers.ErrTooLarge
	}
	reader, err := blob.Reader()
	if err != nil {
		return nil, 0, err
	}
	defer reader.Close()
	content, err = io.ReadAll(reader)
	return content, blob.Size, err
}
