package kustomize

import (
	"cmp"

	"sigs.k8s.io/kustomize/kyaml/yaml"
	"sigs.k8s.io/kustomize/kyaml/yaml/merge2"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// merged applies a strategic merge patch with Kustomize's own library. The result is nil for an object that the patch deletes.
func merged(object, patch *doc.Node) (_ *doc.Node, isApplied bool) {
	var p places
	result, err := merge2.Merge(yaml.NewRNode(p.encode(patch)), yaml.NewRNode(p.encode(object)), yaml.MergeOptions{ListIncreaseDirection: yaml.MergeOptionsListPrepend})
	if err != nil || result.IsNilOrEmpty() {
		return nil, err == nil
	}
	return p.decode(result.YNode(), object), true
}

// places are the values that were handed to the library, each of which has its number, from 1, for a line.
type places []*doc.Node

var tags = map[doc.Kind]string{
	doc.Null: yaml.NodeTagNull, doc.Bool: yaml.NodeTagBool, doc.Number: yaml.NodeTagInt, doc.String: yaml.NodeTagString, doc.List: yaml.NodeTagSeq, doc.Map: yaml.NodeTagMap,
}

func (p *places) encode(node *doc.Node) *yaml.Node {
	*p = append(*p, node)
	encoded := &yaml.Node{Kind: yaml.ScalarNode, Tag: tags[node.Kind], Value: node.Value, Line: len(*p)}
	if node.Is(doc.List) {
		encoded.Kind = yaml.SequenceNode
	} else if node.Is(doc.Map) {
		encoded.Kind = yaml.MappingNode
	}
	for _, child := range node.Children {
		if node.Is(doc.Map) {
			encoded.Content = append(encoded.Content, &yaml.Node{Kind: yaml.ScalarNode, Tag: yaml.NodeTagString, Value: child.Key})
		}
		encoded.Content = append(encoded.Content, p.encode(child))
	}
	return encoded
}

// decode places a mapping or list that the library made at its first value, or else at the value around it.
func (p places) decode(encoded *yaml.Node, around *doc.Node) *doc.Node {
	var source *doc.Node
	if encoded.Line > 0 && encoded.Line <= len(p) {
		source = p[encoded.Line-1]
	}
	decoded := cmp.Or(source, around).With(nil)
	decoded.Key, decoded.Value = "", encoded.Value
	switch encoded.Kind {
	case yaml.MappingNode:
		decoded.Kind = doc.Map
		for i := 1; i < len(encoded.Content); i += 2 {
			member := p.decode(encoded.Content[i], decoded)
			member.Key, decoded.Children = encoded.Content[i-1].Value, append(decoded.Children, member)
		}
	case yaml.SequenceNode:
		decoded.Kind = doc.List
		for _, item := range encoded.Content {
			decoded.Children = append(decoded.Children, p.decode(item, decoded))
		}
	default:
		if source == nil {
			decoded.Kind = doc.String
		}
	}
	if source == nil && len(decoded.Children) > 0 {
		decoded.At, decoded.KeyAt = decoded.Children[0].Position(), decoded.Children[0].Position()
	}
	return decoded
}
