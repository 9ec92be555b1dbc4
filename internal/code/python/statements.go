package python

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// statement adds a compound statement, or a line of simple ones.
func (p *parser) statement(to []syntax.Node, indent int) []syntax.Node {
	start := p.Start
	if p.indent != indent {
		syntax.Fail(start, "the indent matches no block")
	}
	var decorators []syntax.Node
	for p.Accept("@") {
		decorators = append(decorators, p.named())
		p.endLine()
	}
	isAsync := p.Accept("async")
	switch {
	case p.Text == "def" || p.Text == "class":
		return append(to, p.definition(start, decorators))
	case decorators != nil, isAsync && p.Text != "for" && p.Text != "with":
		syntax.Fail(p.Start, "expected a definition")
	}
	switch p.Text {
	case "if":
		return append(to, p.branches())
	case "for", "while":
		return p.loop(to, start)
	case "try":
		return append(to, p.try())
	case "with":
		return p.with(to)
	case "match":
		if subject := p.matchSubject(); subject != nil {
			return p.match(to, subject, indent)
		}
	}
	return p.line(to)
}

func (p *parser) endLine() {
	if p.kind != endOfLine {
		syntax.Fail(p.Start, "expected the end of the line")
	}
	p.next()
}

// block adds what follows a colon.
func (p *parser) block(to []syntax.Node) []syntax.Node {
	outer := p.indent
	if p.Expect(":"); p.kind != endOfLine {
		return p.line(to)
	}
	p.next()
	indent := p.indent
	if indent <= outer {
		syntax.Fail(p.Start, "expected an indented block")
	}
	p.Enter(p.Start)
	for p.indent > outer {
		to = p.statement(to, indent)
	}
	p.Leave()
	return to
}

// continues accepts a keyword that goes on with the statement at an indent.
func (p *parser) continues(indent int, word string) bool { return p.indent == indent && p.Accept(word) }

func (p *parser) definition(start int, decorators []syntax.Node) syntax.Node {
	isClass := p.Text == "class"
	p.next()
	target := p.name()
	p.skipTypeParameters()
	outerNames := p.outerNames
	p.outerNames = nil
	var value syntax.Node
	if isClass {
		bases := p.bases()
		body := p.block(nil)
		value = &syntax.Class{Span: p.Since(start), Bases: bases, Body: body, Decorators: decorators}
	} else {
		p.Expect("(")
		parameters := p.parameters(")")
		if p.Accept("->") {
			p.expression()
		}
		body := p.block(nil)
		value = &syntax.Function{Span: p.Since(start), Parameters: parameters, Body: body, Decorators: decorators}
	}
	p.outerNames = outerNames
	return p.assign(p.Since(start), target, value)
}

func (p *parser) bases() (bases []syntax.Node) {
	if !p.Accept("(") {
		return nil
	}
	for _, base := range p.arguments() {
		if base.Key != nil || base.IsSpread {
			base.Value = syntax.Unfollowed(base.Value.Place(), base.Value)
		}
		bases = append(bases, base.Value)
	}
	return bases
}

func (p *parser) skipTypeParameters() {
	if !p.Accept("[") {
		return
	}
	p.Separated("]", func() {
		_ = p.Accept("*") || p.Accept("**")
		if p.name(); p.Accept(":") {
			p.expression()
		}
		if p.Accept("=") {
			p.starred((*parser).expression)
		}
	})
}

func (p *parser) branches() syntax.Node {
	start, indent := p.Start, p.indent
	p.Enter(start)
	p.next()
	branch := &syntax.If{Test: p.named(), Then: p.block(nil)}
	if p.indent == indent && p.Text == "elif" {
		branch.Else = []syntax.Node{p.branches()}
	} else if p.continues(indent, "else") {
		branch.Else = p.block(nil)
	}
	branch.Span = p.Since(start)
	p.Leave()
	return branch
}

func (p *parser) loop(to []syntax.Node, start int) []syntax.Node {
	indent, loop := p.indent, &syntax.Loop{}
	if p.Accept("while") {
		loop.Test = p.named()
	} else {
		p.next()
		loop.Item = asTarget(p.tuple((*parser).operand))
		p.Expect("in")
		loop.Over = p.values()
	}
	loop.Body = p.block(nil)
	loop.Span = p.Since(start)
	to = append(to, loop)
	// Whether the loop ended without a break is not followed.
	if start = p.Start; p.continues(indent, "else") {
		test := &syntax.Other{Span: p.Since(start)}
		body := p.block(nil)
		to = append(to, &syntax.If{Span: p.Since(start), Test: test, Then: body})
	}
	return to
}

func (p *parser) try() syntax.Node {
	start, indent := p.Start, p.indent
	p.next()
	try := &syntax.Try{Body: p.block(nil)}
	for from := p.Start; p.continues(indent, "except"); from = p.Start {
		var handler syntax.Handler
		if p.Accept("*") || p.Text != ":" {
			handler.Type = p.values()
		}
		if p.Accept("as") {
			handler.Name = p.name()
		}
		handler.Body = p.block(nil)
		handler.Span = p.Since(from)
		try.Handlers = append(try.Handlers, handler)
	}
	if try.Handlers != nil && p.continues(indent, "else") {
		try.Body = p.block(try.Body)
	}
	if p.continues(indent, "finally") {
		try.Finally = p.block(nil)
	} else if try.Handlers == nil {
		syntax.Fail(p.Start, "expected except or finally")
	}
	try.Span = p.Since(start)
	return try
}

func (p *parser) with(to []syntax.Node) []syntax.Node {
	p.next()
	var items []syntax.Node
	item := func() {
		start := p.Start
		value := p.expression()
		if p.Accept("as") {
			target := p.operand()
			value = p.assign(p.Since(start), target, value)
		}
		items = append(items, value)
	}
	isBracketed := p.Text == "(" && p.attempt(func() bool {
		p.next()
		p.Separated(")", item)
		return p.Text == ":"
	})
	if !isBracketed {
		items = nil
		for item(); p.Accept(","); {
			item()
		}
	}
	return p.block(append(to, items...))
}

func (p *parser) line(to []syntax.Node) []syntax.Node {
	for to = p.simple(to); p.Accept(";") && p.kind != endOfLine; {
		to = p.simple(to)
	}
	p.endLine()
	return to
}

func (p *parser) simple(to []syntax.Node) []syntax.Node {
	start, word := p.Start, p.Text
	switch {
	case p.kind != keyword && word != "type":
	case p.Accept("pass"), word == "type" && p.attempt(p.skipAlias):
		return to
	case p.Accept("break"), p.Accept("continue"):
		return append(to, &syntax.Jump{Span: p.Since(start), IsBreak: word == "break"})
	case p.Accept("return"):
		value := p.optionalValues()
		return append(to, &syntax.Return{Span: p.Since(start), Value: value})
	case p.Accept("raise"):
		value := p.optionalValues()
		if p.Accept("from") {
			to = append(to, p.expression())
		}
		return append(to, &syntax.Throw{Span: p.Since(start), Value: value})
	case p.Accept("assert"):
		return append(to, p.assertion(start))
	case p.Accept("del"):
		return deletions(to, asTarget(p.tuple((*parser).operand)))
	case p.Accept("global"), p.Accept("nonlocal"):
		p.declareOuter()
		return to
	case p.Accept("import"):
		return p.imports(to)
	case p.Accept("from"):
		return p.importsFrom(to)
	}
	return append(to, p.assignment())
}

func (p *parser) optionalValues() syntax.Node {
	if !p.startsExpression() {
		return nil
	}
	return p.values()
}

func (p *parser) skipAlias() bool {
	if p.next(); p.kind != name {
		return false
	}
	p.next()
	p.skipTypeParameters()
	p.Expect("=")
	p.expression()
	return true
}

func (p *parser) assertion(start int) syntax.Node {
	test := p.expression()
	throw := &syntax.Throw{}
	if p.Accept(",") {
		throw.Value = p.expression()
	}
	throw.Span = p.Since(start)
	return &syntax.If{Span: throw.Span, Test: &syntax.Not{Span: test.Place(), Of: test}, Then: []syntax.Node{throw}}
}

func deletions(to []syntax.Node, target syntax.Node) []syntax.Node {
	switch t := target.(type) {
	case *syntax.List:
		for _, item := range t.Items {
			to = deletions(to, item.Value)
		}
	case *syntax.Member, *syntax.Index:
		to = append(to, &syntax.Delete{Span: t.Place(), Target: t})
	}
	return to
}

func (p *parser) declareOuter() {
	if p.outerNames == nil {
		p.outerNames = map[string]bool{}
	}
	for more := true; more; more = p.Accept(",") {
		p.outerNames[p.name().ID] = true
	}
}

func (p *parser) assignment() syntax.Node {
	start := p.Start
	value := p.values()
	if p.Accept(":") {
		if p.expression(); p.Text != "=" {
			return p.assign(p.Since(start), value, &syntax.Null{Span: value.Place()})
		}
	}
	if symbol, isUpdate := strings.CutSuffix(p.Text, "="); isUpdate && symbol != "" {
		level, operator := infix(symbol)
		if level < levelUnion {
			syntax.Fail(p.Start, "expected the end of the line")
		}
		p.next()
		right := p.values()
		return p.assign(p.Since(start), value, syntax.Join(p.Since(start), operator, syntax.Again(value), right))
	}
	var targets []syntax.Node
	for p.Accept("=") {
		targets = append(targets, value)
		value = p.values()
	}
	for _, target := range slices.Backward(targets) {
		value = p.assign(p.Since(target.Place().Start), target, value)
	}
	return value
}

func (p *parser) dottedName() string {
	parts := []string{p.name().ID}
	for p.Accept(".") {
		parts = append(parts, p.name().ID)
	}
	return strings.Join(parts, ".")
}

func (p *parser) imports(to []syntax.Node) []syntax.Node {
	for more := true; more; more = p.Accept(",") {
		start := p.Start
		target := &syntax.Name{Span: syntax.Span{Start: start, End: p.End}, ID: p.Text}
		module := p.dottedName()
		if p.Accept("as") {
			target = p.name()
		} else {
			module = target.ID
		}
		to = append(to, p.assign(p.Since(start), target, &syntax.Import{Span: p.Since(start), Module: module}))
	}
	return to
}

func (p *parser) importsFrom(to []syntax.Node) []syntax.Node {
	start, dots := p.Start, 0
	for ; p.Text == "." || p.Text == "..."; p.next() {
		dots += len(p.Text)
	}
	module := &syntax.Import{Module: strings.Repeat(".", dots)}
	if dots == 0 || p.Text != "import" {
		module.Module += p.dottedName()
	}
	module.Span = p.Since(start)
	if p.Expect("import"); p.Accept("*") {
		return append(to, module)
	}
	item := func() {
		member := p.name()
		target := member
		if p.Accept("as") {
			target = p.name()
		}
		to = append(to, p.assign(p.Since(member.Start), target, &syntax.Member{Span: member.Span, Of: module, Name: member.ID}))
	}
	if p.Accept("(") {
		p.Separated(")", item)
		return to
	}
	for item(); p.Accept(","); {
		item()
	}
	return to
}
