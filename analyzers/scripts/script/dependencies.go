package script

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

func dependsOnAgent(text string) bool {
	return slices.ContainsFunc(knowledge.Agents, func(agent knowledge.Agent) bool {
		return slices.ContainsFunc(agent.Packages, func(name string) bool { return strings.Contains(text, `"`+name+`":`) })
	})
}

func npmDependencies(manifest *doc.Node) (found []dependency) {
	for _, section := range []string{"dependencies", "devDependencies", "optionalDependencies"} {
		for _, wanted := range manifest.Get(section).Members() {
			found = append(found, dependency{wanted.Origin(), wanted.Key, wanted.Text()})
		}
	}
	return found
}

// readDependencies states the release of each agent that a manifest installs.
func readDependencies(ctx *analyzers.Context, file *analyzers.File, root *doc.Node) {
	locks := newLocks(ctx)
	for _, each := range npmDependencies(root) {
		agent, isAgent := knowledge.AgentOfPackage(each.name)
		if !isAgent {
			continue
		}
		use := &fact.AgentUse{Origin: each.origin, Agent: agent, Release: fact.ExactRelease(each.wanted)}
		if use.Release == "" {
			version, at := locks.find(fact.NPM, file.Dir(), each.name)
			use.Release, use.At = fact.ExactRelease(version), at
		}
		spec := each.name + "@" + cmp.Or(string(use.Release), each.wanted)
		ctx.List(fact.Component{Origin: each.origin, Kind: fact.AgentComponent, Name: string(agent), Spec: spec, Registry: fact.NPM})
		if use.Release == "" {
			use.Release, use.At = fact.NewestRelease(each.wanted), each.origin.At
		}
		if use.Release != "" {
			ctx.FileSubject(file.Path).Add(use)
		}
	}
}
