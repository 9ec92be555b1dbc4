package homes

import (
	"maps"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// listInstalled looks where npm, Bun, nvm, pipx, uv and the vendors' installers put an agent, below homes or a machine's root.
func (l Lister) listInstalled(ctx *analyzers.Context, dirs ...string) {
	npmDirs := words(".npm-global/lib .local/lib .nvm/versions/node/*/lib .bun/install/global .claude/local usr/lib usr/local/lib opt/homebrew/lib")
	var globs []string
	for _, agent := range knowledge.Agents {
		for _, name := range agent.Packages {
			globs = append(globs, below(npmDirs, []string{"node_modules/" + name + "/package.json"})...)
			metadata := name + "/lib/python*/site-packages/" + strings.ReplaceAll(name, "-", "_") + "-*.dist-info/METADATA"
			globs = append(globs, below(words(".local/share/uv/tools .local/share/pipx/venvs .local/pipx/venvs"), []string{metadata})...)
		}
		if agent.ReleasesDir != "" {
			globs = append(globs, agent.ReleasesDir+"/*")
		}
	}
	found := l.start()
	for _, dir := range dirs {
		found.match(dir, globs)
	}
	ctx.ListInstalled(maps.Keys(found.files))
}
