package javascript

import (
	"cmp"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// A setting says which tokens end an expression though they might go on with it.
type setting uint8

const (
	beforeIn    setting = 1 << iota // in the head of a for
	beforeColon                     // between ? and :
)

// Levels of precedence, from the loosest.
const (
	levelOr = iota + 1
	levelAnd
	levelUnion
	levelXor
	levelMask
	levelEquality
	levelOrder
	levelShift
	levelSum
	levelProduct
	levelPower
)

func infix(text string) (level int, operator syntax.Operator) {
	switch text {
	case "??":
		return levelOr, syntax.Coalesce
	case "||":
		return levelOr, syntax.Or
	case "&&":
		return levelAnd, syntax.And
	case "|":
		return levelUnion, syntax.Union
	case "^":
		return levelXor, 0
	case "&":
		return levelMask, 0
	case "==", "===", "!=", "!==":
		return levelEquality, syntax.Equal
	case "in":
		return levelOrder, syntax.In
	case "<", ">", "<=", ">=", "instanceof", "as", "satisfies":
		return levelOrder, 0
	case "<<", ">>", ">>>":
		return levelShift, 0
	case "+":
		return levelSum, syntax.Add
	case "-":
		return levelSum, 0
	case "/":
		return levelProduct, syntax.Divide
	case "%":
		return levelProduct, syntax.Modulo
	case "*":
		return levelProduct, 0
	case "**":
		return levelPower, 0
	}
	return 0, 0
}

func (c cursor) startsExpression() bool {
	switch c.Text {
	case "(", "[", "{", "+", "-", "!", "~", "++", "--", "/", "/=", "<", "@":
		return true
	case "in", "instanceof":
		return false
	}
	return c.isWord() || c.kind == number || c.kind == quote || c.kind == backtick
}

// expressions adds those between commas.
func (p *parser) expressions(to []syntax.Node, s setting) []syntax.Node {
	for more := true; more; more = p.Accept(",") {
		to = append(to, p.assignment(s))
	}
	return to
}

func (p *parser) expression() syntax.Node {
	start := p.Start
	first := p.assignment(0)
	if !p.Accept(",") {
		return first
	}
	all := p.expressions([]syntax.Node{first}, 0)
	// Compilers write a call of an import as (0, a.b)().
	if _, isNumber := first.(*syntax.Number); isNumber && len(all) == 2 {
		return all[1]
	}
	return &syntax.Other{Span: p.Since(start), Within: all}
}

func (p *parser) assignment(s setting) syntax.Node {
	p.Enter(p.Start)
	value := p.arrow(s)
	if value == nil {
		value = p.operation(s)
	}
	p.Leave()
	return value
}

func (p *parser) operation(s setting) syntax.Node {
	start := p.Start
	if p.Text == "yield" {
		if after := p.peek(); !after.startsLine && (after.Text == "*" || after.startsExpression()) {
			p.next()
			p.Accept("*")
			value := p.assignment(s)
			return syntax.Unfollowed(p.Since(start), value)
		}
	}
	left := p.binary(levelOr, s)
	if parameter, isName := left.(*syntax.Name); isName && p.Accept("=>") {
		return p.arrowBody(start, []syntax.Parameter{{Target: parameter}}, s)
	}
	if p.Accept("?") {
		then := p.assignment(beforeColon)
		p.Expect(":")
		otherwise := p.assignment(s)
		return &syntax.Conditional{Span: p.Since(start), Test: left, Then: then, Else: otherwise}
	}
	symbol, isAssignment := strings.CutSuffix(p.Text, "=")
	if !isAssignment {
		return left
	}
	p.next()
	target, value := asTarget(left), p.assignment(s)
	if _, operator := infix(symbol); symbol != "" {
		value = syntax.Join(p.Since(start), operator, syntax.Again(target), value)
	}
	return &syntax.Assign{Span: p.Since(start), Target: target, Value: value}
}

func asTarget(node syntax.Node) syntax.Node {
	var entries []syntax.Entry
	switch n := node.(type) {
	case *syntax.Name, *syntax.Member, *syntax.Index:
	case *syntax.Null:
		return &syntax.Name{Span: n.Span, ID: "undefined"}
	case *syntax.List:
		entries = n.Items
	case *syntax.Object:
		entries = n.Entries
	default:
		syntax.Fail(node.Place().Start, "this cannot be assigned to")
	}
	for i, entry := range entries {
		if _, hasDefault := entry.Value.(*syntax.Assign); !hasDefault {
			entries[i].Value = asTarget(entry.Value)
		}
	}
	return node
}

func (p *parser) binary(loosest int, s setting) syntax.Node {
	start := p.Start
	left := p.unary()
	for {
		word := p.Text
		level, operator := infix(word)
		isCast := word == "as" || word == "satisfies"
		if level < loosest || word == "in" && s&beforeIn != 0 || isCast && (!p.hasTypes || p.startsLine) {
			return left
		}
		if p.next(); isCast {
			p.anyType()
			continue
		}
		p.Enter(start)
		right := p.binary(min(level+1, levelPower), s)
		p.Leave()
		if left = syntax.Join(p.Since(start), operator, left, right); word[0] == '!' {
			left = &syntax.Not{Span: left.Place(), Of: left}
		}
	}
}

func (p *parser) unary() syntax.Node {
	start, word := p.Start, p.Text
	switch {
	case word == "!", word == "-", word == "+", word == "~", word == "++", word == "--", word == "typeof", word == "void", word == "delete",
		word == "await" && p.peek().startsExpression():
		p.next()
	case word == "<" && !p.hasJSX:
		p.typeArguments()
	default:
		value := p.suffixes(start, p.primary(), true)
		if !p.startsLine && (p.Accept("++") || p.Accept("--")) {
			return prefixed(p.Since(start), "++", value)
		}
		return value
	}
	p.Enter(start)
	value := p.unary()
	p.Leave()
	return prefixed(p.Since(start), word, value)
}

func prefixed(at syntax.Span, word string, value syntax.Node) syntax.Node {
	switch word {
	case "await", "<":
		return value
	case "!":
		return &syntax.Not{Span: at, Of: value}
	case "++", "--":
		return &syntax.Assign{Span: at, Target: asTarget(value), Value: &syntax.Other{Span: at}}
	}
	switch n := value.(type) {
	case *syntax.Member, *syntax.Index:
		if word == "delete" {
			return &syntax.Delete{Span: at, Target: value}
		}
	case *syntax.Number:
		if word == "void" {
			return &syntax.Null{Span: at}
		} else if word == "-" && n.Value[0] != '-' {
			return &syntax.Number{Span: at, Value: "-" + n.Value}
		}
	}
	return syntax.Unfollowed(at, value)
}

// suffixes reads members, indexes and templates, and calls unless they belong to a new.
func (p *parser) suffixes(start int, value syntax.Node, withCalls bool) syntax.Node {
	for {
		isOptional := p.Accept("?.")
		switch {
		case p.Accept("."), isOptional && p.isWord():
			member := p.word().ID
			value = &syntax.Member{Span: p.Since(start), Of: value, Name: member}
		case p.Accept("["):
			key := p.expression()
			p.Expect("]")
			value = &syntax.Index{Span: p.Since(start), Of: value, Key: key}
		case withCalls && p.Text == "(":
			value = p.call(start, value)
		case p.kind == backtick:
			template := p.quoted()
			value = &syntax.Call{Span: p.Since(start), Callee: value, Arguments: []syntax.Entry{{Value: template}}, IsTagged: true}
		case p.hasTypes && !p.startsLine && p.Accept("!"), p.acceptTypeArguments():
		case isOptional:
			syntax.Fail(p.Start, "expected a name")
		default:
			return value
		}
	}
}

func (p *parser) call(start int, callee syntax.Node) syntax.Node {
	arguments := p.arguments()
	if called, isName := callee.(*syntax.Name); isName && (called.ID == "require" || called.ID == "import") && len(arguments) == 1 {
		if module, isConstant := constant(arguments[0].Value); isConstant {
			return &syntax.Import{Span: p.Since(start), Module: module}
		}
	}
	return &syntax.Call{Span: p.Since(start), Callee: callee, Arguments: arguments}
}

func (p *parser) arguments() (arguments []syntax.Entry) {
	if p.Accept("(") {
		p.Separated(")", func() { arguments = append(arguments, p.item()) })
	}
	return arguments
}

func (p *parser) item() syntax.Entry {
	isSpread := p.Accept("...")
	return syntax.Entry{Value: p.assignment(0), IsSpread: isSpread}
}

func (p *parser) primary() syntax.Node {
	at, text := p.span(), p.Text
	switch text {
	case "(":
		return p.parenthesized()
	case "[":
		return p.array(p.item)
	case "{":
		return p.object(p.property)
	case "/", "/=":
		return p.regularExpression()
	case "<":
		if p.hasJSX {
			p.next()
			within := p.element(nil)
			p.next()
			return &syntax.Other{Span: p.Since(at.Start), Within: within}
		}
	case "function", "async", "class", "@":
		if p.startsDefinition() {
			_, value := p.definition()
			return cmp.Or(value, syntax.Node(&syntax.Other{Span: at}))
		}
	case "new":
		return p.construction()
	case "this", "super", "import":
		return p.word()
	case "null", "undefined":
		p.next()
		return &syntax.Null{Span: at}
	case "true", "false":
		p.next()
		return &syntax.Bool{Span: at, Value: text == "true"}
	}
	switch p.kind {
	case quote, backtick:
		return p.quoted()
	case number:
		p.next()
		return &syntax.Number{Span: at, Value: text}
	case name:
	default:
		syntax.Fail(at.Start, "expected an expression")
	}
	return p.word()
}

func (p *parser) parenthesized() syntax.Node {
	p.Expect("(")
	value := p.expression()
	p.Expect(")")
	return value
}

func (p *parser) construction() syntax.Node {
	word := p.word()
	if p.Text == "." {
		return word
	}
	p.Enter(word.Start)
	start := p.Start
	callee := p.suffixes(start, p.primary(), false)
	p.Leave()
	arguments := p.arguments()
	return &syntax.Call{Span: p.Since(word.Start), Callee: callee, Arguments: arguments}
}

// array reads a literal or a pattern. A hole is the name undefined, which serves in both.
func (p *parser) array(item func() syntax.Entry) syntax.Node {
	start, list := p.Start, &syntax.List{}
	p.next()
	p.Separated("]", func() {
		if p.Text == "," {
			list.Items = append(list.Items, syntax.Entry{Value: &syntax.Name{Span: p.span(), ID: "undefined"}})
		} else {
			list.Items = append(list.Items, item())
		}
	})
	list.Span = p.Since(start)
	return list
}

func (p *parser) object(entry func() syntax.Entry) syntax.Node {
	start, object := p.Start, &syntax.Object{}
	p.next()
	p.Separated("}", func() { object.Entries = append(object.Entries, entry()) })
	object.Span = p.Since(start)
	return object
}

func (p *parser) property() syntax.Entry {
	if p.Text == "..." {
		return p.item()
	}
	start := p.Start
	modifiers := p.modifiers()
	isName := p.kind == name
	key := p.key()
	switch {
	case p.Accept(":"):
		return syntax.Entry{Key: key, Value: p.assignment(0)}
	case p.Text == "(" || p.Text == "<" || !isName:
		return syntax.Entry{Key: key, Value: cmp.Or(p.method(start, modifiers, nil), syntax.Node(&syntax.Other{Span: key.Place()}))}
	}
	return syntax.Entry{Key: key, Value: p.withDefault(keyName(key))}
}

func (c cursor) startsKey() bool {
	return c.isWord() || c.kind == quote || c.kind == number || c.Text == "["
}

func (p *parser) key() syntax.Node {
	switch {
	case p.kind == quote || p.kind == number:
		return p.primary()
	case p.Accept("["):
		key := p.assignment(0)
		p.Expect("]")
		return key
	}
	word := p.word()
	return syntax.Word(word.Span, word.ID)
}

// keyName gives nil for a key that is computed.
func keyName(key syntax.Node) syntax.Node {
	if id, isConstant := constant(key); isConstant {
		return &syntax.Name{Span: key.Place(), ID: id}
	}
	return nil
}
