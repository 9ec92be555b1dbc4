package revision

import (
	"errors"
	"fmt"
	"io/fs"
	"testing"

	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/filemode"
	"github.com/go-git/go-git/v5/plumbing/object"
)

// nestedCommit makes a commit whose directories each hold the one below them several times.
func nestedCommit(t *testing.T, levels, copies int) (*Repository, string) {
	t.Helper()
	dir := t.TempDir()
	made, err := git.PlainInit(dir, false)
	if err != nil {
		t.Fatal(err)
	}
	store := func(content object.Object) plumbing.Hash {
		encoded := made.Storer.NewEncodedObject()
		encodeErr := content.Encode(encoded)
		hash, err := made.Storer.SetEncodedObject(encoded)
		if err = errors.Join(encodeErr, err); err != nil {
			t.Fatal(err)
		}
		return hash
	}
	below := store(&object.Tree{Entries: []object.TreeEntry{{Name: "file", Mode: filemode.Regular, Hash: plumbing.NewHash("01")}}})
	for range levels {
		var tree object.Tree
		for i := range copies {
			tree.Entries = append(tree.Entries, object.TreeEntry{Name: fmt.Sprint(i), Mode: filemode.Dir, Hash: below})
		}
		below = store(&tree)
	}
	commit := store(&object.Commit{TreeHash: below})
	repository, err := Open(dir)
	if err != nil {
		t.Fatal(err)
	}
	return repository, commit.String()
}

func TestATreePastTheLimitsIsRefused(t *testing.T) {
	for name, each := range map[string]struct {
		levels, copies int
		want           error
	}{
		"billions of entries": {10, 10, errTooMany},
		"too deep":            {maxDepth + 1, 1, errTooDeep},
	} {
		repository, commit := nestedCommit(t, each.levels, each.copies)
		if _, err := repository.Commit(commit); !errors.Is(err, each.want) {
			t.Errorf("%s: got %v", name, err)
		}
	}
}

func TestARepeatedDirectoryIsListedInEachPlace(t *testing.T) {
	repository, commit := nestedCommit(t, 3, 2)
	files, err := repository.Commit(commit)
	if err != nil {
		t.Fatal(err)
	}
	if deepest, _ := fs.Glob(files, "*/*/*/file"); len(deepest) != 8 {
		t.Errorf("got %q", deepest)
	}
}
