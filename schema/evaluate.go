package schema

import (
	"cmp"
	"fmt"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"
	"cuelang.org/go/cue/cuecontext"
	"cuelang.org/go/cue/errors"
	"cuelang.org/go/cue/parser"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// answer runs in the child. The file is built alone and never through CUE's
// loader, so it can import the standard library and nothing else.
func answer(asked request) Outcome {
	whole := fact.Position{Path: asked.Path}
	file, err := parser.ParseFile(asked.Path, asked.Text)
	if err != nil {
		first := errors.Errors(err)[0]
		format, args := first.Msg()
		return failed(fact.Unreadable, cmp.Or(positionOf(first), whole), fmt.Sprintf("It is not valid CUE: %s.", fmt.Sprintf(format, args...)))
	}
	if at, reaches := reachesOut(file); reaches {
		return failed(fact.InvalidPolicy, at, "CUE is evaluated one file at a time, and may neither embed files nor import anything but the standard library.")
	}
	value := cuecontext.New().BuildFile(file)
	switch {
	case asked.Task == asConstraints:
		return constrain(file, value, asked.Document)
	case asked.Task == asRules && asked.Document == nil:
		return readRules(file, value)
	case asked.Task == asRules:
		return holdToRules(value, asked.Document)
	}
	reader := valueReader{}
	root := reader.node(value, whole, nil)
	if reader.exceeded() {
		return tooMuchData(whole)
	}
	return Outcome{Root: root, Violations: reader.violations}
}

func tooMuchData(whole fact.Position) Outcome {
	return failed(fact.TooLarge, whole, "It was not read: it evaluates to more data than a configuration file may hold.")
}

// reachesOut finds an attribute that embeds files, or the import of a module.
func reachesOut(file *ast.File) (fact.Position, bool) {
	for _, declaration := range file.Decls {
		if attribute, ok := declaration.(*ast.Attribute); ok && strings.HasPrefix(attribute.Text, "@extern") {
			return place(attribute.Pos()), true
		}
	}
	for spec := range file.ImportSpecs() {
		if first, _, _ := strings.Cut(spec.Path.Value, "/"); strings.Contains(first, ".") {
			return place(spec.Pos()), true
		}
	}
	return fact.Position{}, false
}

// maxEvaluated is the most text that a file may evaluate to.
const maxEvaluated = 8 << 20

// A valueReader turns evaluated CUE into a document. A value that is in
// conflict or undecided is reported and marked Invalid, and the rest is kept.
type valueReader struct {
	violations []Violation
	size       int
	// instead, if set, gives the text that stands for a value which is no data.
	instead func(cue.Value, route) (string, bool)
}

func (r *valueReader) exceeded() bool { return r.size > maxEvaluated }

func (r *valueReader) node(value cue.Value, enclosing fact.Position, at route) *doc.Node {
	node := &doc.Node{Kind: Invalid, At: statedAt(value, enclosing)}
	if r.size++; len(at) > doc.MaxDepth {
		r.size += maxEvaluated
	}
	if r.exceeded() {
		return node
	}
	if r.instead != nil {
		if text, isText := r.instead(value, at); isText {
			node.Kind, node.Value = doc.String, text
			return node
		}
	}
	value, _ = value.Default()
	before := len(r.violations)
	r.fill(node, value, at)
	if len(r.violations) == before && (node.Kind == Invalid || value.Err() != nil) {
		node.Kind, node.Children = Invalid, nil
		for _, err := range firstOfEachPath(value.Validate(cue.Concrete(true))) {
			r.violations = append(r.violations, evaluationError(err, node.At))
		}
	}
	return node
}

func (r *valueReader) fill(node *doc.Node, value cue.Value, at route) {
	switch value.Kind() {
	case cue.NullKind:
		node.Kind = doc.Null
	case cue.BoolKind:
		node.Kind, node.Value = doc.Bool, fmt.Sprint(value)
	case cue.IntKind, cue.FloatKind:
		node.Kind, node.Value = doc.Number, fmt.Sprint(value)
	case cue.StringKind, cue.BytesKind:
		text, _ := value.Bytes() // the kind is known
		node.Kind, node.Value = doc.String, string(text)
	default:
		if items, err := value.List(); err == nil {
			for node.Kind = doc.List; items.Next(); {
				node.Children = append(node.Children, r.node(items.Value(), node.At, at.item(len(node.Children))))
			}
		} else if fields, err := value.Fields(); err == nil {
			for node.Kind = doc.Map; fields.Next(); {
				// A list with a broken item offers its indexes as fields.
				if !fields.Selector().IsString() {
					node.Kind, node.Children = doc.List, append(node.Children, r.node(fields.Value(), node.At, at.item(len(node.Children))))
					continue
				}
				key := fields.Selector().Unquoted()
				member := r.node(fields.Value(), node.At, at.field(key))
				member.Key, member.KeyAt = key, member.At
				node.Children = append(node.Children, member)
			}
		}
	}
	r.size += len(node.Value)
}

// statedAt is where a value is written out, rather than where a definition declares it.
func statedAt(value cue.Value, enclosing fact.Position) fact.Position {
	if pos := value.Pos(); pos.Filename() == enclosing.Path && pos.Line() > 0 {
		return place(pos)
	}
	return enclosing
}

// firstOfEachPath folds the errors of a failed disjunction into one.
func firstOfEachPath(err error) []errors.Error {
	var firsts []errors.Error
	seen := map[string]bool{}
	for _, each := range errors.Errors(err) {
		key := strings.Join(each.Path(), ".")
		if !seen[key] {
			seen[key] = true
			firsts = append(firsts, each)
		}
	}
	return firsts
}

// evaluationWords turn CUE's errors into plain words, by a phrase of their format.
var evaluationWords = []struct{ phrase, words string }{
	{"conflicting values", "is given values that conflict"},
	{"incompatible list lengths", "is given lists of different lengths"},
	{"disjunction", "matches none of its alternatives"},
	{"invalid value", "has a value that the file's own constraints refuse"},
	{"incomplete", "has no definite value"},
	{"non-concrete", "depends on something that has no definite value"},
	{"required", "is required and not given"},
	{"not allowed", "is not a field of its definition"},
	{"cycle", "depends on itself"},
	{"undefined field", "refers to a field that does not exist"},
	{"imported and not used", "imports a package that it does not use"},
	{"package", "imports a package that the standard library lacks"},
}

func evaluationError(err errors.Error, fallback fact.Position) Violation {
	violation := Violation{At: cmp.Or(positionOf(err), fallback), Reason: ownWords(err)}
	if violation.Reason != "" {
		return violation
	}
	words := "cannot be evaluated"
	format, args := err.Msg()
	for _, known := range evaluationWords {
		if strings.Contains(format, known.phrase) {
			words = known.words
			break
		}
	}
	if strings.HasPrefix(format, "reference") && len(args) > 0 {
		words = fmt.Sprintf("refers to %s, which this file does not define", quote(fmt.Sprint(args[0])))
	}
	violation.Reason = route(err.Path()).title() + " " + words + "."
	return violation
}
