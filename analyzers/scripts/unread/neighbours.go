package unread

import (
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// byNeighbours finds the files that confine an agent without naming the agent.
func byNeighbours(tree fs.FS, name, text string) (analyzers.Sign, bool) {
	if slices.Contains(profileExtensions, path.Ext(name)) && has.Any(text, profiling...) {
		return analyzers.Sign{Reason: flaw.UnreadGuestSetup}, knowledge.NamesAgentProduct(strings.TrimSuffix(path.Base(name), path.Ext(name))) || Lookout{}.IsAgentsProfile(tree, name)
	}
	return analyzers.Sign{}, false
}

func textOf(tree fs.FS, name string) string {
	if !analyzers.IsInside(name) {
		return ""
	}
	file, err := analyzers.ReadFile(tree, name)
	if err != nil {
		return "" // the engine reports a file that cannot be read
	}
	return file.Text
}

func rootOf(text string) *doc.Node {
	document, _ := doc.Parse(doc.NewSource("", text), doc.YAML) // one that does not parse has no root
	return document.Root()
}

var profileExtensions = words(".sb .sbpl .profile .apparmor")

// IsAgentsProfile implements analyzers.Lookout. It looks beside the profile, and where launchers are kept.
func (Lookout) IsAgentsProfile(tree fs.FS, name string) bool {
	if !slices.Contains(profileExtensions, path.Ext(name)) {
		return false
	}
	above := path.Dir(path.Dir(name))
	for _, dir := range slices.Compact([]string{path.Dir(name), above, path.Join(above, "bin"), path.Join(above, "scripts")}) {
		entries, _ := fs.ReadDir(tree, dir) // most of them do not exist
		for _, entry := range entries[:min(len(entries), maxNeighbours)] {
			launcher := path.Join(dir, entry.Name())
			if isInert(launcher) || slices.Contains(profileExtensions, path.Ext(launcher)) {
				continue
			}
			if text := textOf(tree, launcher); strings.Contains(text, path.Base(name)) && showsAgent(launcher, text) {
				return true
			}
		}
	}
	return false
}

func showsAgent(name, text string) bool {
	_, shows := inText(name, text)
	return shows
}

// maxNeighbours bounds the files that are opened in one directory.
const maxNeighbours = 200
