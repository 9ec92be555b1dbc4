package javascript

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// element adds the expressions of a JSX element, from after its first <. It stays on the last >, as text may follow.
func (p *parser) element(to []syntax.Node) []syntax.Node {
	p.Enter(p.Start)
	defer p.Leave()
	tag := p.tagName()
	if p.hasTypes && p.isAngle('<') {
		p.typeArguments()
	}
	for !p.isAngle('>') && p.Text != "/" {
		to = p.attribute(to)
	}
	isEmpty := p.Accept("/")
	for p.cutAngle('>'); !isEmpty; {
		length := strings.IndexAny(p.source[p.End:], "<{")
		if length < 0 {
			p.End = len(p.source)
			syntax.Fail(p.Start, "an element is not closed")
		}
		p.End += length + 1
		isBrace := p.source[p.End-1] == '{'
		switch p.next(); {
		case isBrace:
			to = p.embedded(to)
		case !p.Accept("/"):
			to = p.element(to)
		case p.tagName() != tag:
			syntax.Fail(p.Start, "an element is closed by another name")
		default:
			p.cutAngle('>')
			return to
		}
	}
	return to
}

func (p *parser) tagName() string {
	if p.isAngle('>') {
		return ""
	}
	start := p.Start
	for more := true; more; more = p.Accept(".") || p.Accept(":") {
		if !p.isWord() {
			syntax.Fail(p.Start, "expected a name")
		}
		for c := p.at(p.End); c == '-' || c == '_' || c == '$' || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c > '\x7f'; c = p.at(p.End) {
			p.End++
		}
		p.next()
	}
	return p.source[start:p.PreviousEnd]
}

func (p *parser) attribute(to []syntax.Node) []syntax.Node {
	if p.Text != "{" {
		if p.tagName(); !p.Accept("=") {
			return to
		}
	}
	switch {
	case p.Accept("{"):
		to = p.embedded(to)
	case p.Accept("<"):
		to = p.element(to)
	case p.kind == quote && strings.Contains(p.source[p.End:], p.Text):
		p.End += strings.Index(p.source[p.End:], p.Text) + 1
	default:
		syntax.Fail(p.Start, "expected the value of an attribute")
	}
	p.next()
	return to
}

// embedded reads from after a brace, and stays on the one that closes it.
func (p *parser) embedded(to []syntax.Node) []syntax.Node {
	if p.Accept("...") || p.Text != "}" {
		to = append(to, p.expression())
	}
	if p.Text != "}" {
		syntax.Fail(p.Start, "expected }")
	}
	return to
}
