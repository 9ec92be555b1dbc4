package javascript

import "github.com/bulkhead-lint/bulkhead/internal/code/syntax"

// annotation reads `: T` if it is there.
func (p *parser) annotation() syntax.Node {
	if !p.hasTypes || !p.accept(":") {
		return nil
	}
	return p.anyType()
}

// anyType passes a type. It gives its name if it has just one beside null and undefined.
func (p *parser) anyType() syntax.Node {
	p.Enter(p.start)
	defer p.Leave()
	_ = p.accept("|") || p.accept("&")
	var named syntax.Node
	count := 0
	for more := true; more; more = p.accept("|") || p.accept("&") {
		isAbsent := p.text == "null" || p.text == "undefined"
		if operand := p.typeOperand(); !isAbsent {
			named, count = operand, count+1
		}
	}
	if word := p.text; !p.startsLine && (p.accept("extends") || p.accept("is")) {
		// Without the branches this is a predicate, or the bound of an infer.
		if p.anyType(); word == "extends" && p.accept("?") {
			p.anyType()
			p.expect(":")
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
	for !p.startsLine && p.accept("[") {
		if named = nil; p.text != "]" {
			p.anyType()
		}
		p.expect("]")
	}
	return named
}

func (p *parser) isTypePrefix() bool {
	switch p.text {
	case "typeof", "keyof", "readonly", "unique", "infer", "-":
		return true
	case "abstract":
		return p.peek().text == "new"
	case "asserts":
		after := p.peek()
		return after.isWord() && !after.startsLine && after.text != "is"
	}
	return false
}

func (p *parser) primaryType() syntax.Node {
	switch {
	case p.accept("new"), p.text == "<":
		p.typeParameters()
		p.parameters()
		p.expect("=>")
		p.anyType()
	case p.text == "(":
		isFunction := p.mayStartParameters() && p.attempt(functionType, func() bool { p.parameters(); return p.accept("=>") })
		if !isFunction {
			p.next()
		}
		if p.anyType(); !isFunction {
			p.expect(")")
		}
	case p.accept("["):
		p.separated("]", p.tupleMember)
	case p.text == "{":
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
	start := p.start
	first := p.word()
	var named syntax.Node = first
	if first.ID == "import" && p.accept("(") {
		p.separated(")", func() { p.anyType() })
	}
	for p.accept(".") {
		member := p.word().ID
		named = &syntax.Member{Span: p.since(start), Of: named, Name: member}
	}
	if !p.startsLine && (p.text == "<" || p.text == "<<") {
		p.typeArguments()
	}
	return named
}

func (p *parser) tupleMember() {
	p.accept("...")
	p.anyType()
	p.accept("?")
	if p.accept(":") {
		p.accept("...")
		p.anyType()
	}
}

func (p *parser) objectType() {
	for p.expect("{"); !p.accept("}"); {
		_ = p.accept("+") || p.accept("-")
		for (p.text == "readonly" || p.text == "get" || p.text == "set") && p.peek().startsKey() {
			p.next()
		}
		if p.accept("[") {
			p.bracketedKeyType()
		} else if p.text != "(" && p.text != "<" {
			p.key()
		}
		_ = p.accept("+") || p.accept("-")
		if p.accept("?"); p.text == "(" || p.text == "<" {
			p.typeParameters()
			p.parameters()
		}
		if p.annotation(); !p.accept(",") {
			p.semicolon()
		}
	}
}

// bracketedKeyType passes the rest of `[a.b]`, `[k: T]` or `[K in T as U]`.
func (p *parser) bracketedKeyType() {
	for p.anyType(); p.accept(":") || p.accept("in") || p.accept("as"); {
		p.anyType()
	}
	p.accept(",")
	p.expect("]")
}

// angled reads items between angle brackets.
func (p *parser) angled(item func()) {
	p.cutAngle('<')
	p.next()
	for item(); p.accept(",") && !p.isAngle('>'); {
		item()
	}
	p.cutAngle('>')
	p.next()
}

func (p *parser) typeArguments() { p.angled(func() { p.anyType() }) }

func (p *parser) typeParameters() {
	if !p.hasTypes || p.text != "<" {
		return
	}
	p.angled(func() {
		for p.text == "const" || p.text == "in" || p.text == "out" && p.peek().kind == name {
			p.next()
		}
		if p.name(); p.accept("extends") {
			p.anyType()
		}
		if p.accept("=") {
			p.anyType()
		}
	})
}

// acceptTypeArguments tells `f<T>(a)` from `f < T > a` by what follows.
func (p *parser) acceptTypeArguments() bool {
	return p.hasTypes && (p.text == "<" || p.text == "<<") && p.attempt(typeArguments, func() bool {
		p.typeArguments()
		switch {
		case p.text == "(" || p.kind == backtick:
			return true
		case p.text == "+", p.text == "-", p.text == "<", p.isAngle('>'), p.at(p.previousEnd) == '=':
			return false
		}
		level, _ := infix(p.text)
		return p.startsLine || level > 0 || !p.startsExpression()
	})
}

// typeDeclaration adds what only TypeScript declares, if that follows.
func (p *parser) typeDeclaration(to []syntax.Node) (_ []syntax.Node, isRead bool) {
	start, word := p.start, p.text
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
		p.expect("=")
		p.anyType()
		p.semicolon()
	case "interface":
		p.name()
		p.typeParameters()
		for p.accept("extends") || p.accept(",") {
			p.typeName()
		}
		p.objectType()
	default:
		if word != "global" {
			p.primaryType()
		}
		if p.text == "{" {
			return p.block(to), true
		}
		p.semicolon()
	}
	return to, true
}

func continuesDeclaration(word string, after cursor) bool {
	switch word {
	case "declare":
		return after.isWord() && after.text != "in" && after.text != "instanceof" && after.text != "as"
	case "abstract":
		return after.text == "class"
	case "module":
		return after.kind == quote || after.kind == name && after.text != "as"
	case "global":
		return after.text == "{"
	}
	return after.kind == name
}

func (p *parser) enum(start int) syntax.Node {
	target, object := p.name(), &syntax.Object{}
	p.expect("{")
	p.separated("}", func() {
		key := p.key()
		entry := syntax.Entry{Key: key, Value: &syntax.Other{Span: key.Place()}}
		if p.accept("=") {
			entry.Value = p.assignment(0)
		}
		object.Entries = append(object.Entries, entry)
	})
	object.Span = p.since(start)
	return p.declare(start, target, object)
}
