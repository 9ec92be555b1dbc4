package kubernetes

import (
	"cmp"
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/scripts/unread"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Generator makes manifests of other files, as Helm and Kustomize do. It runs within the
// analysis of all manifests, so that what it makes is joined with the policies and roles around it.
type Generator struct {
	// Paths and Sniff add to the files that the format takes, as those of an analyzers.Format do.
	Paths    []string
	Sniff    func(text string) bool
	Generate func(*analyzers.Context, *Manifests)
}

// A Manifest is one document. Each of its nodes is placed where its value was written, which may be in any open file.
type Manifest struct {
	*doc.Node
	// Dir joins the objects that name no namespace.
	Dir    string
	family string
}

// Manifests are the documents of a target, as the generators so far have left them.
type Manifests struct {
	// Files are all that the format has taken, in path order.
	Files []*analyzers.File

	ctx       *analyzers.Context
	taken     map[string]bool
	documents []Manifest
	families  map[string]string
	parsed    map[string][]*doc.Node
	reviews   []func(containersOf func(roots ...*doc.Node) []*fact.Subject)
}

// Roots parses a file once. What is wrong with it is reported.
func (m *Manifests) Roots(file *analyzers.File) []*doc.Node {
	roots, isParsed := m.parsed[file.Path]
	if !isParsed {
		roots = parse(m.ctx, file)
		m.parsed[file.Path] = roots
	}
	return roots
}

// Take keeps a file, such as a template or a patch, from being judged as it stands.
func (m *Manifests) Take(name string) { m.taken[name] = true }

// Rivals says that two directories deploy the same workload in different ways, so that neither lends the other a policy or a role.
func (m *Manifests) Rivals(first, other string) {
	if m.families == nil {
		m.families = map[string]string{}
	}
	family := cmp.Or(m.families[first], m.families[other], first)
	m.families[first], m.families[other] = family, family
}

// Add hands on generated documents that are deployed from a directory.
func (m *Manifests) Add(dir string, roots ...*doc.Node) {
	for _, root := range roots {
		m.documents = append(m.documents, Manifest{Node: root, Dir: dir})
	}
}

// Review has a generator called again when all is read, to look at the containers of the documents that it added.
func (m *Manifests) Review(review func(containersOf func(roots ...*doc.Node) []*fact.Subject)) {
	m.reviews = append(m.reviews, review)
}

// PartOfPod tags a document whose `spec` holds only some settings of a pod, so that what it leaves out is not absent.
const PartOfPod = "part of a pod"

// Drain takes out every document so far, written or generated. The caller adds again those that are to be judged.
func (m *Manifests) Drain() []Manifest {
	generated := m.documents
	m.documents = nil
	for _, file := range m.Files {
		if !m.taken[file.Path] {
			m.Take(file.Path)
			m.Add(path.Dir(file.Path), m.Roots(file)...)
		}
	}
	all := slices.Concat(m.documents, generated)
	m.documents = nil
	for i := range all {
		all[i].family = m.families[all[i].Dir]
	}
	return all
}

// generate runs the generators in order, and reads what they leave.
func generate(ctx *analyzers.Context, files []*analyzers.File, generators []Generator) {
	manifests := &Manifests{Files: files, ctx: ctx, taken: map[string]bool{}, parsed: map[string][]*doc.Node{}}
	for _, generator := range generators {
		generator.Generate(ctx, manifests)
	}
	read := analyze(ctx, manifests.Drain())
	if read.budget.Exhausted() && !ctx.ChoosesGuests {
		read.budget.IsMild = !slices.ContainsFunc(files, func(file *analyzers.File) bool { return unread.MentionsAgent(file.Text) })
	}
	for _, review := range manifests.reviews {
		review(func(roots ...*doc.Node) (containers []*fact.Subject) {
			for _, root := range roots {
				containers = append(containers, read.containers[root]...)
			}
			return containers
		})
	}
}
