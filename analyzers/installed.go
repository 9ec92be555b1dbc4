package analyzers

import (
	"io/fs"
	"path"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// installedIn returns the newest release of an agent that its installer has left in a home, or nil.
func (c *Context) installedIn(home string, name fact.AgentName) (newest *fact.AgentUse) {
	for _, agent := range knowledge.Agents {
		if agent.Name != name || agent.ReleasesDir == "" {
			continue
		}
		dir := path.Join(home, agent.ReleasesDir)
		entries, _ := fs.ReadDir(c.Tree, dir) // without a record, the current release is judged
		for _, entry := range entries {
			if release := fact.ExactRelease(entry.Name()); release != "" && (newest == nil || newest.Release.Precedes(release)) {
				newest = &fact.AgentUse{Origin: fact.StatedAt(fact.Position{Path: path.Join(dir, entry.Name())}), Agent: name, Release: release}
			}
		}
	}
	return newest
}
