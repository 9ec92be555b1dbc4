package policy

import (
	"cmp"
	"path"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/parallel"
)

// boundaries ties each section of a policy to its boundary and its reader.
var boundaries = []struct {
	key      string
	boundary fact.Boundary
	read     func(reader, field)
}{
	{"sandbox", fact.Execution, reader.sandbox},
	{"egress", fact.Egress, reader.egress},
	{"identity", fact.Identity, reader.identity},
	{"control", fact.Control, reader.control},
}

// A reader states the facts of one complete policy.
type reader struct{ *fact.Subject }

// declareAll reads the sections on all cores, which takes no context, and lets go of each document once it is read.
func declareAll(ctx *analyzers.Context, policies []*policy, syntaxes map[string]doc.Syntax) {
	readers := make([]reader, len(policies))
	for i, each := range policies {
		readers[i] = declare(ctx, each)
	}
	parallel.Each(len(policies), func(i int) {
		readers[i].sections(field{node: policies[i].root, syntaxes: syntaxes})
		policies[i].root = nil
	})
}

func declare(ctx *analyzers.Context, p *policy) reader {
	name := cmp.Or(p.name, path.Base(p.file.Path))
	r := reader{ctx.Declare(fact.Subject{
		Kind: fact.KindPolicy, Name: name, Label: "policy " + name, Role: fact.Guest, At: p.root.Position(), File: p.file.Path,
	})}
	r.Add(&fact.PolicyHeader{Origin: p.root.Origin(), Baseline: p.isBaseline(), Binding: p.binding, Invalid: p.incomplete})
	for _, problem := range p.problems {
		r.Add(problem)
	}
	for _, stray := range p.strays {
		stray.Walk(func(node *doc.Node) { ctx.Secrets.Assess(r.Subject, node.Key, node.Text(), node.Origin()) })
	}
	for _, within := range p.within {
		r.Add(&fact.Within{Origin: within.entry.Origin(), Name: within.baseline.name, File: within.baseline.file.Path})
	}
	return r
}

func (r reader) sections(root field) {
	for _, entry := range root.get("appliesTo").items() {
		r.appliesTo(entry)
	}
	for _, each := range boundaries {
		switch section := root.get(each.key); {
		case section.absent():
			fix := remedy.AddPolicySection.With(each.key)
			r.Add(&fact.MissingBoundary{Origin: section.origin().WithFix(fix), Boundary: each.boundary})
		case !section.invalid():
			each.read(r, section)
		}
	}
}

func (r reader) appliesTo(entry field) {
	glob, subjects := entry, entry.get("subjects")
	if entry.node.Is(doc.Map) {
		glob = entry.get("path")
	}
	if glob.invalid() || subjects.flawed() {
		return
	}
	below, inCheckout := glob.path().InCheckout()
	if !inCheckout {
		below = glob.text()
	}
	r.Add(&fact.AppliesTo{Origin: entry.origin().WithFix(remedy.CorrectAppliesToPath), Glob: below, Subjects: subjects.texts()})
}

// guard states a safeguard that is on when a field has its safe value. An absent field has the other one.
func (r reader) guard(name fact.GuardName, setting field, safe value) {
	if !setting.invalid() {
		r.Add(&fact.Safeguard{Origin: setting.fixedBy(safe), Name: name, On: setting.is(safe)})
	}
}

// guardByDefault is guard for a field whose absence is safe.
func (r reader) guardByDefault(name fact.GuardName, setting field, safe value) {
	if !setting.invalid() {
		r.Add(&fact.Safeguard{Origin: setting.fixedBy(safe), Name: name, On: setting.absent() || setting.is(safe)})
	}
}

// checklist states nothing about a list with an invalid entry, which may be the very one that seems missing.
func (r reader) checklist(name fact.ListName, list field, full words) {
	if !list.flawed() {
		r.Add(&fact.Checklist{Origin: list.fixedBy(full), Name: name, Items: append([]string{}, list.texts()...)})
	}
}

// inventory returns the entries of a list that allows anything when it is absent.
func (r reader) inventory(name fact.Inventory, list field) []field {
	if list.absent() {
		fix := list.placed(remedy.ListWhatIsAllowed, remedy.ListWhatIsAllowedUnder, list.setting(words{}))
		r.Add(&fact.Unbounded{Origin: list.origin().WithFix(fix), Inventory: name})
	}
	return list.items()
}
