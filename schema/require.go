package schema

import (
	"fmt"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/format"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A member of a described policy that has no value is Invalid, with one of these as its Tag.
// One that the guest's format cannot express is left out.
const (
	TagUnresolved = "unresolved" // it fails whatever is asked of it
	TagAbsent     = "absent"     // it fails unless the field is optional
	TagMoot       = "moot"       // it fails only if the field is required
)

// A Breach is a value that fails an own rule.
type Breach struct {
	Rule string
	// At is the position of the node at fault, or of the nearest one around it.
	At fact.Position
	// Missing is the whole name of a field that is asked for and has no node.
	Missing string
	// Unverified marks a missing field that fails nothing, since the format cannot express it.
	Unverified bool
	// Words are those that the author gave to error().
	Words string
}

// readRules returns the rules of a file as a document, in which each `require` is its text.
func readRules(file *ast.File, value cue.Value) Outcome {
	whole := fact.Position{Path: file.Filename}
	reader := valueReader{}
	for _, err := range firstOfEachPath(value.Validate()) {
		reader.violations = append(reader.violations, evaluationError(err, whole))
	}
	if reader.violations = append(reader.violations, vet(file)...); len(reader.violations) > 0 {
		return Outcome{Violations: reader.violations}
	}
	reader.instead = func(value cue.Value, at route) (string, bool) {
		if len(at) != 3 || has.Field("severity message fix why", at[2]) {
			return "", false
		}
		syntax := value.Syntax(cue.Optional(true))
		if body, isStruct := syntax.(*ast.StructLit); isStruct && len(body.Elts) > 0 {
			syntax = &ast.File{Decls: body.Elts}
		}
		text, _ := format.Node(syntax, format.Simplify(), format.UseSpaces(2), format.TabIndent(false))
		return strings.TrimSpace(string(text)), true
	}
	root := &doc.Node{Kind: doc.Map, At: whole}
	if rules := value.LookupPath(cue.ParsePath("rules")); rules.Exists() {
		root.Children = []*doc.Node{reader.node(rules, whole, route{"rules"})}
		root.Children[0].Key = "rules"
	}
	if reader.exceeded() {
		return tooMuchData(whole)
	}
	return Outcome{Root: root, Violations: reader.violations}
}

// holdToRules holds a described policy to each rule of a file that readRules has passed.
func holdToRules(value cue.Value, policy *doc.Node) (outcome Outcome) {
	rules, err := value.LookupPath(cue.ParsePath("rules")).Fields()
	for err == nil && rules.Next() {
		want := rules.Value().LookupPath(cue.ParsePath("require"))
		var found []Breach
		settled := setAsideFaults(want, respelt(want, policy), nil, false, func(fault culprit) { found = append(found, fault.breaches()...) })
		for _, breach := range append(found, unmet(unify(want, settled), settled, nil)...) {
			breach.Rule = rules.Selector().Unquoted()
			outcome.Breaches = append(outcome.Breaches, breach)
		}
	}
	return outcome
}

// respelt names the user as a rule does, since `non-root` takes in every other and a uid is also text.
func respelt(want cue.Value, policy *doc.Node) *doc.Node {
	policy = clone(policy)
	want = want.LookupPath(cue.MakePath(cue.Str("sandbox").Optional(), cue.Str("user").Optional()))
	switch user := policy.Get("sandbox", "user"); {
	case user == nil || user.Is(Invalid) || user.Value == "root" || !want.Exists() || fits(want, user):
	case slices.Contains(fixedWords(want), fact.NonRoot):
		user.Kind, user.Value = doc.String, fact.NonRoot
	case want.IncompleteKind()&cue.IntKind == 0:
		user.Kind = doc.String
	}
	return policy
}

// breaches blames the entries of a list that would fail it by themselves, and otherwise the value.
func (c culprit) breaches() (found []Breach) {
	holding := func(entries ...*doc.Node) bool {
		return unify(c.want, &doc.Node{Kind: doc.List, Children: entries}).Validate() == nil
	}
	if c.node.Is(doc.List) && c.want.Exists() && holding() {
		for _, entry := range c.node.Children {
			if !holding(entry) {
				found = append(found, Breach{At: entry.At, Words: ownWords(c.err)})
			}
		}
	}
	if found == nil {
		found = []Breach{{At: c.node.At, Words: ownWords(c.err)}}
	}
	return found
}

// unmet finds what a rule asks of the fields that have no value, which unification would fill in or leave undecided.
// Of several alternatives it takes the one that fails least.
func unmet(unified cue.Value, node *doc.Node, at route) (fewest []Breach) {
	for i, option := range alternatives(unified.Eval()) {
		var found []Breach
		for i, item := range valid(node.Items()) {
			if item.Is(doc.Map) {
				found = append(found, unmet(itemOf(option, i), item, at)...)
			}
		}
		fields, err := option.Fields(cue.Optional(true))
		for err == nil && !node.Is(doc.List) && fields.Next() {
			found = append(found, unmetField(fields.Value(), fields.Selector(), node, at)...)
		}
		if i == 0 || failing(found) < failing(fewest) {
			fewest = found
		}
	}
	return fewest
}

func unmetField(value cue.Value, selector cue.Selector, parent *doc.Node, at route) []Breach {
	at = at.field(selector.Unquoted())
	node := parent.Get(selector.Unquoted())
	if node == nil {
		node = &doc.Node{Kind: Invalid, At: parent.At, Tag: parent.Tag}
	} else if node.Is(Invalid) && node.Tag == "" {
		return nil // it was set aside as a fault
	}
	presence := selector.ConstraintType()
	breach := Breach{At: node.At}
	if node.Key == "" {
		breach.Missing = at.String()
	}
	switch {
	case node.Is(doc.Map), node.Is(doc.List):
		return unmet(value, node, at)
	case !node.Is(Invalid), presence == cue.OptionalConstraint && node.Tag != TagUnresolved:
		return nil
	case value.IncompleteKind() == cue.StructKind:
		return unmet(value, node, at)
	case presence == cue.RequiredConstraint, node.Tag == TagUnresolved, node.Tag == TagAbsent:
	case node.Tag == TagMoot:
		return nil
	default:
		breach.Unverified = true
	}
	return []Breach{breach}
}

func failing(breaches []Breach) int {
	return len(slices.DeleteFunc(slices.Clone(breaches), func(breach Breach) bool { return breach.Unverified }))
}

// ReadRules returns a file of own rules as a document of the schema "rules". The error names every mistake, on one line.
func (e *Evaluator) ReadRules(source *doc.Source) (*doc.Node, error) {
	outcome := e.run(request{Path: source.Path, Text: source.Text, Task: asRules})
	if outcome.Failure != nil {
		outcome.Violations = []Violation{outcome.Failure.Violation}
	}
	if len(outcome.Violations) == 0 {
		outcome.Root, outcome.Violations = Root("rules").Validate(outcome.Root)
	}
	if len(outcome.Violations) == 0 && len(outcome.Root.Get("rules").Members()) == 0 {
		return nil, fmt.Errorf("%s: it holds no rule", source.Path)
	}
	return outcome.Root, mistakesIn(outcome.Violations)
}

// HoldToRules returns the ways in which a described policy fails the rules of a file that ReadRules has passed.
func (e *Evaluator) HoldToRules(source *doc.Source, policy *doc.Node) Outcome {
	return e.run(request{Path: source.Path, Text: source.Text, Task: asRules, Document: policy})
}
