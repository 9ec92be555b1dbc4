package kustomize

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/kubernetes"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/unread"
	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

const (
	// nodeSteps is the cost of copying one value, and mergeSteps that of merging it by Kubernetes' schema.
	nodeSteps, mergeSteps = 2, 60
	// pairSteps is the cost of comparing two entries in a merge.
	pairSteps = 10
	// entrySteps is the cost of following one entry of a kustomization.
	entrySteps = 200
)

// A build makes the objects of one kustomization, with all that it builds on.
type build struct {
	*forest
	budget *budget.Budget
	// gaps are what else decides the objects and was not read.
	gaps []gap
	// applied are the files of the patches that found a target, and loose the written-out patches whose target was not read.
	applied []string
	loose   []*doc.Node
}

type gap struct {
	at     *doc.Node
	reason fact.Remark
}

func (b *build) lacks(at *doc.Node, reason fact.Remark) { b.gaps = append(b.gaps, gap{at, reason}) }

// afford charges for going through an object.
func (b *build) afford(at, object *doc.Node, steps int) bool {
	size := 0
	if !b.budget.Exhausted() {
		// Copies share their parts, so an object may be far larger than its memory.
		var count func(*doc.Node)
		count = func(node *doc.Node) {
			for _, child := range node.Children {
				if size++; size < budget.Steps {
					count(child)
				}
			}
		}
		count(object)
	}
	return b.budget.Afford(at.Position(), size*steps)
}

// apply builds the kustomization of a directory. A component is given the objects so far.
func (b *build) apply(k *doc.Node, dir string, resources []*resource, callers []*doc.Node) []*resource {
	if slices.Contains(callers, k) || !b.budget.Afford(k.Position(), entrySteps+len(callers)) {
		return resources
	}
	callers = append(slices.Clip(callers), k)
	for _, entry := range entriesOf(k, "resources", "bases") {
		if name := b.nameOf(dir, entry.Text()); b.kustomizations[name] != nil {
			resources = append(resources, b.apply(b.kustomizations[name], name, nil, callers)...)
		} else if b.budget.Afford(entry.At, entrySteps) {
			resources = append(resources, b.load(entry, name)...)
		}
	}
	resources = b.generate(k, dir, resources)
	for _, entry := range entriesOf(k, "components") {
		if name := b.nameOf(dir, entry.Text()); b.kustomizations[name] != nil {
			resources = b.apply(b.kustomizations[name], name, resources, callers)
		} else {
			b.lacks(entry, flaw.UnreadBase.With(entry.Text()))
		}
	}
	for _, key := range []string{"generators", "transformers", "helmCharts"} {
		if listed := k.Get(key); len(listed.Items()) > 0 {
			b.lacks(listed, flaw.UnappliedTransformer.With(key))
		}
	}
	return b.transform(k, dir, resources)
}

func (b *build) load(entry *doc.Node, name string) (resources []*resource) {
	file := b.files[name]
	if file == nil {
		if !analyzers.IsInside(name) || !b.ctx.Exists(name) {
			b.lacks(entry, flaw.UnreadBase.With(entry.Text()))
		}
		return nil
	}
	for _, object := range objectsOf(b.manifests.Roots(file)) {
		if b.afford(entry, object, nodeSteps) {
			resources = append(resources, newResource(object, file))
		}
	}
	return resources
}

// open returns a file that a kustomization names, or nil.
func (b *build) open(entry *doc.Node, dir, name string) *analyzers.File {
	file := b.ctx.Sources.Optional(path.Join(dir, name), kubernetes.Name)
	if file == nil {
		b.lacks(entry, flaw.MissingFile.With(path.Join(dir, name)))
	} else if !b.budget.Afford(entry.Position(), entrySteps+len(file.Text)) {
		return nil
	}
	return file
}

// reportGaps names what was not applied. It matters where that, or one of the objects, shows an agent.
func (b *build) reportGaps(resources []*resource) {
	isAgents := len(b.gaps) > 0 && slices.ContainsFunc(resources, func(each *resource) bool { return each.holdsPod() && b.showsAgent(each.Node) })
	for _, each := range b.gaps {
		problem := b.reported[each.at.At.Start()]
		if problem == nil {
			problem = &fact.Problem{Origin: each.at.Origin(), Kind: fact.Unknown, Reason: each.reason, Peripheral: true}
			b.reported[each.at.At.Start()] = problem
			b.ctx.Report(problem)
		}
		switch isMissing := each.reason.Code == flaw.MissingFile.Code || each.reason.Code == flaw.UnreadBase.Code && !isRemote(each.at.Text()); {
		case isMissing:
			problem.Peripheral = problem.Peripheral && !isAgents
		case isAgents || b.showsAgent(each.at):
			problem.Kind, problem.Peripheral = fact.NotUnderstood, false
		}
	}
}

func isRemote(entry string) bool {
	return has.Any(entry, "://", "?ref=", "git@") || has.AnyPrefix(entry, "github.com/", "gitlab.com/", "bitbucket.org/")
}

func (b *build) showsAgent(object *doc.Node) (shows bool) {
	var text strings.Builder
	object.Walk(func(node *doc.Node) {
		_, isNamed := knowledge.AgentOfName(node.Value)
		shows = shows || isNamed && (node == object || node.Key == "image" || node.Key == "name")
		text.WriteString(node.Key + ": " + node.Value + "\n")
	})
	if !shows && b.budget.Spend(text.Len()/8) {
		_, shows = unread.Lookout{}.Find(b.ctx.Tree, "object.yaml", text.String())
	}
	return shows
}
