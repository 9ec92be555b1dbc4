package javascript

import "github.com/bulkhead-lint/bulkhead/internal/code/syntax"

func (p *parser) block(to []syntax.Node) []syntax.Node {
	for p.expect("{"); !p.accept("}"); {
		to = p.statement(to)
	}
	return to
}

func (p *parser) statement(to []syntax.Node) []syntax.Node {
	start := p.start
	p.Enter(start)
	defer p.Leave()
	switch p.text {
	case "{":
		return p.block(to)
	case ";", "debugger":
		p.next()
		return to
	case "if":
		return append(to, p.branch())
	case "for":
		return p.loop(to)
	case "while", "do":
		return append(to, p.while())
	case "switch":
		return p.cases(to)
	case "try":
		return append(to, p.try())
	case "with":
		p.next()
		return p.statement(append(to, p.parenthesized()))
	case "return", "throw", "break", "continue":
		return append(to, p.exit())
	case "export":
		return p.export(to)
	case "import":
		if after := p.peek().text; after != "(" && after != "." {
			return p.imports(to)
		}
	case "const":
		if p.hasTypes && p.peek().text == "enum" {
			p.next()
			return p.statement(to)
		}
	case "type", "interface", "enum", "namespace", "module", "global", "declare", "abstract":
		if with, isRead := p.typeDeclaration(to); isRead {
			return with
		}
	}
	return p.simple(to)
}

func (p *parser) simple(to []syntax.Node) []syntax.Node {
	start, isName := p.start, p.kind == name
	switch {
	case p.startsDefinition():
		target, value := p.definition()
		if value == nil {
			return to
		} else if target != nil {
			value = p.declare(start, target, value)
		}
		return append(to, value)
	case p.acceptDeclarer():
		to = p.variables(to, p.pattern(), 0)
	default:
		end := p.end
		first := p.assignment(0)
		if isLabel := isName && p.previousEnd == end; isLabel && p.accept(":") {
			return p.statement(to)
		}
		if to = append(to, first); p.accept(",") {
			to = p.expressions(to, 0)
		}
	}
	p.semicolon()
	return to
}

// acceptDeclarer passes const, let, var, using or await using.
func (p *parser) acceptDeclarer() bool {
	switch p.text {
	case "const", "var":
	case "let":
		if after := p.peek(); after.kind != name && after.text != "[" && after.text != "{" {
			return false
		}
	case "using":
		// `for (using of a)` declares nothing.
		if first, second := p.peekTwo(); first.kind != name || first.startsLine || first.text == "of" && second.text != "=" && second.text != "of" {
			return false
		}
	case "await":
		if p.peek().text != "using" {
			return false
		}
		p.next()
		return p.acceptDeclarer()
	default:
		return false
	}
	p.next()
	return true
}

// variables reads on from the first target.
func (p *parser) variables(to []syntax.Node, target syntax.Node, s setting) []syntax.Node {
	for ; ; target = p.pattern() {
		_ = p.hasTypes && !p.startsLine && p.accept("!")
		var value syntax.Node
		if p.annotation(); p.accept("=") {
			value = p.assignment(s)
		} else {
			value = &syntax.Null{Span: target.Place()}
		}
		if to = append(to, p.declare(target.Place().Start, target, value)); !p.accept(",") {
			return to
		}
	}
}

func (p *parser) exit() syntax.Node {
	start, word := p.start, p.text
	p.next()
	var value syntax.Node
	if !p.endsStatement() {
		value = p.expression()
	}
	at := p.since(start)
	p.semicolon()
	switch word {
	case "return":
		return &syntax.Return{Span: at, Value: value}
	case "throw":
		return &syntax.Throw{Span: at, Value: value}
	}
	return &syntax.Jump{Span: at, IsBreak: word == "break"}
}

func (p *parser) branch() syntax.Node {
	start := p.start
	p.next()
	branch := &syntax.If{Test: p.parenthesized(), Then: p.statement(nil)}
	if p.accept("else") {
		branch.Else = p.statement(nil)
	}
	branch.Span = p.since(start)
	return branch
}

func (p *parser) while() syntax.Node {
	start := p.start
	if p.accept("while") {
		test, body := p.parenthesized(), p.statement(nil)
		return &syntax.Loop{Span: p.since(start), Test: test, Body: body}
	}
	p.next()
	body := p.statement(nil)
	p.expect("while")
	test := p.parenthesized()
	p.accept(";")
	at := test.Place()
	leave := &syntax.If{Span: at, Test: &syntax.Not{Span: at, Of: test}, Then: []syntax.Node{&syntax.Jump{Span: at, IsBreak: true}}}
	return &syntax.Loop{Span: p.since(start), Body: append(body, leave)}
}

func (p *parser) loop(to []syntax.Node) []syntax.Node {
	start, loop := p.start, &syntax.Loop{}
	p.next()
	p.accept("await")
	p.expect("(")
	var first syntax.Node
	var steps []syntax.Node
	isDeclared := p.acceptDeclarer()
	if isDeclared {
		first = p.pattern()
	} else if p.text != ";" {
		first = p.assignment(beforeIn)
	}
	switch {
	case p.accept("of"):
		loop.Item, loop.Over = asTarget(first), p.expression()
	case p.accept("in"):
		loop.Key, loop.Over = asTarget(first), p.expression()
	default:
		if isDeclared {
			to = p.variables(to, first, beforeIn)
		} else if first != nil {
			if to = append(to, first); p.accept(",") {
				to = p.expressions(to, beforeIn)
			}
		}
		if p.expect(";"); p.text != ";" {
			loop.Test = p.expression()
		}
		if p.expect(";"); p.text != ")" {
			steps = p.expressions(nil, 0)
		}
	}
	p.expect(")")
	loop.Body = append(p.statement(nil), steps...)
	loop.Span = p.since(start)
	return append(to, loop)
}

func (p *parser) cases(to []syntax.Node) []syntax.Node {
	p.next()
	to, subject := syntax.Subject(to, p.parenthesized())
	var cases []syntax.Case
	for p.expect("{"); !p.accept("}"); {
		start, arm := p.start, syntax.Case{}
		if !p.accept("default") {
			p.expect("case")
			value := p.assignment(beforeColon)
			if p.accept(",") {
				value = syntax.Unfollowed(value.Place(), p.expressions([]syntax.Node{value}, beforeColon)...)
			}
			arm.Test = syntax.Join(p.since(start), syntax.Equal, subject, value)
		}
		for p.expect(":"); p.text != "case" && p.text != "default" && p.text != "}"; {
			arm.Body = p.statement(arm.Body)
		}
		arm.Span, arm.FallsThrough = p.since(start), !leaves(arm.Body, 2)
		cases = append(cases, arm)
	}
	return syntax.Switch(to, cases, p.previousEnd)
}

// leaves reports whether a body plainly never reaches its end, looking into some levels of branches.
func leaves(body []syntax.Node, levels int) bool {
	if len(body) == 0 {
		return false
	}
	switch last := body[len(body)-1].(type) {
	case *syntax.Jump, *syntax.Return, *syntax.Throw:
		return true
	case *syntax.If:
		return levels > 0 && leaves(last.Then, levels-1) && leaves(last.Else, levels-1)
	}
	return false
}

func (p *parser) try() syntax.Node {
	start := p.start
	p.next()
	try := &syntax.Try{Body: p.block(nil)}
	if from := p.start; p.accept("catch") {
		var handler syntax.Handler
		if p.accept("(") {
			handler.Name = p.pattern()
			p.annotation()
			p.expect(")")
		}
		handler.Body = p.block(nil)
		handler.Span = p.since(from)
		try.Handlers = []syntax.Handler{handler}
	}
	if p.text == "finally" || try.Handlers == nil {
		p.expect("finally")
		try.Finally = p.block(nil)
	}
	try.Span = p.since(start)
	return try
}
