package script

import (
	"path"
	"regexp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const lockFormat fact.Format = "package-lock"

// locks finds versions in lock files. The manifests of a workspace share one, which is searched once for each package.
type locks struct {
	ctx   *analyzers.Context
	found map[lockEntry][]int
}

type lockEntry struct{ path, name string }

func newLocks(ctx *analyzers.Context) locks { return locks{ctx, map[lockEntry][]int{}} }

// lockSyntax returns a registry's lock files, and the pattern that finds a package's version in them.
func lockSyntax(registry fact.Registry, name string) (files, entry string) {
	switch registry {
	case fact.NPM:
		// npm and Yarn give the version on the line after the name, and pnpm and Bun after an "@".
		return "npm-shrinkwrap.json package-lock.json pnpm-lock.yaml yarn.lock bun.lock",
			`(?m)(?:^|[\s"'/])` + regexp.QuoteMeta(name) + `(?:(?:": \{|@.*:)\n\s+"?version"?:? "?|@)(\d[\w.+-]*)`
	case fact.PyPI:
		return "uv.lock poetry.lock pdm.lock pylock.toml", `\nname = "` + regexp.QuoteMeta(knowledge.PythonName(name)) + `"\nversion = "(\d[\w.+!-]*)"`
	default:
		return "", ""
	}
}

// find looks in the nearest lock file that has the package.
func (l locks) find(registry fact.Registry, dir, name string) (version string, at fact.Position) {
	files, entry := lockSyntax(registry, name)
	for ; ; dir = path.Dir(dir) {
		for lockName := range strings.FieldsSeq(files) {
			lock := l.ctx.Sources.Optional(path.Join(dir, lockName), lockFormat)
			if lock == nil {
				continue
			}
			key := lockEntry{lock.Path, name}
			if _, isSearched := l.found[key]; !isSearched {
				l.found[key] = regexp.MustCompile(entry).FindStringSubmatchIndex(lock.Text)
			}
			if found := l.found[key]; found != nil {
				return lock.Text[found[2]:found[3]], lock.At(found[2])
			}
		}
		if dir == path.Dir(dir) {
			return "", fact.Position{}
		}
	}
}
