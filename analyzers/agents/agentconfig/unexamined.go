package agentconfig

import (
	"path"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// SkipEditorSettings lists what an agent keeps in no file of the target, by the directory of a file that it does keep.
func (l Layer) SkipEditorSettings(file *analyzers.File, what string) {
	place := file.Dir()
	if !strings.HasPrefix(path.Base(place), ".") || place == "." {
		place = file.Path
	}
	l.Ctx.Skip(place+": "+what, "set only in an editor or a dashboard")
}

// SkipServerLists lists the keys that limit which MCP servers may start.
func (l Layer) SkipServerLists(lists ...*doc.Node) {
	for _, list := range lists {
		if list.Present() {
			l.Ctx.Skip(list.At.Path+": "+list.Key, "a list of permitted or barred MCP servers, which earns no credit")
		}
	}
}
