package javascript

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/tdewolff/parse/v2/js"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

type kind uint8

const (
	startOfFile kind = iota
	endOfFile
	name
	keyword
	number
	// A quote or a backtick is that one character. The parser reads on from there.
	quote
	backtick
	punctuator
	invalid
)

// bytesInStep prices what is read a second time.
const bytesInStep = 32

// A cursor is the token at hand. A copy of it is all that going back takes.
type cursor struct {
	syntax.Cursor
	kind       kind
	startsLine bool
}

func (c cursor) span() syntax.Span { return syntax.Span{Start: c.Start, End: c.End} }
func (c cursor) isWord() bool      { return c.kind == name || c.kind == keyword }

func (p *parser) at(offset int) byte {
	if offset < len(p.source) {
		return p.source[offset]
	}
	return 0
}

func isDigit(c byte) bool { return '0' <= c && c <= '9' }

func (p *parser) next() {
	p.Step(p.End)
	p.PreviousEnd, p.startsLine = p.End, false
	for isToken := false; !isToken; {
		isToken = p.scan()
	}
	p.Text = p.source[p.Start:p.End]
}

func (p *parser) peek() cursor {
	before := p.cursor
	p.next()
	after := p.cursor
	p.cursor = before
	return after
}

// scan reads a token, or else a blank or a comment. It keeps from the lexer what that would misread.
func (p *parser) scan() (isToken bool) {
	i := p.End
	for c := p.at(i); c == ' ' || c == '\t' || c == '\n'; c = p.at(i) {
		p.startsLine = p.startsLine || c == '\n'
		i++
	}
	p.Start, p.End = i, i+1
	switch c := p.at(i); {
	case i >= len(p.source):
		p.kind, p.End = endOfFile, i
	case c == '"' || c == '\'':
		p.kind = quote
	case c == '`':
		p.kind = backtick
	case c == '$' && syntax.Placeholder(p.source[i:]) > 0:
		p.kind, p.End = name, i+syntax.Placeholder(p.source[i:])
	case c == '@', c == '?' && p.at(i+1) == '=':
		p.kind = punctuator
	case c == '-' && !p.startsLine && strings.HasPrefix(p.source[i:], "-->"):
		p.kind, p.End = punctuator, i+2
	case c == '0' && isDigit(p.at(i+1)):
		for p.kind = number; isDigit(p.at(p.End)); {
			p.End++
		}
	case c >= utf8.RuneSelf && !startsWordOrBlank(p.source[i:]):
		p.kind = invalid
	default:
		return p.lex(i, (*js.Lexer).Next)
	}
	return true
}

func startsWordOrBlank(text string) bool {
	r, _ := utf8.DecodeRuneInString(text)
	return r == '\ufeff' || unicode.In(r, unicode.L, unicode.Nl, unicode.Other_ID_Start, unicode.Z)
}

func (p *parser) lex(offset int, read func(*js.Lexer) (js.TokenType, []byte)) (isToken bool) {
	p.input.Reset()
	p.input.Move(offset)
	p.input.Skip()
	p.lexer = p.freshLexer
	token, _ := read(&p.lexer)
	p.End = min(p.input.Offset(), len(p.source))
	switch {
	case token == js.LineTerminatorToken || token == js.CommentLineTerminatorToken:
		p.startsLine = true
		return false
	case token == js.WhitespaceToken || token == js.CommentToken:
		p.Spend(offset, (p.End-offset)/(bytesInStep*bytesInStep))
		return false
	case token == js.ErrorToken:
		// The lexer may go through the whole source to word an error.
		p.Spend(offset, len(p.source)/bytesInStep)
		p.kind, p.End = invalid, p.Start
	case js.IsIdentifier(token), token == js.PrivateIdentifierToken, token == js.AwaitToken, token == js.YieldToken:
		p.kind = name
	case js.IsReservedWord(token):
		p.kind = keyword
	case js.IsNumeric(token):
		p.kind = number
	default:
		p.kind = punctuator
	}
	return true
}

// regularExpression reads the slash at hand as the start of one.
func (p *parser) regularExpression() syntax.Node {
	start := p.Start
	if p.lex(start+1, (*js.Lexer).RegExp); p.kind == invalid {
		syntax.Fail(start, "a regular expression is not closed")
	}
	p.next()
	return &syntax.Other{Span: p.Since(start)}
}

// isAngle finds < or > at the start of a token such as >>=.
func (p *parser) isAngle(angle byte) bool { return p.kind == punctuator && p.Text[0] == angle }

// cutAngle shortens the token at hand to its angle bracket.
func (p *parser) cutAngle(angle byte) {
	if !p.isAngle(angle) {
		syntax.Fail(p.Start, "expected "+string(angle))
	}
	p.End = p.Start + 1
}
