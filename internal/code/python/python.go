// Package python reads Python 3 into the syntax tree. It accepts a little more than Python does.
package python

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

type parser struct {
	syntax.Guard
	cursor
	source string
	// outerNames are those that the function at hand declared global or nonlocal.
	outerNames map[string]bool
	// inPattern allows `as` within brackets.
	inPattern bool
}

// Parse is a syntax.Parser.
func Parse(source string, afford func(steps int) bool) ([]syntax.Node, *syntax.Error) {
	p := &parser{source: source}
	p.Advance = p.next
	p.kind, p.End = endOfLine, len(source)-len(strings.TrimPrefix(source, "\ufeff"))
	return p.Read(afford, func() ([]syntax.Node, bool) {
		if p.kind == endOfLine {
			p.next()
		}
		if p.kind == endOfFile {
			return nil, false
		}
		return p.statement(nil, 0), true
	})
}

func (p *parser) name() *syntax.Name {
	if p.kind != name {
		syntax.Fail(p.Start, "expected a name")
	}
	read := &syntax.Name{Span: syntax.Span{Start: p.Start, End: p.End}, ID: p.Text}
	p.next()
	return read
}

// attempt goes back unless read accepts what follows. Only statements use it, and only on their first line.
func (p *parser) attempt(read func() bool) bool {
	before, outerNames := p.cursor, p.outerNames
	if p.Attempt(read) {
		return true
	}
	p.cursor, p.outerNames = before, outerNames
	return false
}

func (p *parser) assign(at syntax.Span, target, value syntax.Node) *syntax.Assign {
	return &syntax.Assign{Span: at, Target: asTarget(target), Value: value, Declares: !p.isOuter(target)}
}

func (p *parser) isOuter(target syntax.Node) bool {
	switch t := target.(type) {
	case *syntax.Name:
		return p.outerNames[t.ID]
	case *syntax.List:
		for _, item := range t.Items {
			if p.isOuter(item.Value) {
				return true
			}
		}
	}
	return false
}

func asTarget(node syntax.Node) syntax.Node {
	switch n := node.(type) {
	case *syntax.Name, *syntax.Member, *syntax.Index:
	case *syntax.Slice:
		return &syntax.Index{Span: n.Span, Of: n.Of, Key: syntax.Unfollowed(n.Span, n.From, n.To)}
	case *syntax.List:
		for i, item := range n.Items {
			n.Items[i].Value = asTarget(item.Value)
		}
	default:
		syntax.Fail(node.Place().Start, "this cannot be assigned to")
	}
	return node
}
