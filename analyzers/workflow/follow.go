package workflow

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Work is counted in units of which a budget holds about 5,000 plain steps. One that sees many variables, or has a long script, counts for more.
const (
	stepsPerWork = 7
	stepWork     = 200
	packageWork  = 32
	// callerWork is for each line that called, which a step and each of its facts point at.
	callerWork = 16
)

// spend charges for a job or step, and reports whether it may still be read.
func (r *repository) spend(node *doc.Node, from call) bool {
	if !r.charge(node, 0) {
		return false
	}
	work := stepWork + len(from.values) + len(from.barrier.conditions)*stepWork/4 + from.barrier.size/16 +
		from.keys/16 + 2*len(from.permissions.Members()) + len(from.via)*callerWork
	for _, each := range from.env {
		work += 1 + len(each.text)/256 + referenceWork(each.references)
	}
	node.Walk(func(part *doc.Node) { work += 1 + len(part.Value)/16 + 16*strings.Count(part.Value, "${{") })
	return r.charge(node, work)
}

func (r *repository) charge(node *doc.Node, work int) bool {
	return r.budget.Afford(node.Position(), work*stepsPerWork)
}

// mayFinish charges for work on a step that was already taken on.
func (r *repository) mayFinish(work int) bool { return r.budget.Spend(work * stepsPerWork) }

func referenceWork(references []string) int {
	work := 0
	for _, name := range references {
		work += 2 + len(name)/16
	}
	return work
}

// follow opens the local workflow or action that a `uses` names, by the first of its names that exists.
func (r *repository) follow(uses *doc.Node, callers []string, format fact.Format, names ...string) *doc.Node {
	name := path.Join(r.root, names[max(slices.IndexFunc(names, func(name string) bool { return r.ctx.Exists(path.Join(r.root, name)) }), 0)])
	if name = r.ctx.Spelling(name); slices.Contains(callers, name) {
		return nil
	}
	file, missing := r.ctx.Sources.Require(r.ctx.FileSubject(uses.At.Path), name, format, uses.Origin())
	if missing != nil {
		// An earlier step may check it out.
		missing.Peripheral = !namesAgent(name)
	}
	if file == nil {
		return nil
	}
	return r.parse(file)
}

// defaultsOf returns the values that declared inputs have when a caller leaves them out.
// With no caller in sight, one that has no default is unknown rather than empty.
func (r *repository) defaultsOf(inputs *doc.Node, hasCaller bool) scope {
	defaults := scope{}
	for _, input := range inputs.Members() {
		if fallback := input.Get("default"); fallback.Present() || hasCaller {
			if !r.charge(input, 1+len(fallback.Text())/16) {
				break
			}
			defaults["inputs."+strings.ToLower(input.Key)] = r.resolve(fallback, nil)
		}
	}
	return defaults
}
