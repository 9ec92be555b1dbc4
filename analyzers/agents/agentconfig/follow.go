package agentconfig

import (
	"io/fs"
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// Follow opens the file of the checkout that a setting names, and reports one that is elsewhere or missing.
func (l Layer) Follow(place fact.Path, format fact.Format, from fact.Origin) *analyzers.File {
	name, inside := place.InCheckout()
	if !inside || place.HasUnknownPart() {
		l.Unknown(from, flaw.FileOutsideCheckout.With(string(place)))
		return nil
	}
	file := l.Require(name, format, from)
	if file != nil {
		l.Ctx.Claim(name)
	}
	return file
}

// Require opens a file that a setting or flag names. Each time costs a step a byte, since many commands may name the same one.
func (l Layer) Require(name string, format fact.Format, from fact.Origin) *analyzers.File {
	file, _ := l.Ctx.Require(l.Subject, name, format, from)
	if file == nil || !l.Ctx.Afford(from.At, len(file.Text)) {
		return nil
	}
	return file
}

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
		if file := f.Follow(place, f.Format, from); file != nil {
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
