package javascript

import "github.com/bulkhead-lint/bulkhead/internal/code/syntax"

func (p *parser) block(to []syntax.Node) []syntax.Node {
	for p.Expect("{"); !p.Accept("}"); {
		to = p.statement(to)
	}
	return to
}

func (p *parser) statement(to []syntax.Node) []syntax.Node {
	start := p.Start
	p.Enter(start)
	defer p.Leave()
	switch p.Text {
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
		if after := p.peek().Text; after != "(" && after != "." {
			return p.imports(to)
		}
	case "const":
		if p.hasTypes && p.peek().Text == "enum" {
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
	start, isName := p.Start, p.kind == name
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
		end := p.End
		first := p.assignment(0)
		if isLabel := isName && p.PreviousEnd == end; isLabel && p.Accept(":") {
			return p.statement(to)
		}
		if to = append(to, first); p.Accept(",") {
			to = p.expressions(to, 0)
		}
	}
	p.semicolon()
	return to
}

// acceptDeclarer passes const, let, var, using or await using.
func (p *parser) acceptDeclarer() bool {
	switch p.Text {
	case "const", "var":
	case "let":
		if after := p.peek(); after.kind != name && after.Text != "[" && after.Text != "{" {
			return false
		}
	case "using":
		// `for (using of a)` declares nothing.
		if first, second := p.peekTwo(); first.kind != name || first.startsLine || first.Text == "of" && second.Text != "=" && second.Text != "of" {
			return false
		}
	case "await":
		if p.peek().Text != "using" {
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
		_ = p.hasTypes && !p.startsLine && p.Accept("!")
		var value syntax.Node
		if p.annotation(); p.Accept("=") {
			value = p.assignment(s)
		} else {
			value = &syntax.Null{Span: target.Place()}
		}
		if to = append(to, p.declare(target.Place().Start, target, value)); !p.Accept(",") {
			return to
		}
	}
}

func (p *parser) exit() syntax.Node {
	start, word := p.Start, p.Text
	p.next()
	var value syntax.Node
	if !p.endsStatement() {
		value = p.expression()
	}
	at := p.Since(start)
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
	start := p.Start
	p.next()
	branch := &syntax.If{Test: p.parenthesized(), Then: p.statement(nil)}
	if p.Accept("else") {
		branch.Else = p.statement(nil)
	}
	branch.Span = p.Since(start)
	return branch
}

func (p *parser) while() syntax.Node {
	start := p.Start
	if p.Accept("while") {
		test, body := p.parenthesized(), p.statement(nil)
		return &syntax.Loop{Span: p.Since(start), Test: test, Body: body}
	}
	p.next()
	body := p.statement(nil)
	p.Expect("while")
	test := p.parenthesized()
	p.Accept(";")
	at := test.Place()
	leave := &syntax.If{Span: at, Test: &syntax.Not{Span: at, Of: test}, Then: []syntax.Node{&syntax.Jump{Span: at, IsBreak: true}}}
	return &syntax.Loop{Span: p.Since(start), Body: append(body, leave)}
}

func (p *parser) loop(to []syntax.Node) []syntax.Node {
	start, loop := p.Start, &syntax.Loop{}
	p.next()
	p.Accept("await")
	p.Expect("(")
	var first syntax.Node
	var steps []syntax.Node
	isDeclared := p.acceptDeclarer()
	if isDeclared {
		first = p.pattern()
	} else if p.Text != ";" {
		first = p.assignment(beforeIn)
	}
	switch {
	case p.Accept("of"):
		loop.Item, loop.Over = asTarget(first), p.expression()
	case p.Accept("in"):
		loop.Key, loop.Over = asTarget(first), p.expression()
	default:
		if isDeclared {
			to = p.variables(to, first, beforeIn)
		} else if first != nil {
			if to = append(to, first); p.Accept(",") {
				to = p.expressions(to, beforeIn)
			}
		}
		if p.Expect(";"); p.Text != ";" {
			loop.Test = p.expression()
		}
		if p.Expect(";"); p.Text != ")" {
			steps = p.expressions(nil, 0)
		}
	}
	p.Expect(")")
	loop.Body = append(p.statement(nil), steps...)
	loop.Span = p.Since(start)
	return append(to, loop)
}

func (p *parser) cases(to []syntax.Node) []syntax.Node {
	p.next()
	to, subject := syntax.Subject(to, p.parenthesized())
	var cases []syntax.Case
	for p.Expect("{"); !p.Accept("}"); {
		start, arm := p.Start, syntax.Case{}
		if !p.Accept("default") {
			p.Expect("case")
			value := p.assignment(beforeColon)
			if p.Accept(",") {
				value = syntax.Unfollowed(value.Place(), p.expressions([]syntax.Node{value}, beforeColon)...)
			}
			arm.Test = syntax.Join(p.Since(start), syntax.Equal, subject, value)
		}
		for p.Expect(":"); p.Text != "case" && p.Text != "default" && p.Text != "}"; {
			arm.Body = p.statement(arm.Body)
		}
		arm.Span, arm.FallsThrough = p.Since(start), !leaves(arm.Body, 2)
		cases = append(cases, arm)
	}
	return syntax.Switch(to, cases, p.PreviousEnd)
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
	start := p.Start
	p.next()
	try := &syntax.Try{Body: p.block(nil)}
	if from := p.Start; p.Accept("catch") {
		var handler syntax.Handler
		if p.Accept("(") {
			handler.Name = p.pattern()
			p.annotation()
			p.Expect(")")
		}
		handler.Body = p.block(nil)
		handler.Span = p.Since(from)
		try.Handlers = []syntax.Handler{handler}
	}
	if p.Text == "finally" || try.Handlers == nil {
		p.Expect("finally")
		try.Finally = p.block(nil)
	}
	try.Span = p.Since(start)
	return try
}
