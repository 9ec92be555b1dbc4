package python

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// statement adds a compound statement, or a line of simple ones.
func (p *parser) statement(to []syntax.Node, indent int) []syntax.Node {
	start := p.start
	if p.indent != indent {
		syntax.Fail(start, "the indent matches no block")
	}
	var decorators []syntax.Node
	for p.accept("@") {
		decorators = append(decorators, p.named())
		p.endLine()
	}
	isAsync := p.accept("async")
	switch {
	case p.text == "def" || p.text == "class":
		return append(to, p.definition(start, decorators))
	case decorators != nil, isAsync && p.text != "for" && p.text != "with":
		syntax.Fail(p.start, "expected a definition")
	}
	switch p.text {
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
		syntax.Fail(p.start, "expected the end of the line")
	}
	p.next()
}

// block adds what follows a colon.
func (p *parser) block(to []syntax.Node) []syntax.Node {
	outer := p.indent
	if p.expect(":"); p.kind != endOfLine {
		return p.line(to)
	}
	p.next()
	indent := p.indent
	if indent <= outer {
		syntax.Fail(p.start, "expected an indented block")
	}
	p.Enter(p.start)
	for p.indent > outer {
		to = p.statement(to, indent)
	}
	p.Leave()
	return to
}

// continues accepts a keyword that goes on with the statement at an indent.
func (p *parser) continues(indent int, word string) bool { return p.indent == indent && p.accept(word) }

func (p *parser) definition(start int, decorators []syntax.Node) syntax.Node {
	isClass := p.text == "class"
	p.next()
	target := p.name()
	p.skipTypeParameters()
	outerNames := p.outerNames
	p.outerNames = nil
	var value syntax.Node
	if isClass {
		bases := p.bases()
		body := p.block(nil)
		value = &syntax.Class{Span: p.since(start), Bases: bases, Body: body, Decorators: decorators}
	} else {
		p.expect("(")
		parameters := p.parameters(")")
		if p.accept("->") {
			p.expression()
		}
		body := p.block(nil)
		value = &syntax.Function{Span: p.since(start), Parameters: parameters, Body: body, Decorators: decorators}
	}
	p.outerNames = outerNames
	return p.assign(p.since(start), target, value)
}

func (p *parser) bases() (bases []syntax.Node) {
	if !p.accept("(") {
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
	if !p.accept("[") {
		return
	}
	p.separated("]", func() {
		_ = p.accept("*") || p.accept("**")
		if p.name(); p.accept(":") {
			p.expression()
		}
		if p.accept("=") {
			p.starred((*parser).expression)
		}
	})
}

func (p *parser) branches() syntax.Node {
	start, indent := p.start, p.indent
	p.Enter(start)
	p.next()
	branch := &syntax.If{Test: p.named(), Then: p.block(nil)}
	if p.indent == indent && p.text == "elif" {
		branch.Else = []syntax.Node{p.branches()}
	} else if p.continues(indent, "else") {
		branch.Else = p.block(nil)
	}
	branch.Span = p.since(start)
	p.Leave()
	return branch
}

func (p *parser) loop(to []syntax.Node, start int) []syntax.Node {
	indent, loop := p.indent, &syntax.Loop{}
	if p.accept("while") {
		loop.Test = p.named()
	} else {
		p.next()
		loop.Item = asTarget(p.tuple((*parser).operand))
		p.expect("in")
		loop.Over = p.values()
	}
	loop.Body = p.block(nil)
	loop.Span = p.since(start)
	to = append(to, loop)
	// Whether the loop ended without a break is not followed.
	if start = p.start; p.continues(indent, "else") {
		test := &syntax.Other{Span: p.since(start)}
		body := p.block(nil)
		to = append(to, &syntax.If{Span: p.since(start), Test: test, Then: body})
	}
	return to
}

func (p *parser) try() syntax.Node {
	start, indent := p.start, p.indent
	p.next()
	try := &syntax.Try{Body: p.block(nil)}
	for from := p.start; p.continues(indent, "except"); from = p.start {
		var handler syntax.Handler
		if p.accept("*") || p.text != ":" {
			handler.Type = p.values()
		}
		if p.accept("as") {
			handler.Name = p.name()
		}
		handler.Body = p.block(nil)
		handler.Span = p.since(from)
		try.Handlers = append(try.Handlers, handler)
	}
	if try.Handlers != nil && p.continues(indent, "else") {
		try.Body = p.block(try.Body)
	}
	if p.continues(indent, "finally") {
		try.Finally = p.block(nil)
	} else if try.Handlers == nil {
		syntax.Fail(p.start, "expected except or finally")
	}
	try.Span = p.since(start)
	return try
}

func (p *parser) with(to []syntax.Node) []syntax.Node {
	p.next()
	var items []syntax.Node
	item := func() {
		start := p.start
		value := p.expression()
		if p.accept("as") {
			target := p.operand()
			value = p.assign(p.since(start), target, value)
		}
		items = append(items, value)
	}
	isBracketed := p.text == "(" && p.attempt(func() bool {
		p.next()
		p.separated(")", item)
		return p.text == ":"
	})
	if !isBracketed {
		items = nil
		for item(); p.accept(","); {
			item()
		}
	}
	return p.block(append(to, items...))
}

func (p *parser) line(to []syntax.Node) []syntax.Node {
	for to = p.simple(to); p.accept(";") && p.kind != endOfLine; {
		to = p.simple(to)
	}
	p.endLine()
	return to
}

func (p *parser) simple(to []syntax.Node) []syntax.Node {
	start, word := p.start, p.text
	switch {
	case p.kind != keyword && word != "type":
	case p.accept("pass"), word == "type" && p.attempt(p.skipAlias):
		return to
	case p.accept("break"), p.accept("continue"):
		return append(to, &syntax.Jump{Span: p.since(start), IsBreak: word == "break"})
	case p.accept("return"):
		value := p.optionalValues()
		return append(to, &syntax.Return{Span: p.since(start), Value: value})
	case p.accept("raise"):
		value := p.optionalValues()
		if p.accept("from") {
			to = append(to, p.expression())
		}
		return append(to, &syntax.Throw{Span: p.since(start), Value: value})
	case p.accept("assert"):
		return append(to, p.assertion(start))
	case p.accept("del"):
		return deletions(to, asTarget(p.tuple((*parser).operand)))
	case p.accept("global"), p.accept("nonlocal"):
		p.declareOuter()
		return to
	case p.accept("import"):
		return p.imports(to)
	case p.accept("from"):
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
	p.expect("=")
	p.expression()
	return true
}

func (p *parser) assertion(start int) syntax.Node {
	test := p.expression()
	throw := &syntax.Throw{}
	if p.accept(",") {
		throw.Value = p.expression()
	}
	throw.Span = p.since(start)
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
	for more := true; more; more = p.accept(",") {
		p.outerNames[p.name().ID] = true
	}
}

func (p *parser) assignment() syntax.Node {
	start := p.start
	value := p.values()
	if p.accept(":") {
		if p.expression(); p.text != "=" {
			return p.assign(p.since(start), value, &syntax.Null{Span: value.Place()})
		}
	}
	if symbol, isUpdate := strings.CutSuffix(p.text, "="); isUpdate && symbol != "" {
		level, operator := infix(symbol)
		if level < levelUnion {
			syntax.Fail(p.start, "expected the end of the line")
		}
		p.next()
		right := p.values()
		return p.assign(p.since(start), value, syntax.Join(p.since(start), operator, syntax.Again(value), right))
	}
	var targets []syntax.Node
	for p.accept("=") {
		targets = append(targets, value)
		value = p.values()
	}
	for _, target := range slices.Backward(targets) {
		value = p.assign(p.since(target.Place().Start), target, value)
	}
	return value
}

func (p *parser) dottedName() string {
	parts := []string{p.name().ID}
	for p.accept(".") {
		parts = append(parts, p.name().ID)
	}
	return strings.Join(parts, ".")
}

func (p *parser) imports(to []syntax.Node) []syntax.Node {
	for more := true; more; more = p.accept(",") {
		start := p.start
		target := &syntax.Name{Span: syntax.Span{Start: start, End: p.end}, ID: p.text}
		module := p.dottedName()
		if p.accept("as") {
			target = p.name()
		} else {
			module = target.ID
		}
		to = append(to, p.assign(p.since(start), target, &syntax.Import{Span: p.since(start), Module: module}))
	}
	return to
}

func (p *parser) importsFrom(to []syntax.Node) []syntax.Node {
	start, dots := p.start, 0
	for ; p.text == "." || p.text == "..."; p.next() {
		dots += len(p.text)
	}
	module := &syntax.Import{Module: strings.Repeat(".", dots)}
	if dots == 0 || p.text != "import" {
		module.Module += p.dottedName()
	}
	module.Span = p.since(start)
	if p.expect("import"); p.accept("*") {
		return append(to, module)
	}
	item := func() {
		member := p.name()
		target := member
		if p.accept("as") {
			target = p.name()
		}
		to = append(to, p.assign(p.since(member.Start), target, &syntax.Member{Span: member.Span, Of: module, Name: member.ID}))
	}
	if p.accept("(") {
		p.separated(")", item)
		return to
	}
	for item(); p.accept(","); {
		item()
	}
	return to
}
