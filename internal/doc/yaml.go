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
	// The parser refuses a directive for YAML 1.2, whose syntax it reads all the same.
	text := strings.ReplaceAll("\n"+r.source.Text, "\n%YAML 1.2", "\n%YAML 1.1")[1:]
	decoder := yaml.NewDecoder(strings.NewReader(text))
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
	// end is the offset past the node that was read last.
	end int
	err *Error
}

func (r *yamlReader) node(from *yaml.Node, depth int, inAlias bool) *Node {
	start := r.start(from)
	node := &Node{Kind: Null}
	if inAlias {
		r.aliased, r.aliasedText = r.aliased+1, r.aliasedText+len(from.Value)
	}
	if r.err == nil {
		r.err = r.pastLimit(start, depth)
	}
	if r.err != nil {
		return node
	}
	if strings.HasPrefix(from.Tag, "!") && !strings.HasPrefix(from.Tag, "!!") {
		node.Tag = from.Tag
	}
	closer := "}"
	switch r.end = start; from.Kind {
	case yaml.AliasNode:
		node = r.node(from.Alias, depth+1, true)
		r.end = r.source.past(start, from.Value)
		return node
	case yaml.SequenceNode:
		node.Kind, node.Children, r.values = List, slices.Grow(node.Children, len(from.Content)), r.values+len(from.Content)
		closer = "]"
		for _, item := range from.Content {
			node.Children = append(node.Children, r.node(item, depth+1, inAlias))
		}
	case yaml.MappingNode:
		r.values += len(from.Content) / 2
		node.Kind, node.Children = Map, r.members(from, depth, inAlias)
	default:
		node.Kind, node.Value = scalarKind(from), from.Value
		r.end = r.scalarEnd(from, start)
	}
	if from.Style&yaml.FlowStyle != 0 && from.Kind != yaml.ScalarNode {
		r.end = r.source.past(r.end, closer)
	}
	node.At = r.source.Span(start, r.end)
	return node
}

func (r *yamlReader) pastLimit(offset, depth int) *Error {
	switch {
	case depth > MaxDepth:
		return tooDeep(r.source.At(offset))
	case r.aliased > MaxAliasNodes:
		return tooLarge(r.source.At(offset), "its aliases expand to more than %d values", MaxAliasNodes)
	case r.aliasedText > maxAliasText:
		return tooLarge(r.source.At(offset), "its aliases expand to more than %d MiB", maxAliasText>>20)
	case r.values > MaxValues:
		return tooMany(r.source.At(offset))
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
		start := r.start(from)
		return from.Value, r.source.Span(start, r.scalarEnd(from, start))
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
