package workflow

import (
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/distinct"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A value is a scalar of a workflow, with the inputs and variables that it names filled in.
type value struct {
	// node is where the text is written, which is in the caller for an input that is only passed on.
	node *doc.Node
	// text spells what is only known at run time as "${NAME}", so that a shell takes it for a variable.
	text    string
	unknown bool
	// references are the run-time values that it is made from: "secrets.api_key".
	references []string
}

func (v value) origin() fact.Origin { return v.node.Origin() }
func (v value) isSet() bool         { return strings.TrimSpace(v.text) != "" }
func (v value) isTrue() bool        { return strings.EqualFold(strings.TrimSpace(v.text), "true") }

func (v value) refersTo(matches func(string) bool) bool {
	return slices.ContainsFunc(v.references, matches)
}

// entries splits a list that is written with commas or on several lines.
func (v value) entries() []string {
	return strings.FieldsFunc(v.text, func(r rune) bool { return r == ',' || r == '\n' || r == ' ' })
}

// A scope holds the values that expressions can name, by lower-case reference: "inputs.prompt", "env.model".
type scope map[string]value

// widen returns a scope that also holds a mapping's members, as another scope resolves them.
func (r *repository) widen(s scope, context string, mapping *doc.Node, resolver scope) scope {
	if len(mapping.Members()) == 0 {
		return s
	}
	wider := scope{}
	maps.Copy(wider, s)
	for _, member := range mapping.Members() {
		wider[context+"."+strings.ToLower(member.Key)] = r.resolve(member, resolver)
	}
	return wider
}

func (r *repository) resolve(node *doc.Node, in scope) value {
	resolved := value{node: node}
	var text strings.Builder
	for rest := node.Text(); rest != ""; {
		before, inside, after, found := cutExpression(rest)
		text.WriteString(before)
		if !found {
			break
		}
		part := r.lookUp(parseExpression(inside), in)
		// Inputs that repeat one another grow exponentially.
		if !r.mayFinish(1 + len(part.text)/8 + referenceWork(part.references)) {
			return value{node: node, text: placeholder(""), unknown: true}
		}
		if part.node != nil && text.Len() == 0 && strings.TrimSpace(after) == "" {
			return part
		}
		text.WriteString(part.text)
		resolved.unknown = resolved.unknown || part.unknown
		resolved.references, rest = append(resolved.references, part.references...), after
	}
	resolved.text, resolved.references = text.String(), distinct.Of(resolved.references)
	return resolved
}

// cutExpression finds the first "${{ }}". Braces inside its strings do not end it.
func cutExpression(text string) (before, inside, after string, found bool) {
	before, rest, _ := strings.Cut(text, "${{")
	quoted := false
	for i := range len(rest) {
		if quoted = quoted != (rest[i] == '\''); !quoted && strings.HasPrefix(rest[i:], "}}") {
			return before, rest[:i], rest[i+len("}}"):], true
		}
	}
	return text, "", "", false
}

func (r *repository) lookUp(e *expression, in scope) value {
	if e.kind == stringLiteral {
		return value{text: e.text}
	}
	if named, defined := in[e.text]; defined && e.kind == reference {
		return named
	}
	if e.kind == operation && e.text == "||" {
		// The usual way to give an input a fallback.
		if first := r.lookUp(e.operands[0], in); !first.unknown && first.isSet() {
			return first
		} else if !first.unknown {
			return r.lookUp(e.operands[1], in)
		}
	}
	computed := value{unknown: true, text: placeholder("")}
	for _, name := range e.references() {
		sources := []string{name}
		if named, defined := in[name]; defined {
			sources = named.references
		}
		if !r.mayFinish(len(sources)) {
			break
		}
		computed.references = append(computed.references, sources...)
	}
	if len(computed.references) > 0 {
		computed.text = placeholder(computed.references[0])
	}
	return computed
}

// placeholder is the variable that stands for a reference. The runner has some
// under the same name: `github.workspace` is GITHUB_WORKSPACE.
func placeholder(reference string) string {
	name := strings.Map(func(r rune) rune {
		if 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, strings.ToUpper(strings.TrimPrefix(reference, "secrets.")))
	if name == "" || name[0] <= '9' {
		name = "EXPRESSION"
	}
	return "${" + name + "}"
}

// condition parses an `if:`, whose braces are optional. Text around them, even the last newline of a block, makes a string, which is always true.
func condition(node *doc.Node) *expression {
	text := node.Text()
	if !strings.Contains(text, "${{") {
		return parseExpression(text)
	}
	if before, inside, after, _ := cutExpression(text); before+after == "" {
		return parseExpression(inside)
	}
	return &expression{}
}
