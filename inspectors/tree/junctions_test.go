package tree

import (
	"io/fs"
	"slices"
	"testing"
	"testing/fstest"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// junctions describes each link as Go does a junction on Windows.
type junctions struct{ fstest.MapFS }

type junction struct{ fs.FileInfo }

func (junction) Mode() fs.FileMode { return fs.ModeIrregular }

func (j junctions) Lstat(name string) (fs.FileInfo, error) {
	info, err := j.MapFS.Lstat(name)
	if err == nil && info.Mode()&fs.ModeSymlink != 0 {
		info = junction{info}
	}
	return info, err
}

func TestAJunctionIsALink(t *testing.T) {
	files := junctions{fstest.MapFS{
		"shared/settings.json": {},
		".claude":              {Mode: fs.ModeSymlink, Data: []byte("shared")},
		".codex":               {Mode: fs.ModeSymlink, Data: []byte("../elsewhere")},
	}}
	listing := Walker{Tree: files, Wants: func(string) bool { return true }}.Walk(".claude", ".codex")
	if want := []analyzers.Entry{{Name: ".claude/settings.json", Resolved: "shared/settings.json"}}; !slices.Equal(listing.Files, want) {
		t.Errorf("files: %+v", listing.Files)
	}
	if len(listing.Facts) != 1 || listing.Facts[0].(*fact.Link).Outcome != fact.LinkEscapes {
		t.Errorf("facts: %+v", listing.Facts)
	}
}
