package agentconfig

import (
	"io/fs"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Follower opens the files of one format that settings name, alone or by their directory, and each only once.
type Follower struct {
	Layer
	Format    fact.Format
	Extension string
	seen      map[fact.Path]bool
}

// Files opens what a setting names.
func (f *Follower) Files(written string, from fact.Origin) []*analyzers.File {
	if f.seen == nil {
		f.seen = map[fact.Path]bool{}
	}
	place := f.Path(written)
	if place == "" || f.seen[place] {
		return nil
	}
	f.seen[place] = true
	dir, inside := place.InCheckout()
	if dir = f.Ctx.Spelling(dir); !inside || !f.Ctx.IsDir(dir) {
		if file := f.Layer.Files().Follow(place, f.Format, from); file != nil {
			return []*analyzers.File{file}
		}
		return nil
	}
	entries, err := fs.ReadDir(f.Ctx.Tree, dir)
	if err != nil {
		f.Ctx.Report(analyzers.ReadProblem(dir, err))
	}
	var files []*analyzers.File
	for _, entry := range entries {
		if strings.EqualFold(path.Ext(entry.Name()), f.Extension) && !entry.IsDir() {
			files = append(files, f.Files(string(place)+"/"+entry.Name(), from)...)
		}
	}
	return files
}
