package javascript

import "github.com/bulkhead-lint/bulkhead/internal/code/syntax"

// annotation reads `: T` if it is there.
func (p *parser) annotation() syntax.Node {
	if !p.hasTypes || !p.Accept(":") {
		return nil
	}
	return p.anyType()
}

// anyType passes a type. It gives its name if it has just one beside null and undefined.
func (p *parser) anyType() syntax.Node {
	p.Enter(p.Start)
	defer p.Leave()
	_ = p.Accept("|") || p.Accept("&")
	var named syntax.Node
	count := 0
	for more := true; more; more = p.Accept("|") || p.Accept("&") {
		isAbsent := p.Text == "null" || p.Text == "undefined"
		if operand := p.typeOperand(); !isAbsent {
			named, count = operand, count+1
		}
	}
	if word := p.Text; !p.startsLine && (p.Accept("extends") || p.Accept("is")) {
		// Without the branches this is a predicate, or the bound of an infer.
		if p.anyType(); word == "extends" && p.Accept("?") {
			p.anyType()
			p.Expect(":")
			p.anyType()
		}
		return nil
	}
	if count != 1 {
		return nil
	}
	return named
}

func (p *parser) typeOperand() syntax.Node {
	for p.isTypePrefix() {
		p.next()
	}
	named := p.primaryType()
	for !p.startsLine && p.Accept("[") {
		if named = nil; p.Text != "]" {
			p.anyType()
		}
		p.Expect("]")
	}
	return named
}

func (p *parser) isTypePrefix() bool {
	switch p.Text {
	case "typeof", "keyof", "readonly", "unique", "infer", "-":
		return true
	case "abstract":
		return p.peek().Text == "new"
	case "asserts":
		after := p.peek()
		return after.isWord() && !after.startsLine && after.Text != "is"
	}
	return false
}

func (p *parser) primaryType() syntax.Node {
	switch {
	case p.Accept("new"), p.Text == "<":
		p.typeParameters()
		p.parameters()
		p.Expect("=>")
		p.anyType()
	case p.Text == "(":
		isFunction := p.mayStartParameters() && p.attempt(functionType, func() bool { p.parameters(); return p.Accept("=>") })
		if !isFunction {
			p.next()
		}
		if p.anyType(); !isFunction {
			p.Expect(")")
		}
	case p.Accept("["):
		p.Separated("]", p.tupleMember)
	case p.Text == "{":
		p.objectType()
	case p.kind == quote || p.kind == backtick:
		p.literal((*parser).anyType)
	case p.kind == number:
		p.next()
	default:
		return p.typeName()
	}
	return nil
}

func (p *parser) typeName() syntax.Node {
	start := p.Start
	first := p.word()
	var named syntax.Node = first
	if first.ID == "import" && p.Accept("(") {
		p.Separated(")", func() { p.anyType() })
	}
	for p.Accept(".") {
		member := p.word().ID
		named = &syntax.Member{Span: p.Since(start), Of: named, Name: member}
	}
	if !p.startsLine && (p.Text == "<" || p.Text == "<<") {
		p.typeArguments()
	}
	return named
}

func (p *parser) tupleMember() {
	p.Accept("...")
	p.anyType()
	p.Accept("?")
	if p.Accept(":") {
		p.Accept("...")
		p.anyType()
	}
}

func (p *parser) objectType() {
	for p.Expect("{"); !p.Accept("}"); {
		_ = p.Accept("+") || p.Accept("-")
		for (p.Text == "readonly" || p.Text == "get" || p.Text == "set") && p.peek().startsKey() {
			p.next()
		}
		if p.Accept("[") {
			p.bracketedKeyType()
		} else if p.Text != "(" && p.Text != "<" {
			p.key()
		}
		_ = p.Accept("+") || p.Accept("-")
		if p.Accept("?"); p.Text == "(" || p.Text == "<" {
			p.typeParameters()
			p.parameters()
		}
		if p.annotation(); !p.Accept(",") {
			p.semicolon()
		}
	}
}

// bracketedKeyType passes the rest of `[a.b]`, `[k: T]` or `[K in T as U]`.
func (p *parser) bracketedKeyType() {
	for p.anyType(); p.Accept(":") || p.Accept("in") || p.Accept("as"); {
		p.anyType()
	}
	p.Accept(",")
	p.Expect("]")
}

// angled reads items between angle brackets.
func (p *parser) angled(item func()) {
	p.cutAngle('<')
	p.next()
	for item(); p.Accept(",") && !p.isAngle('>'); {
		item()
	}
	p.cutAngle('>')
	p.next()
}

func (p *parser) typeArguments() { p.angled(func() { p.anyType() }) }

func (p *parser) typeParameters() {
	if !p.hasTypes || p.Text != "<" {
		return
	}
	p.angled(func() {
		for p.Text == "const" || p.Text == "in" || p.Text == "out" && p.peek().kind == name {
			p.next()
		}
		if p.name(); p.Accept("extends") {
			p.anyType()
		}
		if p.Accept("=") {
			p.anyType()
		}
	})
}

// acceptTypeArguments tells `f<T>(a)` from `f < T > a` by what follows.
func (p *parser) acceptTypeArguments() bool {
	return p.hasTypes && (p.Text == "<" || p.Text == "<<") && p.attempt(typeArguments, func() bool {
		p.typeArguments()
		switch {
		case p.Text == "(" || p.kind == backtick:
			return true
		case p.Text == "+", p.Text == "-", p.Text == "<", p.isAngle('>'), p.at(p.PreviousEnd) == '=':
			return false
		}
		level, _ := infix(p.Text)
		return p.startsLine || level > 0 || !p.startsExpression()
	})
}

// typeDeclaration adds what only TypeScript declares, if that follows.
func (p *parser) typeDeclaration(to []syntax.Node) (_ []syntax.Node, isRead bool) {
	start, word := p.Start, p.Text
	after := p.peek()
	if !p.hasTypes || word != "enum" && (after.startsLine || !continuesDeclaration(word, after)) {
		return to, false
	}
	switch p.next(); word {
	case "declare":
		p.statement(nil)
	case "abstract":
		to = p.statement(to)
	case "enum":
		to = append(to, p.enum(start))
	case "type":
		p.name()
		p.typeParameters()
		p.Expect("=")
		p.anyType()
		p.semicolon()
	case "interface":
		p.name()
		p.typeParameters()
		for p.Accept("extends") || p.Accept(",") {
			p.typeName()
		}
		p.objectType()
	default:
		if word != "global" {
			p.primaryType()
		}
		if p.Text == "{" {
			return p.block(to), true
		}
		p.semicolon()
	}
	return to, true
}

func continuesDeclaration(word string, after cursor) bool {
	switch word {
	case "declare":
		return after.isWord() && after.Text != "in" && after.Text != "instanceof" && after.Text != "as"
	case "abstract":
		return after.Text == "class"
	case "module":
		return after.kind == quote || after.kind == name && after.Text != "as"
	case "global":
		return after.Text == "{"
	}
	return after.kind == name
}

func (p *parser) enum(start int) syntax.Node {
	target, object := p.name(), &syntax.Object{}
	p.Expect("{")
	p.Separated("}", func() {
		key := p.key()
		entry := syntax.Entry{Key: key, Value: &syntax.Other{Span: key.Place()}}
		if p.Accept("=") {
			entry.Value = p.assignment(0)
		}
		object.Entries = append(object.Entries, entry)
	})
	object.Span = p.Since(start)
	return p.declare(start, target, object)
}
