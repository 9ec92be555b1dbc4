// Package javascript reads JavaScript and TypeScript into the syntax tree. It accepts a little more than they do.
package javascript

import (
	"strings"

	"github.com/tdewolff/parse/v2"
	"github.com/tdewolff/parse/v2/js"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

type parser struct {
	syntax.Guard
	cursor
	source           string
	hasTypes, hasJSX bool
	input            *parse.Input
	// The lexer starts afresh for each token, so that the cursor holds all state.
	lexer, freshLexer js.Lexer
	// refuted keeps a guess from being made twice, which would take exponential time.
	refuted map[guess]bool
}

// Parse is a syntax.Parser for JavaScript with JSX.
func Parse(source string, afford func(steps int) bool) ([]syntax.Node, *syntax.Error) {
	return (&parser{source: source, hasJSX: true}).file(afford)
}

// ParseTypeScript is a syntax.Parser for TypeScript without JSX.
func ParseTypeScript(source string, afford func(steps int) bool) ([]syntax.Node, *syntax.Error) {
	return (&parser{source: source, hasTypes: true}).file(afford)
}

// ParseTSX is a syntax.Parser for TypeScript with JSX.
func ParseTSX(source string, afford func(steps int) bool) ([]syntax.Node, *syntax.Error) {
	return (&parser{source: source, hasTypes: true, hasJSX: true}).file(afford)
}

func (p *parser) file(afford func(steps int) bool) ([]syntax.Node, *syntax.Error) {
	p.input = parse.NewInputBytes(append(make([]byte, 0, len(p.source)+1), p.source...))
	p.freshLexer, p.refuted, p.Advance = *js.NewLexer(p.input), map[guess]bool{}, p.next
	rest := strings.TrimPrefix(p.source, "\ufeff")
	if strings.HasPrefix(rest, "#!") {
		rest = strings.TrimLeftFunc(rest, func(r rune) bool { return !strings.ContainsRune("\n\r\u2028\u2029", r) })
	}
	p.End = len(p.source) - len(rest)
	return p.Read(afford, func() ([]syntax.Node, bool) {
		if p.kind == startOfFile {
			p.next()
		}
		if p.kind == endOfFile {
			return nil, false
		}
		return p.statement(nil), true
	})
}

// A guess is what the source may hold from an offset on.
type guess struct {
	offset int
	form   form
}

type form uint8

const (
	arrowFunction form = iota
	functionType
	typeArguments
)

// attempt goes back unless read accepts what follows.
func (p *parser) attempt(f form, read func() bool) bool {
	before, g := p.cursor, guess{p.Start, f}
	if p.refuted[g] {
		return false
	}
	if p.Attempt(read) {
		return true
	}
	p.refuted[g] = true
	p.Spend(p.Start, max(p.End-before.End, 0)/bytesInStep)
	p.cursor = before
	return false
}

func (p *parser) endsStatement() bool {
	return p.startsLine || p.Text == ";" || p.Text == "}" || p.kind == endOfFile
}

func (p *parser) semicolon() {
	if !p.endsStatement() {
		syntax.Fail(p.Start, "expected ;")
	}
	p.Accept(";")
}

// word reads a name, even a reserved one.
func (p *parser) word() *syntax.Name {
	if !p.isWord() {
		syntax.Fail(p.Start, "expected a name")
	}
	read := &syntax.Name{Span: p.span(), ID: p.Text}
	if strings.Contains(p.Text, `\`) {
		read.ID = p.unescapedName()
	}
	p.next()
	return read
}

func (p *parser) name() *syntax.Name {
	if p.kind != name {
		syntax.Fail(p.Start, "expected a name")
	}
	return p.word()
}

func (p *parser) declare(start int, target, value syntax.Node) syntax.Node {
	return &syntax.Assign{Span: p.Since(start), Target: target, Value: value, Declares: true}
}
