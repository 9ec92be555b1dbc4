package workflow

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// The limits on what one workflow may call. GitHub's own are lower.
const (
	// maxWork is about 5,000 plain steps. One that sees many variables, or has a long script, counts for more.
	stepsPerWork = 7
	stepWork     = 200
	maxCallDepth = 12
)

// spend charges for a job or step, and reports whether it may still be read.
func (r *repository) spend(node *doc.Node, from call) bool {
	if r.budget.Exhausted() {
		return false
	}
	work := stepWork + len(from.values) + len(from.barrier.conditions)*stepWork/4 + from.barrier.size/16 +
		from.keys/16 + 2*len(from.permissions.Members())
	for _, each := range from.env {
		work += 1 + len(each.text)/256
	}
	node.Walk(func(part *doc.Node) { work += 1 + len(part.Value)/16 + 16*strings.Count(part.Value, "${{") })
	return r.charge(node, work)
}

func (r *repository) charge(node *doc.Node, work int) bool {
	return r.budget.Afford(node.Position(), work*stepsPerWork)
}

// follow opens the local workflow or action that a `uses` names, by the first of its names that exists.
func (r *repository) follow(uses *doc.Node, callers []string, format fact.Format, names ...string) *doc.Node {
	name := path.Join(r.root, names[max(slices.IndexFunc(names, func(name string) bool { return r.ctx.Exists(path.Join(r.root, name)) }), 0)])
	if name = r.ctx.Spelling(name); slices.Contains(callers, name) {
		return nil
	}
	if len(callers) >= maxCallDepth {
		r.ctx.Report(&fact.Problem{Origin: uses.Origin(), Kind: fact.TooLarge, Reason: flaw.WorkflowsTooDeep})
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
			defaults["inputs."+strings.ToLower(input.Key)] = scope{}.resolve(fallback)
		}
	}
	return defaults
}
