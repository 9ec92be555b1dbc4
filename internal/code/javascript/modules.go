package javascript

import "github.com/bulkhead-lint/bulkhead/internal/code/syntax"

// A binding takes a member of a module, or with "default" all of it.
type binding struct {
	member string
	target *syntax.Name
}

func (p *parser) imports(to []syntax.Node) []syntax.Node {
	start := p.start
	if p.next(); p.kind == quote {
		return append(to, p.module())
	}
	isType := p.hasTypes && p.acceptPhase("type")
	_ = p.acceptPhase("defer") || p.acceptPhase("source")
	var bindings []binding
	if p.kind == name {
		target := p.name()
		if p.hasTypes && p.accept("=") {
			value := p.assignment(0)
			p.semicolon()
			return append(to, p.declare(start, target, value))
		}
		bindings = append(bindings, binding{"default", target})
		p.accept(",")
	}
	if p.accept("*") {
		p.expect("as")
		bindings = append(bindings, binding{"default", p.name()})
	} else if p.text == "{" {
		bindings = p.specifiers(bindings)
	}
	p.expect("from")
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
	if p.text != word {
		return false
	}
	first, second := p.peekTwo()
	return first.text != "," && first.text != "=" && second.kind != quote && p.accept(word)
}

// specifiers adds those between braces that name no type.
func (p *parser) specifiers(to []binding) []binding {
	p.next()
	p.separated("}", func() {
		var words []*syntax.Name
		for len(words) == 0 || p.text != "," && p.text != "}" {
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
	if p.accept("with") || !p.startsLine && p.accept("assert") {
		p.primary()
	}
	p.semicolon()
	return &syntax.Import{Span: literal.Span, Module: module}
}

func (p *parser) export(to []syntax.Node) []syntax.Node {
	if p.next(); p.text == "type" {
		if after := p.peek().text; after == "{" || after == "*" {
			p.next()
		}
	}
	switch {
	case p.accept("*"):
		if p.accept("as") {
			p.key()
		}
	case p.text == "{":
		p.specifiers(nil)
	case p.accept("as"):
		p.expect("namespace")
		p.name()
	case p.accept("default") && p.text != "interface" && p.text != "abstract" && !p.startsDefinition(), p.accept("="):
		to = append(to, p.assignment(0))
	default:
		return p.statement(to)
	}
	if p.text == "from" && p.peek().kind == quote {
		p.next()
		p.module()
	} else {
		p.semicolon()
	}
	return to
}
