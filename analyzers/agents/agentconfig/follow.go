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
	// Deep takes in the directories below a named one.
	Deep bool
	seen map[fact.Path]bool
}

// Files opens what a setting names.
func (f *Follower) Files(written string, from fact.Origin) []*analyzers.File {
	if f.seen == nil {
		f.seen = map[fact.Path]bool{}
	}
	return f.filesAt(f.Path(written), from)
}

func (f *Follower) filesAt(place fact.Path, from fact.Origin) []*analyzers.File {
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
		if entry.IsDir() && f.Deep || !entry.IsDir() && strings.EqualFold(path.Ext(entry.Name()), f.Extension) {
			files = append(files, f.filesAt(place+fact.Path("/"+entry.Name()), from)...)
		}
	}
	return files
}
