package agentconfig

import (
	"maps"
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
)

// A Shape is the type that a strict reader demands of a value.
type Shape string

// The shapes, named as messages name them.
const (
	Boolean  Shape = "`true` or `false` without quotes"
	Number   Shape = "a number"
	String   Shape = "a string"
	List     Shape = "a list"
	Strings  Shape = "a list of strings"
	Mapping  Shape = "a mapping"
	Mappings Shape = "a list of mappings"
)

var shapeKinds = map[Shape]struct{ outer, items doc.Kind }{
	Boolean: {outer: doc.Bool}, Number: {outer: doc.Number}, String: {outer: doc.String}, List: {outer: doc.List},
	Mapping: {outer: doc.Map}, Strings: {doc.List, doc.String}, Mappings: {doc.List, doc.Map},
}

// Shapes lists the keys of each shape, between spaces.
type Shapes map[Shape]string

// A Mismatch is a value, or an item of one, that has the wrong type.
type Mismatch struct {
	Key   Key
	Want  Shape
	Found *doc.Node
}

// Check returns the first mismatch under each key.
func (s Shapes) Check(root *doc.Node) []Mismatch {
	var mismatches []Mismatch
	for _, shape := range slices.Sorted(maps.Keys(s)) {
		for _, key := range Keys(s[shape]) {
			if found := shape.Misfit(root.Get(key.Levels()...)); found != nil {
				mismatches = append(mismatches, Mismatch{Key: key, Want: shape, Found: found})
			}
		}
	}
	return mismatches
}

// Misfit returns the value or item that does not have the shape, or nil.
func (s Shape) Misfit(value *doc.Node) *doc.Node {
	kinds := shapeKinds[s]
	if value.Present() && value.Kind != kinds.outer {
		return value
	}
	for _, item := range value.Items() {
		if kinds.items != "" && item.Kind != kinds.items {
			return item
		}
	}
	return nil
}

// Problem reports the mismatch. The reason says what its program does about it.
func (m Mismatch) Problem(reason fact.Remark) *fact.Problem {
	return &fact.Problem{
		Origin: m.Found.Origin().WithFix(remedy.ChangeType.With(string(m.Key), string(m.Want))), Kind: fact.Rejected,
		Reason: reason.With(string(m.Key), string(m.Want), string(m.Found.Kind)),
	}
}
