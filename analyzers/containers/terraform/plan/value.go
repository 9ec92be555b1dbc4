// Package plan works out what a Terraform or OpenTofu module declares, with no
// provider and no state. HashiCorp's library parses it. The evaluation is done here, since
// the library's own has no bound on its work, and forgets both where a value
// was written and the known parts of a text.
package plan

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// certainty says how far a value can be relied on. That of a collection is about which members it has.
type certainty int

const (
	known   certainty = iota
	likely            // a default that a form offers, or the branch of an open condition that adds something
	unknown           // a text, with each unknown part spelt "${name}"
	failed            // an error, which try() passes over
)

// A Value is what an expression comes to. Every method is safe on nil, which stands for an absent one.
type Value struct {
	Kind doc.Kind
	// At is where the value was written, and KeyAt the argument or block that takes it.
	At, KeyAt fact.Position
	Key       string
	Children  []*Value
	// IsBlock marks a nested block, and the list of those of one type.
	IsBlock bool
	// Pieces make up a scalar's text.
	Pieces []Piece
	// Refs are the resources that went into it.
	Refs []*Resource

	text      string
	certainty certainty
	isSet     bool
	// size bounds the work of going through it, however much of it is shared.
	size int
	// decoded is what an encoding function was given.
	decoded *Value
	// member looks up the attributes of a resource or a module, which are worked out only when asked for.
	member func(name string) *Value
}

// A Piece is a stretch of text that comes from one place.
type Piece struct {
	Text string
	At   fact.Position
	// Outer names the input or attribute that an unknown piece stands for, and Sensitive says that it is declared a secret.
	Outer     string
	Sensitive bool
}

const (
	bytesPerStep = 16
	valueSteps   = 4
)

func scalar(kind doc.Kind, text string, at fact.Position) *Value {
	return &Value{Kind: kind, At: at, text: text, Pieces: []Piece{{Text: text, At: at}}, size: valueSteps + len(text)/bytesPerStep}
}

// Implied returns a text that a provider takes where none is written.
func Implied(text string, at fact.Position) *Value { return scalar(doc.String, text, at) }

// Lines returns a list of texts as one, or nil.
func Lines(list *Value) *Value {
	var parts []*Value
	for _, item := range list.Items() {
		parts = append(parts, item, scalar(doc.String, "\n", item.At))
	}
	if parts == nil {
		return nil
	}
	return concatenated(list.At, parts)
}

func null(at fact.Position) *Value { return &Value{Kind: doc.Null, At: at, size: valueSteps} }

func boolean(value bool, at fact.Position) *Value {
	return scalar(doc.Bool, strconv.FormatBool(value), at)
}

func number(value float64, at fact.Position) *Value {
	return scalar(doc.Number, strconv.FormatFloat(value, 'f', -1, 64), at)
}

// outer is a value that only Terraform will know. Its name is one that a shell and YAML take for a word.
func outer(name string, at fact.Position, from ...*Value) *Value {
	name = strings.Map(func(r rune) rune {
		if 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9' {
			return r
		}
		return '_'
	}, name)
	value := scalar(doc.String, "${"+name+"}", at).from(from...)
	value.certainty, value.Pieces[0].Outer = max(value.certainty, unknown), name
	value.Pieces[0].Sensitive = slices.ContainsFunc(from, func(each *Value) bool { return each.isOuter() && each.Pieces[0].Sensitive })
	return value
}

// derived is an unknown that is named for the first unknown that it comes from.
func derived(fallback string, at fact.Position, from ...*Value) *Value {
	if i := slices.IndexFunc(from, (*Value).isOuter); i >= 0 {
		fallback = from[i].Pieces[0].Outer
	}
	return outer(fallback, at, from...)
}

func failure(name string, at fact.Position) *Value { return outer(name, at).atMost(failed) }

func collection(kind doc.Kind, at fact.Position, children []*Value) *Value {
	value := &Value{Kind: kind, At: at, Children: children, size: valueSteps}
	for _, child := range children {
		value.size += child.size + len(child.Key)/bytesPerStep
		value.refer(child)
	}
	return value
}

// mapping keeps the last member of each key.
func mapping(at fact.Position, members []*Value) *Value {
	var kept []*Value
	slots := map[string]int{}
	for _, member := range members {
		if slot, isRepeated := slots[member.Key]; isRepeated {
			kept[slot] = member
		} else {
			slots[member.Key], kept = len(kept), append(kept, member)
		}
	}
	return collection(doc.Map, at, kept)
}

// concatenated joins the text of values. It is cheap until the text is asked for.
func concatenated(at fact.Position, parts []*Value) *Value {
	value := (&Value{Kind: doc.String, At: at, size: valueSteps}).from(parts...)
	value.certainty = min(value.certainty, unknown)
	for _, part := range parts {
		value.Pieces, value.size = append(value.Pieces, part.Pieces...), value.size+part.size
	}
	return value
}

// from makes a new value as doubtful as those that it comes from.
func (v *Value) from(inputs ...*Value) *Value {
	for _, input := range inputs {
		if input != nil {
			v.certainty = max(v.certainty, input.certainty)
			v.refer(input)
		}
	}
	return v
}

func (v *Value) refer(input *Value) {
	v.size += len(input.Refs)
	if len(input.Refs) == 0 {
		return
	}
	if last := len(v.Refs) - 1; last < 0 || len(input.Refs) > 1 || v.Refs[last] != input.Refs[0] {
		v.Refs = append(v.Refs, input.Refs...)
	}
}

func (v *Value) atMost(sure certainty) *Value {
	copied := *v
	copied.certainty = max(v.certainty, sure)
	return &copied
}

func (v *Value) keyed(key string, at fact.Position) *Value {
	copied := *v
	copied.Key, copied.KeyAt = key, at
	return &copied
}

func (v *Value) isOuter() bool { return v != nil && len(v.Pieces) == 1 && v.Pieces[0].Outer != "" }

// IsUnknown reports whether the value, or a part of its text, is not known.
func (v *Value) IsUnknown() bool { return v != nil && v.certainty >= unknown }

// IsCertain reports whether the value is there and rests on no guess, so that it may count as a protection.
func (v *Value) IsCertain() bool { return v.Present() && v.certainty == known }

// Present reports whether the value exists and is not null.
func (v *Value) Present() bool { return v != nil && v.Kind != doc.Null }

// Text returns a scalar's text, and "" for anything else.
func (v *Value) Text() string {
	if v == nil {
		return ""
	}
	if v.text == "" {
		var text strings.Builder
		for _, piece := range v.Pieces {
			text.WriteString(piece.Text)
		}
		v.text = text.String()
	}
	return v.text
}

// True reports whether the value is true.
func (v *Value) True() bool { return v.Text() == "true" }

// False reports whether the value is there and false.
func (v *Value) False() bool { return v.Text() == "false" }

// Number reads a number, quoted or not.
func (v *Value) Number() (float64, bool) {
	value, err := strconv.ParseFloat(v.Text(), 64)
	return value, err == nil
}

// IsEmpty reports whether the value adds nothing.
func (v *Value) IsEmpty() bool {
	return v == nil || v.member == nil && len(v.Children) == 0 && v.Text() == ""
}

// Get follows keys. It looks into the first of a list of blocks, as the arguments of a single block are meant.
func (v *Value) Get(keys ...string) *Value {
	for _, key := range keys {
		if v != nil && v.Kind == doc.List && len(v.Children) > 0 {
			v = v.Children[0]
		}
		if v == nil {
			break
		}
		i := slices.IndexFunc(v.Children, func(member *Value) bool { return member.Key == key })
		if i < 0 {
			return nil
		}
		v = v.Children[i]
	}
	return v
}

// Items returns the items of a list, or else the value itself, as an unknown list is one unknown item.
func (v *Value) Items() []*Value {
	switch {
	case !v.Present():
		return nil
	case v.Kind == doc.List:
		return v.Children
	}
	return []*Value{v}
}

// Members returns those of a mapping.
func (v *Value) Members() []*Value {
	if v == nil || v.Kind != doc.Map {
		return nil
	}
	return v.Children
}

// Texts returns the text of each item.
func (v *Value) Texts() (texts []string) {
	for _, item := range v.Items() {
		texts = append(texts, item.Text())
	}
	return texts
}

// Decoded returns the text or structure that was encoded to make the value, or else the value.
func (v *Value) Decoded() *Value {
	if v != nil && v.decoded != nil {
		return v.decoded
	}
	return v
}

// Position is where a finding about the value belongs.
func (v *Value) Position() fact.Position {
	switch {
	case v == nil:
		return fact.Position{}
	case v.KeyAt.Line > 0:
		return v.KeyAt
	}
	return v.At
}

// Origin is that of a fact which the value states.
func (v *Value) Origin() fact.Origin { return fact.StatedAt(v.Position()) }

// Names reports whether the value is made from a resource, or spells its name.
func (v *Value) Names(resource *Resource) bool {
	if v == nil {
		return false
	}
	name := resource.Get("name")
	return slices.Contains(v.Refs, resource) || name.IsCertain() && slices.Contains(v.Texts(), name.Text())
}

// Node returns the value as a document.
func (v *Value) Node() *doc.Node {
	if v == nil {
		return nil
	}
	node := &doc.Node{Kind: v.Kind, At: v.At, Key: v.Key, KeyAt: v.KeyAt, Value: v.Text()}
	for _, child := range v.Children {
		node.Children = append(node.Children, child.Node())
	}
	return node
}
