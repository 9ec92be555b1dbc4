package schema

import (
	"encoding/binary"
	"slices"
	"strings"

	"cuelang.org/go/cue"
	"cuelang.org/go/cue/ast"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// A memo answers "is this document valid?" several times faster than one
// unification does, by asking CUE about each distinct scalar only once. It
// takes a mapping or list apart only where the schema's own syntax shows that
// the parts are independent, and leaves everything else to CUE whole.
// Without it the benchmark of 5,000 policies takes more than twice as long.
type memo struct {
	value    cue.Value
	verdicts map[string]bool
	// parts holds the memo of each field by name, and that of a list's items under "".
	parts map[string]*memo

	// divisible is the kind that may be taken apart, if any.
	divisible doc.Kind
	required  []string
	// joint names the fields that a rule across fields mentions.
	joint []string
	// minItems is how many items a list must have.
	minItems int
}

// maxRemembered bounds the verdicts kept for one place in a schema.
const maxRemembered = 1024

func newMemo(value cue.Value) *memo {
	m := &memo{value: value, verdicts: map[string]bool{}, parts: map[string]*memo{}}
	declared := cue.Dereference(value)
	if op, _ := declared.Expr(); op != cue.NoOp {
		return m
	}
	syntax := declared.Source()
	if field, ok := syntax.(*ast.Field); ok {
		syntax = field.Value
	}
	switch literal := syntax.(type) {
	case *ast.StructLit:
		m.studyStruct(literal)
	case *ast.ListLit:
		m.studyList(literal)
	}
	return m
}

func (m *memo) studyStruct(literal *ast.StructLit) {
	for _, declaration := range literal.Elts {
		switch declared := declaration.(type) {
		case *ast.Field:
			if refersToField(declared.Value) {
				return
			}
		case *ast.Comprehension:
			m.joint = append(m.joint, identifiers(declared)...)
		default:
			return
		}
	}
	m.divisible = doc.Map
	_, m.required = fieldsOf(m.value)
}

// studyList takes [...T] and [T, ...T], where T is one name in both places.
func (m *memo) studyList(literal *ast.ListLit) {
	if len(literal.Elts) == 0 || refersToField(literal) {
		return
	}
	leading := literal.Elts[:len(literal.Elts)-1]
	rest, isOpen := literal.Elts[len(leading)].(*ast.Ellipsis)
	differs := func(item ast.Expr) bool {
		first, isName := item.(*ast.Ident)
		other, isOtherName := rest.Type.(*ast.Ident)
		return !isName || !isOtherName || first.Name != other.Name
	}
	if isOpen && !slices.ContainsFunc(leading, differs) {
		m.divisible, m.minItems = doc.List, len(leading)
	}
}

func identifiers(syntax ast.Node) []string {
	var names []string
	ast.Walk(syntax, nil, func(node ast.Node) {
		if identifier, ok := node.(*ast.Ident); ok {
			names = append(names, identifier.Name)
		}
	})
	return names
}

// refersToField reports whether an expression depends on a value of the document rather than on definitions alone.
func refersToField(syntax ast.Node) bool {
	refers := false
	ast.Walk(syntax, nil, func(node ast.Node) {
		identifier, ok := node.(*ast.Ident)
		refers = refers || ok && identifier.Scope != nil && !strings.HasPrefix(identifier.Name, "#")
	})
	return refers
}

func (m *memo) fits(node *doc.Node) bool {
	switch {
	case node.Kind == Invalid:
		return false
	case !node.Is(doc.Map) && !node.Is(doc.List):
		return m.ask(node)
	case node.Kind != m.divisible:
		return fits(m.value, node)
	case len(node.Children) < m.minItems || slices.ContainsFunc(m.required, func(name string) bool { return node.Get(name) == nil }):
		return false
	}
	for _, child := range node.Children {
		if part := m.part(child.Key); part == nil || !part.fits(child) {
			return false
		}
	}
	if len(m.joint) == 0 {
		return true
	}
	joint := slices.DeleteFunc(slices.Clone(node.Children), func(member *doc.Node) bool {
		return !slices.Contains(m.joint, member.Key) && !slices.Contains(m.required, member.Key)
	})
	return m.ask(&doc.Node{Kind: doc.Map, Children: joint})
}

// ask puts a small value to CUE, unless it has been put before.
func (m *memo) ask(node *doc.Node) bool {
	key := appendKey(make([]byte, 0, 256), node)
	verdict, known := m.verdicts[string(key)]
	if !known {
		if verdict = fits(m.value, node); len(m.verdicts) < maxRemembered {
			m.verdicts[string(key)] = verdict
		}
	}
	return verdict
}

// appendKey spells a node so that no two differ without their keys differing.
func appendKey(key []byte, node *doc.Node) []byte {
	for _, text := range [...]string{string(node.Kind), node.Key, node.Value} {
		key = append(binary.AppendUvarint(key, uint64(len(text))), text...)
	}
	key = binary.AppendUvarint(key, uint64(len(node.Children)))
	for _, child := range node.Children {
		key = appendKey(key, child)
	}
	return key
}

// below returns the memo of a place in a document, or nil if something around that is not taken apart.
func (m *memo) below(at route) *memo {
	for _, step := range at {
		switch {
		case m == nil || m.divisible == "":
			return nil
		case m.divisible == doc.List:
			m = m.part("")
		default:
			m = m.part(step)
		}
	}
	return m
}

// part returns nil for a field that the schema does not allow.
func (m *memo) part(key string) *memo {
	if m.parts[key] == nil {
		value := m.value.LookupPath(cue.MakePath(cue.AnyIndex))
		if m.divisible == doc.Map {
			value = fieldOf(m.value, key)
		}
		if !value.Exists() {
			return nil
		}
		m.parts[key] = newMemo(value)
	}
	return m.parts[key]
}
