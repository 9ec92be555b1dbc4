package chart

import (
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// WholeNumber is the tag of a number given as with --set, which is an integer where one from a file is a float.
const WholeNumber = "!set"

// Under returns the mapping that holds a value below some keys.
func Under(value *doc.Node, keys ...string) *doc.Node {
	if value == nil {
		return nil
	}
	for _, key := range slices.Backward(keys) {
		member := *value
		member.Key = key
		value = &doc.Node{Kind: doc.Map, At: member.Position(), Children: []*doc.Node{&member}}
	}
	return value
}

// replaced returns a mapping in which a key has another value.
func replaced(mapping *doc.Node, key string, value *doc.Node) *doc.Node {
	return doc.Merged(doc.Merged(mapping, Under(&doc.Node{Kind: doc.Null}, key)), Under(value, key))
}

func lookUp(values *doc.Node, dotted string) *doc.Node {
	return values.Get(strings.Split(strings.TrimSpace(dotted), ".")...)
}

// kindOf reads a scalar as YAML 1.1 does, in which a bare yes or off is a boolean.
func kindOf(node *doc.Node) doc.Kind {
	if _, isBool := node.Bool(); isBool && node.Kind == doc.String && node.At.EndColumn-node.At.Column == len(node.Value) {
		return doc.Bool
	}
	return node.Kind
}

// scalarOf gives a scalar the type that it has in a template.
func scalarOf(node *doc.Node) any {
	switch kindOf(node) {
	case doc.Null:
		return nil
	case doc.Bool:
		return node.True()
	case doc.Number:
		digits := strings.ReplaceAll(node.Value, "_", "")
		if whole, err := strconv.ParseInt(digits, 0, 64); err == nil && node.Tag == WholeNumber {
			return whole
		} else if err == nil {
			return float64(whole)
		}
		if number, err := strconv.ParseFloat(digits, 64); err == nil {
			return number
		}
	default:
	}
	return node.Value
}

// withoutNulls takes away each key that is null, other than within a list. That is how a default is removed.
func withoutNulls(values *doc.Node) *doc.Node {
	if !values.Is(doc.Map) {
		return values
	}
	var members []*doc.Node
	for _, member := range values.Children {
		if member.Present() {
			members = append(members, withoutNulls(member))
		}
	}
	return values.With(members)
}

// dataOf turns a document into what a template reads. With isValues, each mapping and list can be traced back to its node.
func (r *renderer) dataOf(node *doc.Node, isValues bool) (data any) {
	r.spend(nodeSteps)
	switch {
	case node == nil:
		return nil
	case node.Is(doc.Map):
		members := make(map[string]any, len(node.Children))
		for _, member := range node.Children {
			members[member.Key] = r.dataOf(member, isValues)
		}
		data = members
	case node.Is(doc.List):
		items := make([]any, len(node.Children))
		for i, item := range node.Children {
			items[i] = r.dataOf(item, isValues)
		}
		data = items
	default:
		r.spend(len(node.Value) / bytesPerStep)
		return scalarOf(node)
	}
	if identity := identityOf(data); isValues && identity != nil {
		r.origins[identity] = node
	}
	return data
}
