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
	switch p.text {
	case "(", "[", "{", "-", "+", "~", "*", "...", "not", "lambda", "await", "None", "True", "False":
		return true
	}
	return p.kind == name || p.kind == number || p.kind == quote
}

// values reads what may stand to the right of an assignment.
func (p *parser) values() syntax.Node {
	start := p.start
	if !p.accept("yield") {
		return p.tuple((*parser).expression)
	}
	var value syntax.Node
	if p.accept("from") || p.startsExpression() {
		value = p.tuple((*parser).expression)
	}
	return syntax.Unfollowed(p.since(start), value)
}

// tuple reads one item, or several without brackets.
func (p *parser) tuple(item func(*parser) syntax.Node) syntax.Node {
	start := p.start
	first := p.starred(item)
	if p.text != "," && !first.IsSpread {
		return first.Value
	}
	items := []syntax.Entry{first}
	for p.accept(",") && p.startsExpression() {
		items = append(items, p.starred(item))
	}
	return &syntax.List{Span: p.since(start), Items: items}
}

func (p *parser) starred(item func(*parser) syntax.Node) syntax.Entry {
	isSpread := p.accept("*")
	return syntax.Entry{Value: item(p), IsSpread: isSpread}
}

// operand stops before `in`, as the target of a loop must.
func (p *parser) operand() syntax.Node { return p.binary(levelUnion) }

// named reads an expression that may be `name := value`.
func (p *parser) named() syntax.Node {
	start := p.start
	value := p.expression()
	if _, isName := value.(*syntax.Name); isName && p.accept(":=") {
		assigned := p.expression()
		return p.assign(p.since(start), value, assigned)
	}
	if p.inPattern && p.accept("as") {
		target := p.name()
		return p.assign(p.since(start), target, value)
	}
	return value
}

func (p *parser) expression() syntax.Node {
	start := p.start
	p.Enter(start)
	defer p.Leave()
	if p.accept("lambda") {
		parameters := p.parameters(":")
		value := p.expression()
		return &syntax.Function{Span: p.since(start), Parameters: parameters, Body: []syntax.Node{&syntax.Return{Span: value.Place(), Value: value}}}
	}
	value := p.binary(levelOr)
	if p.inPattern || !p.accept("if") {
		return value
	}
	test := p.binary(levelOr)
	p.expect("else")
	otherwise := p.expression()
	return &syntax.Conditional{Span: p.since(start), Test: test, Then: value, Else: otherwise}
}

func (p *parser) binary(loosest int) syntax.Node {
	start := p.start
	p.Enter(start)
	left := p.unary(loosest)
	for {
		level, operator := infix(p.text)
		switch {
		case level < loosest:
			p.Leave()
			return left
		case level == levelComparison:
			left = p.comparisons(start, left)
		default:
			p.next()
			right := p.binary(min(level+1, levelSign))
			left = syntax.Join(p.since(start), operator, left, right)
		}
	}
}

// comparisons reads `a < b < c` as `a < b and b < c`.
func (p *parser) comparisons(start int, left syntax.Node) (all syntax.Node) {
	for level, operator := infix(p.text); level == levelComparison; level, operator = infix(p.text) {
		word := p.text
		p.next()
		if word == "not" {
			p.expect("in")
		}
		isNegated := word == "not" || word == "!=" || word == "is" && p.accept("not")
		right := p.operand()
		at := p.since(start)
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
	start := p.start
	switch sign := p.text; {
	case sign == "not" && loosest <= levelNot:
		p.next()
		value := p.binary(levelNot)
		return &syntax.Not{Span: p.since(start), Of: value}
	case sign == "-" || sign == "+" || sign == "~":
		p.next()
		value := p.binary(levelSign)
		if n, isNumber := value.(*syntax.Number); isNumber && sign == "-" && n.Value[0] != '-' {
			return &syntax.Number{Span: p.since(start), Value: "-" + n.Value}
		}
		return syntax.Unfollowed(p.since(start), value)
	case sign == "await":
		p.next()
	}
	return p.primary()
}

func (p *parser) primary() syntax.Node {
	start := p.start
	value := p.atom()
	for {
		switch {
		case p.accept("."):
			member := p.name().ID
			value = &syntax.Member{Span: p.since(start), Of: value, Name: member}
		case p.accept("("):
			arguments := p.arguments()
			value = &syntax.Call{Span: p.since(start), Callee: value, Arguments: arguments}
		case p.accept("["):
			value = p.subscript(start, value)
		default:
			return value
		}
	}
}

func (p *parser) arguments() (arguments []syntax.Entry) {
	p.separated(")", func() {
		start := p.start
		isSpread := p.accept("*") || p.accept("**")
		entry := syntax.Entry{Value: p.named(), IsSpread: isSpread}
		if key, isName := entry.Value.(*syntax.Name); isName && !isSpread && p.accept("=") {
			entry = syntax.Entry{Key: syntax.Word(key.Span, key.ID), Value: p.named()}
		} else if clauses := p.clauses(); clauses != nil {
			entry = syntax.Entry{Value: &syntax.Comprehension{Span: p.since(start), Item: entry, Clauses: clauses}}
		}
		arguments = append(arguments, entry)
	})
	return arguments
}

func (p *parser) subscript(start int, of syntax.Node) syntax.Node {
	keyStart := p.start
	first := p.starred((*parser).slice)
	key := first.Value
	if p.accept(",") || first.IsSpread {
		items := []syntax.Entry{first}
		p.separated("]", func() { items = append(items, p.starred((*parser).slice)) })
		for i, item := range items {
			if bounds, isSlice := item.Value.(*syntax.Slice); isSlice && bounds.Of == nil {
				items[i].Value = syntax.Unfollowed(bounds.Span, bounds.From, bounds.To)
			}
		}
		key = &syntax.List{Span: syntax.Span{Start: keyStart, End: p.previousEnd - 1}, Items: items}
	} else {
		p.expect("]")
	}
	if bounds, isSlice := key.(*syntax.Slice); isSlice && bounds.Of == nil {
		bounds.Span, bounds.Of = p.since(start), of
		return bounds
	}
	return &syntax.Index{Span: p.since(start), Of: of, Key: key}
}

// slice reads a key, or bounds as a Slice of nothing. A step makes the bounds unknown.
func (p *parser) slice() syntax.Node {
	start := p.start
	var from, to syntax.Node
	if p.text != ":" {
		if from = p.named(); p.text != ":" {
			return from
		}
	}
	if p.next(); p.startsExpression() {
		to = p.expression()
	}
	if p.accept(":") && p.startsExpression() {
		step := p.expression()
		from, to = syntax.Unfollowed(p.since(start), from, to, step), nil
	}
	return &syntax.Slice{Span: p.since(start), From: from, To: to}
}

func (p *parser) atom() syntax.Node {
	at, text := syntax.Span{Start: p.start, End: p.end}, p.text
	switch {
	case p.kind == name:
		return p.name()
	case p.kind == quote:
		return p.literals()
	case p.kind == number:
		p.next()
		return &syntax.Number{Span: at, Value: text}
	case p.accept("("):
		return p.sequence(at.Start, ")")
	case p.accept("["):
		return p.sequence(at.Start, "]")
	case p.accept("{"):
		return p.braces(at.Start)
	case p.accept("None"):
		return &syntax.Null{Span: at}
	case p.accept("True"), p.accept("False"):
		return &syntax.Bool{Span: at, Value: text == "True"}
	case !p.accept("..."):
		syntax.Fail(at.Start, "expected an expression")
	}
	return &syntax.Other{Span: at}
}

func (p *parser) sequence(start int, closer string) syntax.Node {
	if p.accept(closer) {
		return &syntax.List{Span: p.since(start)}
	}
	if closer == ")" && p.text == "yield" {
		value := p.values()
		p.expect(")")
		return value
	}
	first := p.starred((*parser).named)
	if closer == ")" && !first.IsSpread && p.accept(")") {
		return first.Value
	}
	return p.collection(start, closer, first, false)
}

func (p *parser) braces(start int) syntax.Node {
	switch {
	case p.accept("}"):
		return &syntax.Object{Span: p.since(start)}
	case p.text == "**":
		return p.collection(start, "}", p.pair(), true)
	}
	first := p.starred((*parser).named)
	if !first.IsSpread && p.accept(":") {
		first.Key, first.Value = first.Value, p.named()
	}
	return p.collection(start, "}", first, first.Key != nil)
}

func (p *parser) pair() syntax.Entry {
	if p.accept("**") {
		return syntax.Entry{Value: p.operand(), IsSpread: true}
	}
	key := p.expression()
	p.expect(":")
	return syntax.Entry{Key: key, Value: p.named()}
}

// collection reads on from the first entry between brackets.
func (p *parser) collection(start int, closer string, first syntax.Entry, hasKeys bool) syntax.Node {
	if clauses := p.clauses(); clauses != nil {
		p.expect(closer)
		return &syntax.Comprehension{Span: p.since(start), Item: first, Clauses: clauses}
	}
	entries := []syntax.Entry{first}
	for p.accept(",") && p.text != closer {
		if hasKeys {
			entries = append(entries, p.pair())
		} else {
			entries = append(entries, p.starred((*parser).named))
		}
	}
	p.expect(closer)
	if hasKeys {
		return &syntax.Object{Span: p.since(start), Entries: entries}
	}
	return &syntax.List{Span: p.since(start), Items: entries}
}

func (p *parser) clauses() (clauses []syntax.Node) {
	for {
		start := p.start
		switch {
		case p.text == "async" || p.text == "for":
			p.accept("async")
			p.expect("for")
			item := asTarget(p.tuple((*parser).operand))
			p.expect("in")
			over := p.binary(levelOr)
			clauses = append(clauses, &syntax.Loop{Span: p.since(start), Item: item, Over: over})
		case clauses != nil && p.accept("if"):
			test := p.binary(levelOr)
			clauses = append(clauses, &syntax.If{Span: p.since(start), Test: test})
		default:
			return clauses
		}
	}
}

// parameters reads those of a def up to ")", or of a lambda up to ":".
func (p *parser) parameters(closer string) (parameters []syntax.Parameter) {
	p.separated(closer, func() {
		if p.accept("/") {
			return
		}
		parameter := syntax.Parameter{IsRest: p.accept("*"), IsKeywords: p.accept("**")}
		if parameter.IsRest && p.text == "," {
			return
		}
		parameter.Target = p.name()
		if closer == ")" && p.accept(":") {
			parameter.Type = typeName(p.starred((*parser).expression).Value)
		}
		if p.accept("=") {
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
			if annotation = n.Of; lastName(n.Of) == "Optional" {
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

func lastName(node syntax.Node) string {
	switch n := node.(type) {
	case *syntax.Name:
		return n.ID
	case *syntax.Member:
		return n.Name
	}
	return ""
}
