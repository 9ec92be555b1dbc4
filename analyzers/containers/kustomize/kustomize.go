// Package kustomize builds overlays as Kustomize 5 does, and keeps each value at
// the place where it was written. It runs no plugin and fetches no remote base.
//
// An object keeps the name that its file gives it, and a reference to a prefixed
// name is turned back to that, so that overlays of one base agree on what they report.
package kustomize

import (
	"cmp"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/kubernetes"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/unread"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

var fileNames = []string{"kustomization.yaml", "kustomization.yml", "Kustomization"}

// Generator builds each kustomization that no other builds on. What it takes in is judged only as built.
func Generator() kubernetes.Generator {
	return kubernetes.Generator{Paths: fileNames, Sniff: patchesOnDeploy, Generate: generate}
}

// A forest is all the kustomizations of a target.
type forest struct {
	ctx       *analyzers.Context
	manifests *kubernetes.Manifests
	// files are the manifests that bear on a pod. The others, such as a Service, are left out of every build.
	files map[string]*analyzers.File
	// kustomizations are by directory.
	kustomizations map[string]*doc.Node
	// built holds the written objects that came out of some build, with the directories of those builds.
	built map[*doc.Node][]string
	// patches are the files that were applied to something.
	patches  map[string]bool
	reported map[fact.Position]*fact.Problem
	// hasAgent reports whether any of the manifests has a word of an agent.
	hasAgent func() bool
}

func generate(ctx *analyzers.Context, manifests *kubernetes.Manifests) {
	f := &forest{
		ctx: ctx, manifests: manifests, files: map[string]*analyzers.File{}, kustomizations: map[string]*doc.Node{},
		built: map[*doc.Node][]string{}, patches: map[string]bool{}, reported: map[fact.Position]*fact.Problem{},
	}
	f.hasAgent = sync.OnceValue(func() bool {
		return slices.ContainsFunc(manifests.Files, func(file *analyzers.File) bool { return unread.MentionsAgent(file.Text) })
	})
	var overlays []overlay
	for _, file := range manifests.Files {
		if !slices.ContainsFunc(fileNames, func(name string) bool { return strings.EqualFold(name, file.Name()) }) {
			f.files[file.Path] = file
		} else if root := f.parse(file); root.Is(doc.Map) && f.kustomizations[file.Dir()] == nil {
			f.kustomizations[file.Dir()], overlays = root, append(overlays, overlay{root, file.Dir()})
		}
	}
	for _, file := range manifests.Files {
		if f.files[file.Path] != nil {
			overlays = append(overlays, f.deployed(file)...)
		}
	}
	isBase := map[*doc.Node]bool{}
	for _, each := range overlays {
		for _, entry := range entriesOf(each.Node, "resources", "bases", "components") {
			isBase[f.kustomizations[f.nameOf(each.dir, entry.Text())]] = true
		}
	}
	var used []*resource
	for _, each := range overlays {
		if !isBase[each.Node] {
			used = append(used, f.buildRoot(each)...)
		}
	}
	f.takeFiles(used)
}

// nameOf returns what the target calls a path that is written in a directory.
func (f *forest) nameOf(dir, written string) string { return f.ctx.Spelling(path.Join(dir, written)) }

// parse takes a kustomization. One that does not parse leaves its manifests to be judged as they stand.
func (f *forest) parse(file *analyzers.File) *doc.Node {
	f.manifests.Take(file.Path)
	document, err := doc.Parse(file.Source, doc.YAML)
	if err != nil {
		f.ctx.Parse(file, doc.YAML)
		for problem := range fact.Of[fact.Problem](f.ctx.FileSubject(file.Path)) {
			if problem.Kind == fact.Unreadable && has.Any(file.Text, "patches", "components") && f.hasAgent() {
				problem.Kind = fact.NotUnderstood
			}
			problem.Peripheral = problem.Kind == fact.Unreadable
		}
	}
	// Flux calls an object of its own by the same name.
	if strings.Contains(document.Root().Get("apiVersion").Text(), "fluxcd.io") {
		f.manifests.Add(file.Dir(), document.Roots...)
		return nil
	}
	return document.Root()
}

func entriesOf(kustomization *doc.Node, keys ...string) (entries []*doc.Node) {
	for _, key := range keys {
		entries = append(entries, kustomization.Get(key).Items()...)
	}
	return entries
}

func (f *forest) buildRoot(root overlay) []*resource {
	b, dir := &build{forest: f, budget: f.ctx.Budget(root.At.Path)}, root.dir
	resources := b.apply(root.Node, dir, nil, nil)
	// What was built in part would earn credit for the rest.
	if b.budget.Exhausted() {
		return nil
	}
	restoreNames(resources)
	b.reportGaps(resources)
	for _, each := range resources {
		f.manifests.Add(dir, each.Node)
		if each.holdsPod() && len(f.built[each.written]) > 0 {
			f.manifests.Rivals(f.built[each.written][0], dir)
		}
		f.built[each.written] = append(f.built[each.written], dir)
	}
	for _, name := range b.applied {
		f.patches[name] = true
	}
	f.manifests.Add(dir, b.loose...)
	return resources
}

// takeFiles keeps what was built from being judged as it stands. An object that every build deletes still is.
func (f *forest) takeFiles(used []*resource) {
	for name := range f.patches {
		f.manifests.Take(name)
	}
	isDone := map[*analyzers.File]bool{}
	for _, each := range used {
		if each.file == nil || isDone[each.file] {
			continue
		}
		isDone[each.file] = true
		f.manifests.Take(each.file.Path)
		for _, object := range objectsOf(f.manifests.Roots(each.file)) {
			if f.built[object] == nil {
				f.manifests.Add(each.file.Dir(), object)
			}
		}
	}
}

// objectsOf unwraps lists.
func objectsOf(roots []*doc.Node) (objects []*doc.Node) {
	for _, root := range roots {
		if root.Get("kind").Text() == "List" {
			objects = append(objects, objectsOf(root.Get("items").Items())...)
		} else if root.Is(doc.Map) {
			objects = append(objects, root)
		}
	}
	return objects
}

// A resource is one object on its way through a build.
type resource struct {
	*doc.Node
	// written is the object as its file has it, and file is nil for one that was generated.
	written *doc.Node
	file    *analyzers.File
	// names and namespaces are all that it has had, the present one last.
	names, namespaces []string
}

func newResource(object *doc.Node, file *analyzers.File) *resource {
	metadata := object.Get("metadata")
	return &resource{
		Node: object, written: object, file: file,
		names: []string{metadata.Get("name").Text()}, namespaces: []string{cmp.Or(metadata.Get("namespace").Text(), "default")},
	}
}

func (r *resource) kind() string { return r.Get("kind").Text() }
func (r *resource) name() string { return r.names[len(r.names)-1] }

func (r *resource) holdsPod() (holds bool) {
	r.Walk(func(node *doc.Node) { holds = holds || node.Key == "containers" })
	return holds || r.kind() == "HelmRelease"
}
