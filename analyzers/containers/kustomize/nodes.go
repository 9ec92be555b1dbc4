package kustomize

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// Builds share what they have in common, so these return a changed copy and leave their argument as it is.

// scalar makes a member at the place of the setting that causes it.
func scalar(key, value string, cause *doc.Node) *doc.Node {
	return &doc.Node{Kind: doc.String, Key: key, Value: value, At: cause.At, KeyAt: cause.Position()}
}

func mapping(key string, cause *doc.Node, members ...*doc.Node) *doc.Node {
	return &doc.Node{Kind: doc.Map, Key: key, At: cause.At, KeyAt: cause.Position(), Children: members}
}

// with sets members of the mapping under some keys, and makes that where it is absent.
func with(node *doc.Node, keys []string, members ...*doc.Node) *doc.Node {
	if len(members) == 0 {
		return node
	}
	if len(keys) > 0 {
		inner := node.Get(keys[0])
		if !inner.Is(doc.Map) {
			inner = mapping(keys[0], members[0])
		}
		members = []*doc.Node{with(inner, keys[1:], members...)}
	}
	children, places := slices.Clone(node.Children), map[string]int{}
	for i, child := range children {
		places[child.Key] = i
	}
	for _, member := range members {
		if i, isSet := places[member.Key]; isSet {
			children[i] = member
		} else {
			children = append(children, member)
		}
	}
	return node.With(children)
}

// rewritten offers change each value below a node, with the key of the mapping or list that holds it.
func rewritten(node *doc.Node, holder string, change func(holder string, parent, child *doc.Node) *doc.Node) *doc.Node {
	if node.Key != "" {
		holder = node.Key
	}
	var children []*doc.Node
	for i, child := range node.Children {
		if changed := change(holder, node, rewritten(child, holder, change)); changed != child {
			if children == nil {
				children = slices.Clone(node.Children)
			}
			children[i] = changed
		}
	}
	if children == nil {
		return node
	}
	return node.With(children)
}

// reworded gives a scalar another text, where it stands.
func reworded(node *doc.Node, text string) *doc.Node {
	changed := node.With(nil)
	changed.Value = text
	return changed
}
