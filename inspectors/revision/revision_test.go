package revision

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/testtool"
)

// newRepository also keeps the git configuration of this machine out of the test.
func newRepository(t *testing.T) (repository *Repository, git func(input string, words ...string) string) {
	t.Helper()
	dir := t.TempDir()
	t.Setenv("GIT_CONFIG_NOSYSTEM", "1")
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	git = func(input string, words ...string) string {
		t.Helper()
		cmd := exec.Command(testtool.Need(t, "git"), append([]string{"-c", "user.name=test", "-c", "user.email=test@example.com"}, words...)...)
		cmd.Dir, cmd.Stdin = dir, strings.NewReader(input)
		output, err := cmd.Output()
		if err != nil {
			t.Fatalf("git %s: %v", words, err)
		}
		return strings.TrimSpace(string(output))
	}
	git("", "init", "-q")
	repository, err := Open(dir, "")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(repository.Close)
	return repository, git
}

// nestedCommit makes a commit whose directories each hold the one below them several times.
func nestedCommit(t *testing.T, levels, copies int) (*Repository, ObjectID) {
	t.Helper()
	repository, git := newRepository(t)
	below := git("100644 blob "+git("text", "hash-object", "-w", "--stdin")+"\tfile\n", "mktree")
	for range levels {
		var tree strings.Builder
		for i := range copies {
			fmt.Fprintf(&tree, "040000 tree %s\t%d\n", below, i)
		}
		below = git(tree.String(), "mktree")
	}
	return repository, ObjectID(git("", "commit-tree", "-m", "nested", below))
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

func TestAPathThatLeavesTheTreeIsRefused(t *testing.T) {
	repository, git := newRepository(t)
	inner := git("100644 blob "+git("text", "hash-object", "-w", "--stdin")+"\tfile\n", "mktree")
	commit := git("", "commit-tree", "-m", "climbs", git("040000 tree "+inner+"\t..\n", "mktree"))
	if _, err := repository.Commit(ObjectID(commit)); err == nil || !strings.Contains(err.Error(), "illegal path") {
		t.Errorf("got %v", err)
	}
}

func TestMissingContentIsNotFetchedAndHidesNoOtherFile(t *testing.T) {
	repository, git := newRepository(t)
	ran := filepath.Join(t.TempDir(), "ran")
	listed := fmt.Sprintf("100644 blob %s\tabsent\n100644 blob %s\tpresent\n", git("lost", "hash-object", "--stdin"), git("text", "hash-object", "-w", "--stdin"))
	commit := git("", "commit-tree", "-m", "partial", git(listed, "mktree", "--missing"))
	for key, value := range map[string]string{
		"remote.origin.url": "ext::touch " + ran, "remote.origin.promisor": "true", "protocol.ext.allow": "always",
		"extensions.partialClone": "origin", "core.repositoryFormatVersion": "1",
	} {
		git("", "config", key, value)
	}
	files, err := repository.Commit(ObjectID(commit))
	if err != nil {
		t.Fatal(err)
	}
	for range 2 {
		if _, err := fs.ReadFile(files, "absent"); !errors.Is(err, errNotFetched) {
			t.Errorf("absent: got %v", err)
		}
		if text, err := fs.ReadFile(files, "present"); string(text) != "text" {
			t.Errorf("present: got %q, %v", text, err)
		}
	}
	if _, err := os.Stat(ran); err == nil {
		t.Error("git ran the remote's command")
	}
}
