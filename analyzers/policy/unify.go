package policy

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/schema"
)

// unifyParts makes one document of those that share the policy's name.
func (p *policy) unifyParts() {
	for _, part := range p.parts[1:] {
		if part.Get(versionKey) == nil {
			p.reject(invalid(part.Position(), flaw.MissingPolicyVersion, remedy.AddWith.With("bulkhead", "v1")))
		}
	}
	p.root, p.parts = p.unify(p.parts, nil), nil
}

// unify joins mappings member by member. Anything else must be the same in every part.
func (p *policy) unify(values []*doc.Node, keys []string) *doc.Node {
	mappings := 0
	for mappings < len(values) && values[mappings].Is(doc.Map) {
		mappings++
	}
	first := values[0]
	if mappings > 1 {
		first = p.unifyMappings(values[:mappings], keys)
	}
	for _, other := range values[max(mappings, 1):] {
		switch {
		case first.Is(schema.Invalid) || same(first, other):
		case other.Is(schema.Invalid):
			first = other
		default:
			p.reject(invalid(other.Position(), flaw.ConflictingPolicyValue.With(strings.Join(keys, ".")), remedy.StateOnce))
			p.problems[len(p.problems)-1].Via = []fact.Related{{Position: first.Position(), Label: "the other value"}}
			first = &doc.Node{Kind: schema.Invalid, Key: first.Key, KeyAt: first.KeyAt, At: first.At}
		}
	}
	return first
}

func (p *policy) unifyMappings(mappings []*doc.Node, keys []string) *doc.Node {
	var order []string
	byKey := map[string][]*doc.Node{}
	for _, mapping := range mappings {
		for _, member := range mapping.Children {
			if byKey[member.Key] == nil {
				order = append(order, member.Key)
			}
			byKey[member.Key] = append(byKey[member.Key], member)
		}
	}
	joined := *mappings[0]
	joined.Children = make([]*doc.Node, len(order))
	for i, key := range order {
		joined.Children[i] = p.unify(byKey[key], append(slices.Clip(keys), key))
	}
	return &joined
}

// join returns a mapping with the members of both, calling both for a key that they share.
func join(first, second *doc.Node, both func(a, b *doc.Node) *doc.Node) *doc.Node {
	joined := *first
	joined.Children = slices.Clone(first.Children)
	slots := make(map[string]int, len(first.Children))
	for i, member := range first.Children {
		slots[member.Key] = i
	}
	for _, member := range second.Children {
		if slot, shared := slots[member.Key]; shared {
			joined.Children[slot] = both(first.Children[slot], member)
		} else {
			joined.Children = append(joined.Children, member)
		}
	}
	return &joined
}

// same compares values whatever their syntax and quoting.
func same(a, b *doc.Node) bool {
	switch {
	case a.Key == "within":
		return slices.Equal(a.Texts(), b.Texts())
	case a.Is(doc.Map) && b.Is(doc.Map):
		equal := len(a.Children) == len(b.Children)
		joined := join(a, b, func(x, y *doc.Node) *doc.Node {
			equal = equal && same(x, y)
			return x
		})
		return equal && len(joined.Children) == len(a.Children)
	case a.Is(doc.List) && b.Is(doc.List):
		return slices.EqualFunc(a.Children, b.Children, same)
	}
	return a.Text() != "" && (a.Value == b.Value || a.True() && b.True() || a.False() && b.False())
}
