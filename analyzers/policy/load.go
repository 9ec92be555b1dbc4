package policy

import (
	"path"
	"strconv"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/schema"
)

// place identifies a policy.
type place struct{ dir, name string }

// A loader gathers documents into policies.
type loader struct {
	ctx       *analyzers.Context
	evaluator *schema.Evaluator
	syntaxes  map[string]doc.Syntax
	byPlace   map[place]*policy
	policies  []*policy
}

func (l *loader) load(file *analyzers.File, parsed *doc.Document) {
	if isOtherFile(file) {
		return
	}
	l.syntaxes[file.Path] = syntaxOf(file)
	roots, defects, ok := l.read(file, parsed)
	if !ok {
		return
	}
	l.shortenLists(roots)
	if len(roots) == 0 {
		defects = append(defects, invalid(file.Whole(), flaw.EmptyPolicy, remedy.StartPolicyAnew))
	}
	for _, root := range roots {
		if owner := l.add(file, root); owner != nil && len(defects) > 0 {
			owner.incomplete = true
		}
	}
	for _, defect := range defects {
		l.ctx.Report(defect)
	}
}

// read returns a file's documents, with the defects that leave the rest of them readable.
func (l *loader) read(file *analyzers.File, document *doc.Document) (roots []*doc.Node, defects []*fact.Problem, ok bool) {
	syntax := l.syntaxes[file.Path]
	if syntax == cueSyntax {
		outcome := l.evaluator.Evaluate(file.Source)
		if outcome.Failure != nil {
			l.ctx.Report(problemOf(outcome.Failure.Kind, outcome.Failure.Violation))
			return nil, nil, false
		}
		if !outcome.Root.Is(doc.Map) || len(outcome.Root.Children) > 0 {
			roots = []*doc.Node{outcome.Root}
		}
		for _, violation := range outcome.Violations {
			defects = append(defects, problemOf(fact.InvalidPolicy, violation))
		}
		return roots, defects, true
	}
	if document == nil {
		l.ctx.Parse(file, syntax)
		return nil, nil, false
	}
	for _, duplicate := range document.Duplicates {
		defects = append(defects, invalid(duplicate.Kept.Position(), flaw.DuplicatePolicyKey.With(duplicate.Kept.Key), remedy.MergeEntries))
	}
	return document.Roots, defects, true
}

// shortenLists spares validating entries that would not be judged.
func (l *loader) shortenLists(roots []*doc.Node) {
	for _, root := range roots {
		root.Walk(func(node *doc.Node) {
			if items := node.Items(); len(items) > analyzers.MaxFacts {
				node.Children = items[:analyzers.MaxFacts]
				reason := flaw.PolicyListTooLong.With(strconv.Itoa(analyzers.MaxFacts))
				l.ctx.Report(&fact.Problem{Origin: fact.StatedAt(items[analyzers.MaxFacts].At), Kind: fact.TooLarge, Reason: reason})
			}
		})
	}
}

// add returns the policy that a document belongs to, or nil if it is none.
func (l *loader) add(file *analyzers.File, root *doc.Node) *policy {
	switch {
	case root.Is(schema.Invalid), file.Supply == "" && isOtherDocument(root):
		return nil
	case !root.Is(doc.Map):
		l.ctx.Report(invalid(root.Position(), flaw.PolicyNotMapping.With(string(root.Kind)), nil))
		return nil
	case file.Sniffed && root.Get(versionKey) == nil:
		l.ctx.Report(invalid(root.Position(), flaw.ForeignPolicyDocument, remedy.AddPolicyHeader))
		return nil
	}
	at := place{dir: path.Dir(file.Path), name: root.Get("name").Text()}
	owner := l.byPlace[at]
	if owner == nil || at.name == "" {
		owner = &policy{name: at.name, file: file}
		l.byPlace[at] = owner
		l.policies = append(l.policies, owner)
	}
	owner.parts = append(owner.parts, root)
	// A baseline binds more than a --policy does, so it wins where a policy is named as both.
	if file.Supply != "" && owner.binding != fact.FromWithin {
		owner.binding = bindings[file.Supply]
	}
	return owner
}

var bindings = map[analyzers.Supply]fact.Binding{
	analyzers.SuppliedPolicy: fact.FromPolicy,
	analyzers.SuppliedWithin: fact.FromWithin,
}
