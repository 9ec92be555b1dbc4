package script

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const lockFormat fact.Format = "package-lock"

var lockNames = strings.Fields("npm-shrinkwrap.json package-lock.json pnpm-lock.yaml yarn.lock bun.lock")

func dependsOnAgent(text string) bool {
	return slices.ContainsFunc(knowledge.Agents, func(agent knowledge.Agent) bool {
		return slices.ContainsFunc(agent.Packages, func(name string) bool { return strings.Contains(text, `"`+name+`":`) })
	})
}

// readDependencies states the release of each agent that a manifest installs.
func readDependencies(ctx *analyzers.Context, file *analyzers.File, root *doc.Node) {
	for _, section := range []string{"dependencies", "devDependencies", "optionalDependencies"} {
		for _, wanted := range root.Get(section).Members() {
			agent, isAgent := knowledge.AgentOfPackage(wanted.Key)
			if !isAgent {
				continue
			}
			use := &fact.AgentUse{Origin: wanted.Origin(), Agent: agent, Release: fact.ExactRelease(wanted.Text())}
			if use.Release == "" {
				use.Release, use.At = locked(ctx, file.Dir(), wanted.Key)
			}
			spec := wanted.Key + "@" + cmp.Or(string(use.Release), wanted.Text())
			ctx.List(fact.Component{Origin: wanted.Origin(), Kind: fact.AgentComponent, Name: string(agent), Spec: spec, Registry: fact.NPM})
			if use.Release == "" {
				use.Release, use.At = fact.NewestRelease(wanted.Text()), wanted.Position()
			}
			if use.Release != "" {
				ctx.FileSubject(file.Path).Add(use)
			}
		}
	}
}

// locked looks in the nearest lock file. npm and Yarn give the version on the line after the name, and pnpm and Bun after an "@".
func locked(ctx *analyzers.Context, dir, name string) (fact.Release, fact.Position) {
	entry := regexp.MustCompile(`(?m)(?:^|[\s"'/])` + regexp.QuoteMeta(name) + `(?:(?:": \{|@.*:)\n\s+"?version"?:? "?|@)(\d[\w.+-]*)`)
	for ; ; dir = path.Dir(dir) {
		for _, lockName := range lockNames {
			lock := ctx.Sources.Optional(path.Join(dir, lockName), lockFormat)
			if lock == nil {
				continue
			}
			if found := entry.FindStringSubmatchIndex(lock.Text); found != nil {
				return fact.ExactRelease(lock.Text[found[2]:found[3]]), lock.At(found[2])
			}
		}
		if dir == path.Dir(dir) {
			return "", fact.Position{}
		}
	}
}
