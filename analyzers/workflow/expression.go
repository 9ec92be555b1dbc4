package workflow

import (
	"slices"
	"strings"
)

// An expression is a parsed "${{ }}" or `if:` condition.
type expression struct {
	kind expressionKind
	// text is a literal's value, or the lower-case name of a reference, function or operator.
	text     string
	operands []*expression
}

type expressionKind int

const (
	opaque expressionKind = iota // not understood, so it may have any value
	stringLiteral
	reference // "github.event.issue.title"; also true, false, null and numbers
	operation // an operator or a function
)

// maxTokens bounds the depth of parsing and of evaluation. GitHub refuses far shorter expressions.
const maxTokens = 4000

// binaryOperators are grouped by precedence, loosest first.
var binaryOperators = [][]string{{"||"}, {"&&"}, {"==", "!=", "=~", "!~"}, {"<", "<=", ">", ">="}}

// parseExpression never fails: what it cannot read is opaque.
func parseExpression(text string) *expression { return parseTokens(tokenize(text)) }

func parseTokens(tokens []string) *expression {
	p := parser{tokens: tokens}
	if len(p.tokens) > maxTokens {
		return &expression{}
	}
	if parsed := p.binary(0); !p.failed && len(p.tokens) == 0 {
		return parsed
	}
	return &expression{}
}

// tokenize keeps the opening quote of a string, and nothing else of its quoting.
func tokenize(text string) []string {
	var tokens []string
	for text = strings.TrimSpace(text); text != "" && len(tokens) <= maxTokens; text = strings.TrimSpace(text) {
		length := tokenLength(text)
		token := strings.ToLower(text[:length])
		if text[0] == '\'' {
			token = "'" + strings.ReplaceAll(strings.TrimSuffix(text[1:length], "'"), "''", "'")
		}
		tokens, text = append(tokens, token), text[length:]
	}
	return tokens
}

func tokenLength(text string) int {
	length := 1
	switch {
	case text[0] == '\'':
		for ; length < len(text); length++ {
			if strings.HasPrefix(text[length:], "''") {
				length++
			} else if text[length] == '\'' {
				return length + 1
			}
		}
	case isNameByte(text[0]):
		for length < len(text) && isNameByte(text[length]) {
			length++
		}
	case len(text) > 1 && slices.Contains([]string{"||", "&&", "==", "!=", "<=", ">="}, text[:2]):
		length = 2
	}
	return length
}

func isNameByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || strings.IndexByte("_-.*", c) >= 0
}

type parser struct {
	tokens []string
	failed bool
}

func (p *parser) take(wanted ...string) (string, bool) {
	if p.failed || len(p.tokens) == 0 || len(wanted) > 0 && !slices.Contains(wanted, p.tokens[0]) {
		return "", false
	}
	token := p.tokens[0]
	p.tokens = p.tokens[1:]
	return token, true
}

func (p *parser) accept(token string) bool {
	_, found := p.take(token)
	return found
}

func (p *parser) expect(token string) { p.failed = !p.accept(token) }

func (p *parser) binary(level int) *expression {
	if level == len(binaryOperators) {
		return p.operand()
	}
	left := p.binary(level + 1)
	for {
		operator, found := p.take(binaryOperators[level]...)
		if !found {
			return left
		}
		left = &expression{kind: operation, text: operator, operands: []*expression{left, p.binary(level + 1)}}
	}
}

func (p *parser) operand() *expression {
	token, found := p.take()
	switch {
	case token == "!":
		return &expression{kind: operation, text: token, operands: []*expression{p.operand()}}
	case token == "(":
		inner := p.binary(0)
		p.expect(")")
		return p.members(inner)
	case found && token[0] == '\'':
		return &expression{kind: stringLiteral, text: token[1:]}
	case !found || !isNameByte(token[0]):
		p.failed = true
		return &expression{}
	case p.accept("("):
		return p.members(p.call(token))
	}
	return p.members(&expression{kind: reference, text: token})
}

func (p *parser) call(name string) *expression {
	called := &expression{kind: operation, text: name}
	for !p.failed && !p.accept(")") {
		if len(called.operands) > 0 {
			p.expect(",")
		}
		called.operands = append(called.operands, p.binary(0))
	}
	return called
}

// members reads the "[...]" and ".name" after a value. A reference with constant ones stays a reference.
func (p *parser) members(of *expression) *expression {
	for !p.failed && len(p.tokens) > 0 {
		var member *expression
		if p.accept("[") {
			member = p.binary(0)
			p.expect("]")
		} else if name, isMember := strings.CutPrefix(p.tokens[0], "."); isMember {
			member, p.tokens = &expression{kind: stringLiteral, text: name}, p.tokens[1:]
		} else {
			break
		}
		if of.kind == reference && member.kind == stringLiteral {
			of.text += "." + strings.ToLower(member.text)
		} else {
			of = &expression{kind: operation, text: "[]", operands: []*expression{of, member}}
		}
	}
	return of
}

// references lists the context values that the expression names.
func (e *expression) references() []string {
	var names []string
	e.walk(func(part *expression) {
		if part.kind == reference {
			names = append(names, part.text)
		}
	})
	return names
}

// walk leaves out the object of a computed member, since `secrets[name]` is not all of `secrets`.
func (e *expression) walk(visit func(*expression)) {
	visit(e)
	for i, operand := range e.operands {
		if e.text == "[]" && i == 0 && operand.kind == reference {
			operand = &expression{kind: reference, text: operand.text + "." + computedMember}
		}
		operand.walk(visit)
	}
}

const computedMember = "chosen_at_run_time"
