package python

import "github.com/bulkhead-lint/bulkhead/internal/code/syntax"

// Levels of precedence, from the loosest.
const (
	levelOr = iota + 1
	levelAnd
	levelNot
	levelComparison
	levelUnion
	levelXor
	levelMask
	levelShift
	levelSum
	levelProduct
	levelSign
	levelPower
)

func infix(text string) (level int, operator syntax.Operator) {
	switch text {
	case "or":
		return levelOr, syntax.Or
	case "and":
		return levelAnd, syntax.And
	case "==", "!=", "is":
		return levelComparison, syntax.Equal
	case "in", "not":
		return levelComparison, syntax.In
	case "<", ">", "<=", ">=":
		return levelComparison, 0
	case "|":
		return levelUnion, syntax.Union
	case "^":
		return levelXor, 0
	case "&":
		return levelMask, 0
	case "<<", ">>":
		return levelShift, 0
	case "+":
		return levelSum, syntax.Add
	case "-":
		return levelSum, 0
	case "/":
		return levelProduct, syntax.Divide
	case "%":
		return levelProduct, syntax.Modulo
	case "*", "//", "@":
		return levelProduct, 0
	case "**":
		return levelPower, 0
	}
	return 0, 0
}

func (p *parser) startsExpression() bool {
	switch p.Text {
	case "(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "await", "None", "True", "False":
		return true
	}
	return p.kind == name || p.kind == number || p.kind == quote
}

// values reads what may stand to the right of an assignment.
func (p *parser) values() syntax.Node {
	start := p.Start
	if !p.Accept("yield") {
		return p.tuple((*parser).expression)
	}
	var value syntax.Node
	if p.Accept("from") || p.startsExpression() {
		value = p.tuple((*parser).expression)
	}
	return syntax.Unfollowed(p.Since(start), value)
}

// tuple reads one item, or several without brackets.
func (p *parser) tuple(item func(*parser) syntax.Node) syntax.Node {
	start := p.Start
	first := p.starred(item)
	if p.Text != "," && !first.IsSpread {
		return first.Value
	}
	items := []syntax.Entry{first}
	for p.Accept(",") && p.startsExpression() {
		items = append(items, p.starred(item))
	}
	return &syntax.List{Span: p.Since(start), Items: items}
}

func (p *parser) starred(item func(*parser) syntax.Node) syntax.Entry {
	isSpread := p.Accept("*")
	return syntax.Entry{Value: item(p), IsSpread: isSpread}
}

// operand stops before `in`, as the target of a loop must.
func (p *parser) operand() syntax.Node { return p.binary(levelUnion) }

// named reads an expression that may be `name := value`.
func (p *parser) named() syntax.Node {
	start := p.Start
	value := p.expression()
	if _, isName := value.(*syntax.Name); isName && p.Accept(":=") {
		assigned := p.expression()
		return p.assign(p.Since(start), value, assigned)
	}
	if p.inPattern && p.Accept("as") {
		target := p.name()
		return p.assign(p.Since(start), target, value)
	}
	return value
}

func (p *parser) expression() syntax.Node {
	start := p.Start
	p.Enter(start)
	defer p.Leave()
	if p.Accept("lambda") {
		parameters := p.parameters(":")
		value := p.expression()
		return &syntax.Function{Span: p.Since(start), Parameters: parameters, Body: []syntax.Node{&syntax.Return{Span: value.Place(), Value: value}}}
	}
	value := p.binary(levelOr)
	if p.inPattern || !p.Accept("if") {
		return value
	}
	test := p.binary(levelOr)
	p.Expect("else")
	otherwise := p.expression()
	return &syntax.Conditional{Span: p.Since(start), Test: test, Then: value, Else: otherwise}
}

func (p *parser) binary(loosest int) syntax.Node {
	start := p.Start
	p.Enter(start)
	left := p.unary(loosest)
	for {
		level, operator := infix(p.Text)
		switch {
		case level < loosest:
			p.Leave()
			return left
		case level == levelComparison:
			left = p.comparisons(start, left)
		default:
			p.next()
			right := p.binary(min(level+1, levelSign))
			left = syntax.Join(p.Since(start), operator, left, right)
		}
	}
}

// comparisons reads `a < b < c` as `a < b and b < c`.
func (p *parser) comparisons(start int, left syntax.Node) (all syntax.Node) {
	for level, operator := infix(p.Text); level == levelComparison; level, operator = infix(p.Text) {
		word := p.Text
		p.next()
		if word == "not" {
			p.Expect("in")
		}
		isNegated := word == "not" || word == "!=" || word == "is" && p.Accept("not")
		right := p.operand()
		at := p.Since(start)
		if all != nil {
			left = syntax.Again(left)
		}
		one := syntax.Join(at, operator, left, right)
		if isNegated {
			one = &syntax.Not{Span: at, Of: one}
		}
		if all != nil {
			one = syntax.Join(at, syntax.And, all, one)
		}
		all, left = one, right
	}
	return all
}

func (p *parser) unary(loosest int) syntax.Node {
	start := p.Start
	switch sign := p.Text; {
	case sign == "not" && loosest <= levelNot:
		p.next()
		value := p.binary(levelNot)
		return &syntax.Not{Span: p.Since(start), Of: value}
	case sign == "-" || sign == "+" || sign == "~":
		p.next()
		value := p.binary(levelSign)
		if n, isNumber := value.(*syntax.Number); isNumber && sign == "-" && n.Value[0] != '-' {
			return &syntax.Number{Span: p.Since(start), Value: "-" + n.Value}
		}
		return syntax.Unfollowed(p.Since(start), value)
	case sign == "await":
		p.next()
	}
	return p.primary()
}

func (p *parser) primary() syntax.Node {
	start := p.Start
	value := p.atom()
	for {
		switch {
		case p.Accept("."):
			member := p.name().ID
			value = &syntax.Member{Span: p.Since(start), Of: value, Name: member}
		case p.Accept("("):
			arguments := p.arguments()
			value = &syntax.Call{Span: p.Since(start), Callee: value, Arguments: arguments}
		case p.Accept("["):
			value = p.subscript(start, value)
		default:
			return value
		}
	}
}

func (p *parser) arguments() (arguments []syntax.Entry) {
	p.Separated(")", func() {
		start := p.Start
		isSpread := p.Accept("*") || p.Accept("**")
		entry := syntax.Entry{Value: p.named(), IsSpread: isSpread}
		if key, isName := entry.Value.(*syntax.Name); isName && !isSpread && p.Accept("=") {
			entry = syntax.Entry{Key: syntax.Word(key.Span, key.ID), Value: p.named()}
		} else if clauses := p.clauses(); clauses != nil {
			entry = syntax.Entry{Value: &syntax.Comprehension{Span: p.Since(start), Item: entry, Clauses: clauses}}
		}
		arguments = append(arguments, entry)
	})
	return arguments
}

func (p *parser) subscript(start int, of syntax.Node) syntax.Node {
	keyStart := p.Start
	first := p.starred((*parser).slice)
	key := first.Value
	if p.Accept(",") || first.IsSpread {
		items := []syntax.Entry{first}
		p.Separated("]", func() { items = append(items, p.starred((*parser).slice)) })
		for i, item := range items {
			if bounds, isSlice := item.Value.(*syntax.Slice); isSlice && bounds.Of == nil {
				items[i].Value = syntax.Unfollowed(bounds.Span, bounds.From, bounds.To)
			}
		}
		key = &syntax.List{Span: syntax.Span{Start: keyStart, End: p.PreviousEnd - 1}, Items: items}
	} else {
		p.Expect("]")
	}
	if bounds, isSlice := key.(*syntax.Slice); isSlice && bounds.Of == nil {
		bounds.Span, bounds.Of = p.Since(start), of
		return bounds
	}
	return &syntax.Index{Span: p.Since(start), Of: of, Key: key}
}

// slice reads a key, or bounds as a Slice of nothing. A step makes the bounds unknown.
func (p *parser) slice() syntax.Node {
	start := p.Start
	var from, to syntax.Node
	if p.Text != ":" {
		if from = p.named(); p.Text != ":" {
			return from
		}
	}
	if p.next(); p.startsExpression() {
		to = p.expression()
	}
	if p.Accept(":") && p.startsExpression() {
		step := p.expression()
		from, to = syntax.Unfollowed(p.Since(start), from, to, step), nil
	}
	return &syntax.Slice{Span: p.Since(start), From: from, To: to}
}

func (p *parser) atom() syntax.Node {
	at, text := syntax.Span{Start: p.Start, End: p.End}, p.Text
	switch {
	case p.kind == name:
		return p.name()
	case p.kind == quote:
		return p.literals()
	case p.kind == number:
		p.next()
		return &syntax.Number{Span: at, Value: text}
	case p.Accept("("):
		return p.sequence(at.Start, ")")
	case p.Accept("["):
		return p.sequence(at.Start, "]")
	case p.Accept("{"):
		return p.braces(at.Start)
	case p.Accept("None"):
		return &syntax.Null{Span: at}
	case p.Accept("True"), p.Accept("False"):
		return &syntax.Bool{Span: at, Value: text == "True"}
	case !p.Accept("..."):
		syntax.Fail(at.Start, "expected an expression")
	}
	return &syntax.Other{Span: at}
}

func (p *parser) sequence(start int, closer string) syntax.Node {
	if p.Accept(closer) {
		return &syntax.List{Span: p.Since(start)}
	}
	if closer == ")" && p.Text == "yield" {
		value := p.values()
		p.Expect(")")
		return value
	}
	first := p.starred((*parser).named)
	if closer == ")" && !first.IsSpread && p.Accept(")") {
		return first.Value
	}
	return p.collection(start, closer, first, false)
}

func (p *parser) braces(start int) syntax.Node {
	switch {
	case p.Accept("}"):
		return &syntax.Object{Span: p.Since(start)}
	case p.Text == "**":
		return p.collection(start, "}", p.pair(), true)
	}
	first := p.starred((*parser).named)
	if !first.IsSpread && p.Accept(":") {
		first.Key, first.Value = first.Value, p.named()
	}
	return p.collection(start, "}", first, first.Key != nil)
}

func (p *parser) pair() syntax.Entry {
	if p.Accept("**") {
		return syntax.Entry{Value: p.operand(), IsSpread: true}
	}
	key := p.expression()
	p.Expect(":")
	return syntax.Entry{Key: key, Value: p.named()}
}

// collection reads on from the first entry between brackets.
func (p *parser) collection(start int, closer string, first syntax.Entry, hasKeys bool) syntax.Node {
	if clauses := p.clauses(); clauses != nil {
		p.Expect(closer)
		return &syntax.Comprehension{Span: p.Since(start), Item: first, Clauses: clauses}
	}
	entries := []syntax.Entry{first}
	for p.Accept(",") && p.Text != closer {
		if hasKeys {
			entries = append(entries, p.pair())
		} else {
			entries = append(entries, p.starred((*parser).named))
		}
	}
	p.Expect(closer)
	if hasKeys {
		return &syntax.Object{Span: p.Since(start), Entries: entries}
	}
	return &syntax.List{Span: p.Since(start), Items: entries}
}

func (p *parser) clauses() (clauses []syntax.Node) {
	for {
		start := p.Start
		switch {
		case p.Text == "async" || p.Text == "for":
			p.Accept("async")
			p.Expect("for")
			item := asTarget(p.tuple((*parser).operand))
			p.Expect("in")
			over := p.binary(levelOr)
			clauses = append(clauses, &syntax.Loop{Span: p.Since(start), Item: item, Over: over})
		case clauses != nil && p.Accept("if"):
			test := p.binary(levelOr)
			clauses = append(clauses, &syntax.If{Span: p.Since(start), Test: test})
		default:
			return clauses
		}
	}
}

// parameters reads those of a def up to ")", or of a lambda up to ":".
func (p *parser) parameters(closer string) (parameters []syntax.Parameter) {
	p.Separated(closer, func() {
		if p.Accept("/") {
			return
		}
		parameter := syntax.Parameter{IsRest: p.Accept("*"), IsKeywords: p.Accept("**")}
		if parameter.IsRest && p.Text == "," {
			return
		}
		parameter.Target = p.name()
		if closer == ")" && p.Accept(":") {
			parameter.Type = typeName(p.starred((*parser).expression).Value)
		}
		if p.Accept("=") {
			parameter.Default = p.expression()
		}
		parameters = append(parameters, parameter)
	})
	return parameters
}

// typeName finds T in `T`, `T[U]`, `Optional[T]` and `T | None`.
func typeName(annotation syntax.Node) syntax.Node {
	for {
		switch n := annotation.(type) {
		case *syntax.Name, *syntax.Member:
			if syntax.Again(n) != n {
				return nil
			}
			return n
		case *syntax.Index:
			if annotation = n.Of; syntax.LastName(n.Of) == "Optional" {
				annotation = n.Key
			}
		case *syntax.Binary:
			if _, isOptional := n.Right.(*syntax.Null); !isOptional {
				return nil
			}
			annotation = n.Left
		default:
			return nil
		}
	}
}
