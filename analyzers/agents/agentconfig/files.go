package agentconfig

import (
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// Files opens the files that settings name, and lists what stays unread.
type Files struct{ layer Layer }

// Files returns that part of the layer.
func (l Layer) Files() Files { return Files{l} }

// Follow opens the file of the checkout that a setting names, and reports one that is elsewhere or missing.
func (f Files) Follow(place fact.Path, format fact.Format, from fact.Origin) *analyzers.File {
	name, inside := place.InCheckout()
	if !inside || place.HasUnknownPart() {
		f.layer.Unknown(from, flaw.FileOutsideCheckout.With(string(place)))
		return nil
	}
	file := f.Require(name, format, from)
	if file != nil {
		f.layer.Ctx.Sources.Claim(name)
	}
	return file
}

// Require opens a file that a setting or flag names. Each time costs a step a byte, since many commands may name the same one.
func (f Files) Require(name string, format fact.Format, from fact.Origin) *analyzers.File {
	file, _ := f.layer.Ctx.Sources.Require(f.layer.Subject, name, format, from)
	if file == nil || !f.layer.Ctx.Afford(from.At, len(file.Text)) {
		return nil
	}
	return file
}

// ParseStrictJSON reads settings whose program takes no comments or trailing
// commas. A file with those is reported and read all the same, so that one slip hides nothing.
func (f Files) ParseStrictJSON(file *analyzers.File) (root *doc.Node, accepted bool) {
	if root, accepted = f.layer.Ctx.ParseSettings(f.layer.Subject, file, doc.JSON); !accepted {
		root = lenient(file.Source)
	}
	return root, accepted
}

// SkipEditorSettings lists what an agent keeps in no file of the target, by the directory of a file that it does keep.
func (f Files) SkipEditorSettings(file *analyzers.File, what string) {
	place := file.Dir()
	if !strings.HasPrefix(path.Base(place), ".") || place == "." {
		place = file.Path
	}
	f.layer.Ctx.Sources.Skip(place+": "+what, "set only in an editor or a dashboard")
}

// SkipServerLists lists the keys that limit which MCP servers may start.
func (f Files) SkipServerLists(lists ...*doc.Node) {
	for _, list := range lists {
		if list.Present() {
			f.layer.Ctx.Sources.Skip(list.At.Path+": "+list.Key, "a list of permitted or barred MCP servers, which earns no credit")
		}
	}
}
