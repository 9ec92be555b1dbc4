package homes

import (
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// listInstalled looks where npm, Bun, nvm, pipx, uv and the vendors' installers put an agent in a home.
func (l Lister) listInstalled(ctx *analyzers.Context, home string) {
	var globs []string
	for _, agent := range knowledge.Agents {
		for _, name := range agent.Packages {
			globs = append(globs, below(words(".npm-global/lib .local/lib .nvm/versions/node/*/lib .bun/install/global .claude/local"), []string{"node_modules/" + name + "/package.json"})...)
			metadata := name + "/lib/python*/site-packages/" + strings.ReplaceAll(name, "-", "_") + "-*.dist-info/METADATA"
			globs = append(globs, below(words(".local/share/uv/tools .local/share/pipx/venvs .local/pipx/venvs"), []string{metadata})...)
		}
		if agent.ReleasesDir != "" {
			globs = append(globs, agent.ReleasesDir+"/*")
		}
	}
	found := l.start()
	found.match(home, globs)
	for _, name := range slices.Sorted(maps.Keys(found.files)) {
		ctx.ListInstalled(name)
	}
}
