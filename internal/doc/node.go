// Package doc reads JSON, JSONC, YAML and TOML into one tree in which every
// value knows its position. Every method is safe on a nil node, which stands
// for an absent value, so lookups chain without checks.
package doc

import (
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// Kind is the type of a value.
type Kind string

// The kinds, named as messages name them.
const (
	Null   Kind = "null"
	Bool   Kind = "boolean"
	Number Kind = "number"
	String Kind = "string"
	List   Kind = "list"
	Map    Kind = "mapping"
)

// Node is a value. YAML aliases and merge keys are already expanded.
type Node struct {
	Kind Kind
	// At is the value.
	At fact.Position
	// Key and KeyAt are set on the members of a mapping. KeyAt takes in a value that ends on its line.
	Key   string
	KeyAt fact.Position
	// Value is a scalar's decoded text.
	Value string
	// Tag is a YAML tag of the file's own, such as "!reset".
	Tag string
	// Children are a list's items or a mapping's members, in the order written.
	Children []*Node
	// Via is a second place that explains a generated node, such as the template that copied it from a chart's values.
	Via *fact.Related
}

// Is reports whether the node is present and of a kind.
func (n *Node) Is(kind Kind) bool { return n != nil && n.Kind == kind }

// Present reports whether the node exists and is not null.
func (n *Node) Present() bool { return n != nil && n.Kind != Null }

// Get follows keys through nested mappings.
func (n *Node) Get(keys ...string) *Node {
	for _, key := range keys {
		n = n.member(key)
	}
	return n
}

func (n *Node) member(key string) *Node {
	for _, member := range n.Members() {
		if member.Key == key {
			return member
		}
	}
	return nil
}

// Nearest follows keys as far as they exist. An absence is reported there.
func (n *Node) Nearest(keys ...string) *Node {
	for _, key := range keys {
		next := n.member(key)
		if next == nil {
			break
		}
		n = next
	}
	return n
}

// Members returns the entries of a mapping.
func (n *Node) Members() []*Node {
	if !n.Is(Map) {
		return nil
	}
	return n.Children
}

// Items returns the entries of a list.
func (n *Node) Items() []*Node {
	if !n.Is(List) {
		return nil
	}
	return n.Children
}

// OneOrMany returns a list's items, or the node itself, for keys that take either.
func (n *Node) OneOrMany() []*Node {
	if n.Present() && n.Kind != List {
		return []*Node{n}
	}
	return n.Items()
}

// Text returns a scalar's text, and "" for anything else.
func (n *Node) Text() string {
	if !n.Present() {
		return ""
	}
	return n.Value
}

// Texts returns the text of a scalar or of each item of a list.
func (n *Node) Texts() []string {
	var texts []string
	for _, item := range n.OneOrMany() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Bool reads true or false, quoted or not and in any case, and YAML 1.1's
// yes, no, on and off. A format that is stricter checks Is(Bool) first.
func (n *Node) Bool() (value, ok bool) {
	switch strings.ToLower(n.Text()) {
	case "true", "yes", "on":
		return true, true
	case "false", "no", "off":
		return false, true
	}
	return false, false
}

// True reports whether the node reads as true.
func (n *Node) True() bool {
	value, _ := n.Bool()
	return value
}

// False reports whether the node is present and reads as false.
func (n *Node) False() bool {
	value, ok := n.Bool()
	return ok && !value
}

// Int reads a decimal whole number, quoted or not.
func (n *Node) Int() (int64, bool) {
	number, err := strconv.ParseInt(strings.ReplaceAll(n.Text(), "_", ""), 10, 64)
	return number, err == nil
}

// Position is where a finding about the node belongs: its key if it has one, else the value.
func (n *Node) Position() fact.Position {
	switch {
	case n == nil:
		return fact.Position{}
	case n.KeyAt.Line > 0:
		return n.KeyAt
	}
	return n.At
}

// Origin is the origin of a fact that the node states.
func (n *Node) Origin() fact.Origin {
	origin := fact.StatedAt(n.Position())
	if n != nil && n.Via != nil {
		origin.Via = []fact.Related{*n.Via}
	}
	return origin
}

// OriginOf is the origin of the value under keys: stated if it is there, else
// defaulted on the nearest enclosing key.
func (n *Node) OriginOf(keys ...string) fact.Origin {
	if found := n.Get(keys...); found.Present() {
		return found.Origin()
	}
	return fact.DefaultedAt(n.Nearest(keys...).Position())
}

// Walk visits the node and everything below it, parents first.
func (n *Node) Walk(visit func(*Node)) {
	if n == nil {
		return
	}
	visit(n)
	for _, child := range n.Children {
		child.Walk(visit)
	}
}
