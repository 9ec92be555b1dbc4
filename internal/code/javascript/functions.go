package javascript

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// arrow reads an arrow function, or gives nil. One that starts with its parameter is left to the caller.
func (p *parser) arrow(s setting) (function syntax.Node) {
	start, isAsync := p.Start, p.Text == "async"
	if !p.mayStartArrow() {
		return nil
	}
	var parameters []syntax.Parameter
	isArrow := p.attempt(arrowFunction, func() bool {
		if isAsync {
			p.next()
		}
		if p.kind == name {
			parameters = []syntax.Parameter{{Target: p.name()}}
			return p.Accept("=>")
		}
		p.typeParameters()
		parameters = p.parameters().list
		mayBeElse := p.Text == ":" && s&beforeColon != 0
		if p.annotation(); !p.Accept("=>") {
			return false
		}
		// In `a ? (b) : c => d` the colon starts no type.
		if mayBeElse {
			function = p.arrowBody(start, parameters, s)
		}
		return !mayBeElse || p.Text == ":"
	})
	if !isArrow {
		return nil
	}
	if function == nil {
		function = p.arrowBody(start, parameters, s)
	}
	return function
}

func (p *parser) mayStartArrow() bool {
	switch p.Text {
	case "(":
		return p.mayStartParameters()
	case "async":
		after := p.peek()
		return !after.startsLine && (after.kind == name || after.Text == "(" || after.Text == "<")
	case "<":
		if !p.hasTypes || !p.hasJSX {
			return p.hasTypes
		}
		first, second := p.peekTwo()
		return first.Text == "const" || first.kind == name && (second.Text == "," || second.Text == "extends" || second.Text == "=")
	}
	return false
}

// mayStartParameters spares most parentheses an attempt.
func (p *parser) mayStartParameters() bool {
	first, second := p.peekTwo()
	switch first.Text {
	case ")", "...", "[", "{":
		return true
	}
	switch second.Text {
	case ")", ",", "=", ":", "?":
		return first.kind == name || first.Text == "this"
	}
	return false
}

// peekTwo looks past a word only, as anything else may start text.
func (p *parser) peekTwo() (first, second cursor) {
	before := p.cursor
	p.next()
	if first = p.cursor; first.isWord() {
		second = p.peek()
	}
	p.cursor = before
	return first, second
}

func (p *parser) arrowBody(start int, parameters []syntax.Parameter, s setting) syntax.Node {
	var body []syntax.Node
	if p.Text == "{" {
		body = p.block(nil)
	} else {
		value := p.assignment(s)
		body = []syntax.Node{&syntax.Return{Span: value.Place(), Value: value}}
	}
	return &syntax.Function{Span: p.Since(start), Parameters: parameters, Body: body}
}

type signature struct {
	list       []syntax.Parameter
	decorators []syntax.Node
	// properties assign to this the parameters that TypeScript makes fields.
	properties []syntax.Node
}

func (p *parser) parameters() (read signature) {
	p.Expect("(")
	p.Separated(")", func() {
		read.decorators = p.decorators(read.decorators)
		if p.hasTypes && p.Accept("this") {
			p.annotation()
			return
		}
		isProperty := p.hasTypes && p.modifiers().isAny
		parameter := syntax.Parameter{IsRest: p.Accept("..."), Target: p.pattern()}
		_ = p.hasTypes && p.Accept("?")
		if parameter.Type = p.annotation(); p.Accept("=") {
			parameter.Default = p.assignment(0)
		}
		read.list = append(read.list, parameter)
		if n, isName := parameter.Target.(*syntax.Name); isName && isProperty {
			field := &syntax.Member{Span: n.Span, Of: &syntax.Name{Span: n.Span, ID: "this"}, Name: n.ID}
			read.properties = append(read.properties, &syntax.Assign{Span: n.Span, Target: field, Value: n})
		}
	})
	return read
}

func (p *parser) pattern() syntax.Node {
	p.Enter(p.Start)
	defer p.Leave()
	switch p.Text {
	case "[":
		return p.array(p.patternItem)
	case "{":
		return p.object(p.patternProperty)
	}
	return p.name()
}

func (p *parser) patternItem() syntax.Entry {
	isSpread := p.Accept("...")
	return syntax.Entry{Value: p.withDefault(p.pattern()), IsSpread: isSpread}
}

func (p *parser) patternProperty() syntax.Entry {
	if p.Text == "..." {
		return p.patternItem()
	}
	isName := p.kind == name
	key := p.key()
	if isName && p.Text != ":" {
		return syntax.Entry{Key: key, Value: p.withDefault(keyName(key))}
	}
	p.Expect(":")
	return syntax.Entry{Key: key, Value: p.withDefault(p.pattern())}
}

func (p *parser) withDefault(target syntax.Node) syntax.Node {
	if !p.Accept("=") {
		return target
	}
	value := p.assignment(0)
	return &syntax.Assign{Span: p.Since(target.Place().Start), Target: target, Value: value}
}

func (p *parser) startsDefinition() bool {
	if p.Text == "async" {
		after := p.peek()
		return after.Text == "function" && !after.startsLine
	}
	return p.Text == "function" || p.Text == "class" || p.Text == "@"
}

// definition reads a function or a class. Its name may be nil, and the value of an overload is.
func (p *parser) definition() (target *syntax.Name, value syntax.Node) {
	start := p.Start
	p.Enter(start)
	defer p.Leave()
	decorators := p.decorators(nil)
	_ = p.Accept("export") && p.Accept("default")
	decorators = p.decorators(decorators)
	_ = p.Accept("abstract") || p.Accept("async")
	isClass := p.Accept("class")
	if !isClass {
		p.Expect("function")
		p.Accept("*")
	}
	if p.kind == name && (p.Text != "implements" || !p.peek().isWord()) {
		target = p.name()
	}
	if isClass {
		return target, p.class(start, decorators)
	}
	return target, p.function(start, nil)
}

// function reads from the parameters on, and gives nil if TypeScript has no body there.
func (p *parser) function(start int, decorators []syntax.Node) syntax.Node {
	p.typeParameters()
	read := p.parameters()
	if p.annotation(); p.hasTypes && p.Text != "{" {
		p.semicolon()
		return nil
	}
	body := p.block(read.properties)
	return &syntax.Function{Span: p.Since(start), Parameters: read.list, Body: body, Decorators: slices.Concat(decorators, read.decorators)}
}

// method hides an accessor in an Other, as the member's value is not the function.
func (p *parser) method(start int, m modifiers, decorators []syntax.Node) syntax.Node {
	function := p.function(start, decorators)
	if m.isAccessor && function != nil {
		return syntax.Unfollowed(function.Place(), function)
	}
	return function
}

// decorators stop before a bracket, which starts the key of a member.
func (p *parser) decorators(to []syntax.Node) []syntax.Node {
	for p.Accept("@") {
		start := p.Start
		p.Enter(start)
		value := p.primary()
		for p.acceptTypeArguments(); p.Text == "." || p.Text == "("; p.acceptTypeArguments() {
			if p.Accept(".") {
				member := p.word().ID
				value = &syntax.Member{Span: p.Since(start), Of: value, Name: member}
			} else {
				value = p.call(start, value)
			}
		}
		p.Leave()
		to = append(to, value)
	}
	return to
}

type modifiers struct{ isAny, isAccessor, isAmbient bool }

func (p *parser) modifiers() (read modifiers) {
	for {
		word, mayEndLine := p.Text, false
		switch word {
		case "get", "set", "static":
			mayEndLine = true
		case "async", "accessor", "public", "private", "protected", "readonly", "override", "abstract", "declare":
		default:
			p.Accept("*")
			return read
		}
		isAccessor := word == "get" || word == "set"
		if after := p.peek(); !after.startsKey() && (after.Text != "*" || isAccessor) || after.startsLine && !mayEndLine {
			return read
		}
		p.next()
		read = modifiers{isAny: true, isAccessor: isAccessor, isAmbient: read.isAmbient || word == "abstract" || word == "declare"}
		if isAccessor {
			return read
		}
	}
}

func (p *parser) class(start int, decorators []syntax.Node) syntax.Node {
	class := &syntax.Class{Decorators: decorators}
	if p.typeParameters(); p.Accept("extends") {
		from := p.Start
		class.Bases = []syntax.Node{p.suffixes(from, p.primary(), true)}
		if p.hasTypes && p.isAngle('<') {
			p.typeArguments()
		}
	}
	for p.hasTypes && (p.Accept("implements") || p.Accept(",")) {
		p.typeName()
	}
	for p.Expect("{"); !p.Accept("}"); {
		if !p.Accept(";") {
			class.Body = p.member(class.Body)
		}
	}
	class.Span = p.Since(start)
	return class
}

func (p *parser) member(to []syntax.Node) []syntax.Node {
	start := p.Start
	if p.Text == "static" && p.peek().Text == "{" {
		p.next()
		body := p.block(nil)
		return append(to, syntax.Unfollowed(p.Since(start), &syntax.Function{Span: p.Since(start), Body: body}))
	}
	decorators, m := p.decorators(nil), p.modifiers()
	if p.hasTypes && p.Text == "[" {
		if _, second := p.peekTwo(); second.Text == ":" {
			p.next()
			p.bracketedKeyType()
			p.annotation()
			return to
		}
	}
	key := p.key()
	_ = p.hasTypes && (p.Accept("?") || p.Accept("!"))
	var value syntax.Node = &syntax.Null{Span: key.Place()}
	if p.Text == "(" || p.Text == "<" {
		value = p.method(start, m, decorators)
	} else {
		if p.annotation(); p.Accept("=") {
			value = p.assignment(0)
		}
		p.semicolon()
		if decorators != nil {
			to = append(to, syntax.Unfollowed(p.Since(start), decorators...))
		}
	}
	if value == nil || m.isAmbient {
		return to
	}
	target := keyName(key)
	if target == nil {
		target = &syntax.Index{Span: key.Place(), Of: &syntax.Name{Span: key.Place(), ID: "this"}, Key: key}
	}
	return append(to, p.declare(start, target, value))
}
