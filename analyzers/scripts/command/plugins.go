package command

import (
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// pluginParts are what shows a directory to be a plugin, whose files are read by themselves.
var pluginParts = set(".claude-plugin .cursor-plugin .codex-plugin hooks/hooks.json .mcp.json skills commands agents")

// loadsPlugins names each plugin behind `--plugin-dir` that is not in the target.
func (c call) loadsPlugins() {
	found, _ := argv.Anywhere(c.words[1:], "--plugin-dir")
	for _, dir := range found.Values("--plugin-dir") {
		if _, isThere := c.locateWhere(dir, c.dir, c.isPlugin); !isThere {
			c.notUnderstood(dir, flaw.UnreadPlugin.With(dir.Text))
		}
	}
}

func (r reader) isPlugin(dir string) bool {
	return slices.ContainsFunc(pluginParts, func(part string) bool { return r.ctx.Exists(path.Join(dir, part)) })
}
