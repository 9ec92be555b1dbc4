package javascript

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// element adds the expressions of a JSX element, from after its first <. It stays on the last >, as text may follow.
func (p *parser) element(to []syntax.Node) []syntax.Node {
	p.Enter(p.start)
	defer p.Leave()
	tag := p.tagName()
	if p.hasTypes && p.isAngle('<') {
		p.typeArguments()
	}
	for !p.isAngle('>') && p.text != "/" {
		to = p.attribute(to)
	}
	isEmpty := p.accept("/")
	for p.cutAngle('>'); !isEmpty; {
		length := strings.IndexAny(p.source[p.end:], "<{")
		if length < 0 {
			p.end = len(p.source)
			syntax.Fail(p.start, "an element is not closed")
		}
		p.end += length + 1
		isBrace := p.source[p.end-1] == '{'
		switch p.next(); {
		case isBrace:
			to = p.embedded(to)
		case !p.accept("/"):
			to = p.element(to)
		case p.tagName() != tag:
			syntax.Fail(p.start, "an element is closed by another name")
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
	start := p.start
	for more := true; more; more = p.accept(".") || p.accept(":") {
		if !p.isWord() {
			syntax.Fail(p.start, "expected a name")
		}
		for c := p.at(p.end); c == '-' || c == '_' || c == '$' || isDigit(c) || 'a' <= c|0x20 && c|0x20 <= 'z' || c > '\x7f'; c = p.at(p.end) {
			p.end++
		}
		p.next()
	}
	return p.source[start:p.previousEnd]
}

func (p *parser) attribute(to []syntax.Node) []syntax.Node {
	if p.text != "{" {
		if p.tagName(); !p.accept("=") {
			return to
		}
	}
	switch {
	case p.accept("{"):
		to = p.embedded(to)
	case p.accept("<"):
		to = p.element(to)
	case p.kind == quote && strings.Contains(p.source[p.end:], p.text):
		p.end += strings.Index(p.source[p.end:], p.text) + 1
	default:
		syntax.Fail(p.start, "expected the value of an attribute")
	}
	p.next()
	return to
}

// embedded reads from after a brace, and stays on the one that closes it.
func (p *parser) embedded(to []syntax.Node) []syntax.Node {
	if p.accept("...") || p.text != "}" {
		to = append(to, p.expression())
	}
	if p.text != "}" {
		syntax.Fail(p.start, "expected }")
	}
	return to
}
