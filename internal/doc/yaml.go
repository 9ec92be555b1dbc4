package doc

import (
	"errors"
	"io"
	"slices"
	"strings"

	"go.yaml.in/yaml/v4"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func (b *builder) readYAML() *Error { return (&yamlReader{builder: b}).readAll() }

func (r *yamlReader) readAll() *Error {
	decoder := yaml.NewDecoder(strings.NewReader(r.source.Text))
	for {
		var document yaml.Node
		switch err := decoder.Decode(&document); {
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return r.yamlError(err)
		}
		for _, content := range document.Content {
			r.values++
			root := r.node(content, 0, false)
			if r.err != nil {
				return r.err
			}
			if root.Present() {
				r.document.Roots = append(r.document.Roots, root)
			}
		}
	}
}

func (b *builder) yamlError(err error) *Error {
	loadErr, ok := errors.AsType[*yaml.LoadError](err)
	if !ok {
		return &Error{At: b.source.Start(), Reason: "it is not YAML"}
	}
	at := b.source.AtLine(loadErr.Mark.Line, loadErr.Mark.Column)
	line := b.source.Line(loadErr.Mark.Line)
	indentation := line[:len(line)-len(strings.TrimLeft(line, " \t"))]
	switch {
	case strings.Contains(loadErr.Message, "max depth"):
		return tooDeep(at)
	case strings.Contains(indentation, "\t"):
		return &Error{At: at, Reason: "the line is indented with a tab, and YAML takes only spaces"}
	case strings.Contains(loadErr.Message, "UTF-8"):
		return &Error{At: at, Reason: "it is not valid UTF-8; save it as UTF-8"}
	}
	return &Error{At: at, Reason: WithoutSource(loadErr.Message)}
}

// yamlReader expands aliases while it counts what they add.
type yamlReader struct {
	*builder
	// values counts all but keys, aliased what aliases add, and aliasedText the bytes of that.
	values, aliased, aliasedText int
	err                          *Error
}

func (r *yamlReader) position(node *yaml.Node) fact.Position {
	return r.source.AtLine(node.Line, node.Column)
}

func (r *yamlReader) node(from *yaml.Node, depth int, inAlias bool) *Node {
	node := &Node{Kind: Null, At: r.position(from)}
	if inAlias {
		r.aliased, r.aliasedText = r.aliased+1, r.aliasedText+len(from.Value)
	}
	if r.err == nil {
		r.err = r.pastLimit(node.At, depth)
	}
	if r.err != nil {
		return node
	}
	if strings.HasPrefix(from.Tag, "!") && !strings.HasPrefix(from.Tag, "!!") {
		node.Tag = from.Tag
	}
	switch from.Kind {
	case yaml.AliasNode:
		return r.node(from.Alias, depth+1, true)
	case yaml.SequenceNode:
		node.Kind, node.Children, r.values = List, slices.Grow(node.Children, len(from.Content)), r.values+len(from.Content)
		for _, item := range from.Content {
			node.Children = append(node.Children, r.node(item, depth+1, inAlias))
		}
	case yaml.MappingNode:
		r.values += len(from.Content) / 2
		node.Kind, node.Children = Map, r.members(from, depth, inAlias)
	default:
		node.Kind, node.Value = scalarKind(from), from.Value
	}
	return node
}

func (r *yamlReader) pastLimit(at fact.Position, depth int) *Error {
	switch {
	case depth > MaxDepth:
		return tooDeep(at)
	case r.aliased > MaxAliasNodes:
		return tooLarge(at, "its aliases expand to more than %d values", MaxAliasNodes)
	case r.aliasedText > maxAliasText:
		return tooLarge(at, "its aliases expand to more than %d MiB", maxAliasText>>20)
	case r.values > MaxValues:
		return tooMany(at)
	}
	return nil
}

// members resolves merge keys: a key written in the mapping wins wherever it
// stands, and an earlier merge wins over a later one.
func (r *yamlReader) members(mapping *yaml.Node, depth int, inAlias bool) []*Node {
	var own, merged []*Node
	own = slices.Grow(own, len(mapping.Content)/2)
	for pair := range slices.Chunk(mapping.Content, 2) {
		key, keyAt := r.key(pair[0], depth+1, inAlias)
		member := r.node(pair[1], depth+1, inAlias)
		if pair[0].ShortTag() != "!!merge" {
			member.Key, member.KeyAt = key, keyAt
			own = append(own, member)
			continue
		}
		for _, base := range member.OneOrMany() {
			merged = append(merged, base.Members()...)
		}
	}
	own = r.withoutDuplicates(own)
	if len(merged) == 0 {
		return own
	}
	taken := map[string]bool{}
	return slices.DeleteFunc(append(own, merged...), func(member *Node) bool {
		repeated := taken[member.Key]
		taken[member.Key] = true
		return repeated
	})
}

// key spares the usual key a node of its own.
func (r *yamlReader) key(from *yaml.Node, depth int, inAlias bool) (string, fact.Position) {
	if from.Kind == yaml.ScalarNode && !inAlias {
		return from.Value, r.position(from)
	}
	key := r.node(from, depth, inAlias)
	return key.Value, key.At
}

func scalarKind(scalar *yaml.Node) Kind {
	switch scalar.ShortTag() {
	case "!!null":
		return Null
	case "!!bool":
		return Bool
	case "!!int", "!!float":
		return Number
	}
	return String
}
