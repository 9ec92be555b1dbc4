package analyzers

import (
	"encoding/json"
	"io/fs"
	"iter"
	"path"
	"slices"
	"strings"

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

// InstalledAgent returns the agent or SDK whose installation a file records: npm's manifest, Python's metadata or an installer's release.
func InstalledAgent(name string) (installed fact.Component, found bool) {
	dir, base := path.Dir(name), path.Base(name)
	switch {
	case base == "package.json" && strings.Contains(dir, "node_modules/"):
		installed = fact.Component{Spec: dir[strings.LastIndex(dir, "node_modules/")+len("node_modules/"):], Registry: fact.NPM}
	case base == "METADATA" && path.Ext(dir) == ".dist-info":
		project, version, _ := strings.Cut(strings.TrimSuffix(path.Base(dir), ".dist-info"), "-")
		installed = fact.Component{Spec: strings.ReplaceAll(project, "_", "-"), Version: version, Registry: fact.PyPI}
	case base[0] >= '0' && base[0] <= '9' && fact.ExactRelease(base) != "":
		installed.Version = base
	default:
		return installed, false
	}
	agent, found := knowledge.AgentOfPackage(installed.Spec)
	if installed.Registry == "" {
		agent, found = knowledge.AgentWhere(func(agent knowledge.Agent) bool {
			return agent.ReleasesDir != "" && strings.HasSuffix("/"+dir, "/"+agent.ReleasesDir)
		})
	}
	if installed.Kind = fact.AgentComponent; !found {
		installed.Kind = fact.SDKComponent
		agent, found = knowledge.AgentOfLibrary(installed.Registry, installed.Spec)
	}
	installed.Origin, installed.Name = fact.StatedAt(fact.Position{Path: name}), string(agent)
	return installed, found
}

// ListInstalled lists the agents whose installations are recorded among some files.
func (c *Context) ListInstalled(names iter.Seq[string]) {
	var agents []fact.Component
	for name := range names {
		if installed, found := InstalledAgent(name); found {
			agents = append(agents, installed)
		}
	}
	slices.SortFunc(agents, func(a, b fact.Component) int { return strings.Compare(a.At.Path, b.At.Path) })
	for _, installed := range agents {
		if installed.Registry == fact.NPM {
			var manifest struct{ Version string }
			if file, err := ReadFile(c.Tree, installed.At.Path); err == nil && json.Unmarshal([]byte(file.Text), &manifest) == nil {
				installed.Version = manifest.Version
			}
		}
		c.List(installed)
	}
}
