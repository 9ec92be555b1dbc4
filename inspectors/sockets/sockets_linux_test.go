package sockets

import (
	"os"
	"path/filepath"
	"strings"
	"syscall"
	"testing"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/inspectors/tree"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// searchOf makes a tree that holds one socket, on which nothing listens.
func searchOf(t *testing.T, socket string, place analyzers.Place) *Search {
	t.Helper()
	dir := t.TempDir()
	if err := os.MkdirAll(filepath.Join(dir, filepath.Dir(socket)), 0o755); err != nil {
		t.Fatal(err)
	}
	if err := syscall.Mknod(filepath.Join(dir, socket), syscall.S_IFSOCK|0o600, 0); err != nil {
		t.Fatal(err)
	}
	root, err := tree.Open(dir, place)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { root.Close() })
	return &Search{Ctx: analyzers.NewContext(&analyzers.Target{}, nil), Host: &fact.Subject{}, Tree: root}
}

func TestAPlaceBelowAnotherIsSearchedToItsOwnDepth(t *testing.T) {
	search := searchOf(t, "run/a/b/c/mount/d/docker.sock", analyzers.Filesystem)
	search.At([]string{"/run", "/run/a/b/c/mount", "/run/a/b/c/mount/d"})
	if found := fact.All[fact.Socket](search.Host); len(found) != 1 {
		t.Errorf("found %d sockets", len(found))
	}
}

func TestASearchThatStopsSaysSo(t *testing.T) {
	search := searchOf(t, strings.Repeat("d/", maxDepth)+"docker.sock", analyzers.Repository)
	search.Everywhere()
	if problem := fact.First[fact.Problem](search.Host); problem == nil || problem.Kind != fact.TooLarge || problem.Peripheral {
		t.Errorf("got %+v", problem)
	}
}
