package instructions

import (
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bmatcuk/doublestar/v4"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A kind is a set of instruction files that one agent treats alike.
type kind struct {
	agent fact.AgentName
	knowledge.Instructions
}

// kinds are tried in order. Prose comes last, since its globs take in the files that do more.
var kinds = sync.OnceValue(func() (all []kind) {
	for _, isProse := range []bool{false, true} {
		for _, agent := range knowledge.Agents {
			for _, files := range agent.Instructions {
				if (files.Role == knowledge.Prose) == isProse {
					all = append(all, kind{agent.Name, files})
				}
			}
		}
	}
	return all
})

// pluginKinds are read only beside a plugin's manifest, or when their front matter shows what they are.
var pluginKinds = []kind{
	{knowledge.ClaudeCode, knowledge.Instructions{Role: knowledge.Skill, Globs: []string{"commands/**/*.md"}}},
	{knowledge.ClaudeCode, knowledge.Instructions{Role: knowledge.Subagent, Globs: []string{"agents/**/*.md"}}},
}

func globsOf(table []kind) []string {
	var globs []string
	for _, each := range table {
		globs = append(globs, each.Globs...)
	}
	return globs
}

func kindIn(table []kind, name string) (kind, bool) {
	name = analyzers.Fold(name)
	matches := func(glob string) bool { return doublestar.MatchUnvalidated("**/"+analyzers.Fold(glob), name) }
	for _, each := range table {
		if slices.ContainsFunc(each.Globs, matches) {
			return each, true
		}
	}
	return kind{agent: knowledge.AnyAgent}, false
}

// projectOf returns the directory above a file's last dot directory, such as
// ".claude". A file in none belongs to the target as a whole.
func projectOf(name string) string {
	for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
		if strings.HasPrefix(path.Base(dir), ".") {
			return path.Dir(dir)
		}
	}
	return "."
}
