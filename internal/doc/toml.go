package doc

import (
	"errors"
	"fmt"
	"strings"

	"github.com/pelletier/go-toml/v2/unstable"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A definition says how a TOML key came to exist, which decides what may be added to it.
type definition uint8

const (
	asParent definition = iota // on the way to a [header], and still free to get its own
	asHeader
	asArrayHeader
	asDottedParent
	asValue
)

type tomlSlot struct {
	table *Node
	key   string
}

type tomlEntry struct {
	node    *Node
	defined definition
}

// tomlReader refuses repeated keys and tables itself, since the library's decoder takes quadratic time to.
type tomlReader struct {
	*builder
	index  map[tomlSlot]tomlEntry
	values int
	// end is the offset past what was read last.
	end int
	err *Error
}

func (b *builder) readTOML() *Error {
	text := []byte(b.source.Text)
	reader := tomlReader{builder: b, index: map[tomlSlot]tomlEntry{}}
	root := &Node{Kind: Map, At: b.source.Start()}
	table, tableDepth := root, 0
	var parser unstable.Parser
	for parser.Reset(text); reader.err == nil && parser.NextExpression(); {
		switch expression := parser.Expression(); expression.Kind {
		case unstable.KeyValue:
			reader.assign(table, expression, tableDepth)
		case unstable.Table:
			table, tableDepth = reader.define(root, expression.Key(), asHeader, 0)
		case unstable.ArrayTable:
			table, tableDepth = reader.appendTable(root, expression)
		default:
		}
	}
	if err := parser.Error(); err != nil {
		return b.tomlError(text, err)
	}
	if len(root.Children) > 0 {
		b.document.Roots = []*Node{root}
	}
	return reader.err
}

func (b *builder) tomlError(text []byte, err error) *Error {
	offset := len(text)
	if refused, ok := errors.AsType[*unstable.ParserError](err); ok {
		// The highlight is a part of the text, and Parser.Range panics on an empty one.
		offset = min(max(cap(text)-cap(refused.Highlight), 0), offset)
	}
	if strings.Contains(err.Error(), "nested") {
		return tooDeep(b.source.At(offset))
	}
	return &Error{At: b.source.At(offset), Reason: err.Error()}
}

// span returns the position of what the parser has just read.
func (r *tomlReader) span(read *unstable.Node) fact.Position {
	r.end = int(read.Raw.Offset + read.Raw.Length)
	return r.source.Span(int(read.Raw.Offset), r.end)
}

// close stretches a list or an inline table to its bracket.
func (r *tomlReader) close(node *Node, bracket string) {
	r.end = r.source.past(r.end, bracket)
	node.At = node.At.Through(r.source.Span(r.end-1, r.end))
}

func (r *tomlReader) newNode(at fact.Position) *Node {
	if r.values++; r.values > MaxValues && r.err == nil {
		r.err = tooMany(at)
	}
	return &Node{Kind: Map, At: at}
}

// define follows a dotted key, making tables on the way, and returns its last node.
func (r *tomlReader) define(table *Node, keys unstable.Iterator, last definition, depth int) (*Node, int) {
	for r.err == nil && keys.Next() {
		if table.Kind == List {
			table = table.Children[len(table.Children)-1]
		}
		wanted := last
		if !keys.IsLast() && last == asValue {
			wanted = asDottedParent
		} else if !keys.IsLast() {
			wanted = asParent
		}
		at := r.span(keys.Node())
		table = r.member(tomlSlot{table: table, key: string(keys.Node().Data)}, wanted, at)
		if depth++; depth > MaxDepth {
			r.err = tooDeep(at)
		}
	}
	return table, depth
}

func (r *tomlReader) member(slot tomlSlot, wanted definition, at fact.Position) *Node {
	entry, exists := r.index[slot]
	switch {
	case !exists:
		entry = tomlEntry{node: r.newNode(at), defined: wanted}
		entry.node.Key, entry.node.KeyAt = slot.key, at
		slot.table.Children = append(slot.table.Children, entry.node)
	case entry.defined == asParent && wanted == asHeader:
		entry.defined = asHeader
	case entry.defined != asValue && wanted == asParent:
	case entry.defined != wanted || wanted == asHeader || wanted == asValue:
		r.err = &Error{At: at, Reason: fmt.Sprintf("the key `%s` is already defined", slot.key)}
	}
	r.index[slot] = entry
	return entry.node
}

func (r *tomlReader) appendTable(root *Node, header *unstable.Node) (*Node, int) {
	list, depth := r.define(root, header.Key(), asArrayHeader, 0)
	item := r.newNode(r.span(header.Child()))
	list.Kind, list.Children = List, append(list.Children, item)
	return item, depth + 1
}

func (r *tomlReader) assign(table *Node, pair *unstable.Node, depth int) {
	if member, depth := r.define(table, pair.Key(), asValue, depth); r.err == nil {
		r.fill(member, pair.Value(), depth)
	}
}

func (r *tomlReader) fill(node *Node, value *unstable.Node, depth int) {
	if value.Raw.Length > 0 {
		node.At = r.span(value)
	}
	if depth > MaxDepth {
		r.err = tooDeep(node.At)
		return
	}
	switch children := value.Children(); value.Kind {
	case unstable.Array:
		for node.Kind = List; r.err == nil && children.Next(); {
			item := r.newNode(node.At)
			r.fill(item, children.Node(), depth+1)
			node.Children = append(node.Children, item)
		}
		r.close(node, "]")
	case unstable.InlineTable:
		for r.err == nil && children.Next() {
			r.assign(node, children.Node(), depth)
		}
		r.close(node, "}")
	case unstable.Bool:
		node.Kind, node.Value = Bool, string(value.Data)
	case unstable.Integer, unstable.Float:
		node.Kind, node.Value = Number, string(value.Data)
	default:
		node.Kind, node.Value = String, string(value.Data)
	}
}
