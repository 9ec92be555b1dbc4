package javascript

import "github.com/bulkhead-lint/bulkhead/internal/code/syntax"

// A binding takes a member of a module, or with "default" all of it.
type binding struct {
	member string
	target *syntax.Name
}

func (p *parser) imports(to []syntax.Node) []syntax.Node {
	start := p.Start
	if p.next(); p.kind == quote {
		return append(to, p.module())
	}
	isType := p.hasTypes && p.acceptPhase("type")
	_ = p.acceptPhase("defer") || p.acceptPhase("source")
	var bindings []binding
	if p.kind == name {
		target := p.name()
		if p.hasTypes && p.Accept("=") {
			value := p.assignment(0)
			p.semicolon()
			return append(to, p.declare(start, target, value))
		}
		bindings = append(bindings, binding{"default", target})
		p.Accept(",")
	}
	if p.Accept("*") {
		p.Expect("as")
		bindings = append(bindings, binding{"default", p.name()})
	} else if p.Text == "{" {
		bindings = p.specifiers(bindings)
	}
	p.Expect("from")
	module := p.module()
	if isType {
		return to
	}
	for _, b := range bindings {
		value := module
		if b.member != "default" {
			value = &syntax.Member{Span: b.target.Span, Of: module, Name: b.member}
		}
		to = append(to, p.declare(start, b.target, value))
	}
	return to
}

// acceptPhase passes a word after import that is not the name being bound.
func (p *parser) acceptPhase(word string) bool {
	if p.Text != word {
		return false
	}
	first, second := p.peekTwo()
	return first.Text != "," && first.Text != "=" && second.kind != quote && p.Accept(word)
}

// specifiers adds those between braces that name no type.
func (p *parser) specifiers(to []binding) []binding {
	p.next()
	p.Separated("}", func() {
		var words []*syntax.Name
		for len(words) == 0 || p.Text != "," && p.Text != "}" {
			if p.kind == quote {
				words = append(words, keyName(p.quoted()).(*syntax.Name))
			} else {
				words = append(words, p.word())
			}
		}
		// `a` and `a as b` are values. With `type` before them the count is even.
		if len(words)%2 == 1 {
			to = append(to, binding{words[0].ID, words[len(words)-1]})
		}
	})
	return to
}

// module reads the name that ends an import or an export.
func (p *parser) module() syntax.Node {
	literal := p.quoted()
	module, _ := constant(literal)
	if p.Accept("with") || !p.startsLine && p.Accept("assert") {
		p.primary()
	}
	p.semicolon()
	return &syntax.Import{Span: literal.Span, Module: module}
}

func (p *parser) export(to []syntax.Node) []syntax.Node {
	if p.next(); p.Text == "type" {
		if after := p.peek().Text; after == "{" || after == "*" {
			p.next()
		}
	}
	switch {
	case p.Accept("*"):
		if p.Accept("as") {
			p.key()
		}
	case p.Text == "{":
		p.specifiers(nil)
	case p.Accept("as"):
		p.Expect("namespace")
		p.name()
	case p.Accept("default") && p.Text != "interface" && p.Text != "abstract" && !p.startsDefinition(), p.Accept("="):
		to = append(to, p.assignment(0))
	default:
		return p.statement(to)
	}
	if p.Text == "from" && p.peek().kind == quote {
		p.next()
		p.module()
	} else {
		p.semicolon()
	}
	return to
}
