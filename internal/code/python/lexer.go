package python

import (
	"cmp"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

type kind uint8

const (
	endOfFile kind = iota
	endOfLine
	name
	keyword
	number
	// A quote is a literal's prefix and first quote. The parser reads on from there.
	quote
	operator
)

// A cursor is the token at hand. A copy of it is all that going back takes.
type cursor struct {
	syntax.Cursor
	kind kind
	// indent is that of the logical line, and -1 at the end of the file.
	indent   int
	brackets int
}

func (p *parser) at(offset int) byte {
	if offset < len(p.source) {
		return p.source[offset]
	}
	return 0
}

// lineBreak gives the length of the line break at an offset, or zero.
func (p *parser) lineBreak(offset int) int {
	switch c := p.at(offset); {
	case c == '\r' && p.at(offset+1) == '\n':
		return 2
	case c == '\r' || c == '\n':
		return 1
	}
	return 0
}

func (p *parser) next() {
	p.Step(p.End)
	startsLine := p.kind == endOfLine
	if !startsLine {
		p.PreviousEnd = p.End
	}
	i := p.skipBlanks(p.End, startsLine)
	p.Start = i
	switch c := p.at(i); {
	case i == len(p.source) && (startsLine || p.kind == endOfFile):
		p.kind, p.indent = endOfFile, -1
	case i == len(p.source) || c == '\n' || c == '\r':
		p.kind, i = endOfLine, i+p.lineBreak(i)
	case isDigit(c) || c == '.' && isDigit(p.at(i+1)):
		p.kind, i = number, p.numberEnd(i)
	case isLetter(c) || c >= utf8.RuneSelf || c == '"' || c == '\'':
		p.word()
		return
	case c == '$' && syntax.Placeholder(p.source[i:]) > 0:
		p.kind, i = name, i+syntax.Placeholder(p.source[i:])
	default:
		p.kind, i = operator, p.operatorEnd(i)
	}
	p.End, p.Text = i, p.source[p.Start:i]
}

// skipBlanks passes spaces, comments and the line breaks that end no statement, and measures a new line's indent.
func (p *parser) skipBlanks(i int, startsLine bool) int {
	column, continuedAt := 0, 0
	for ; i < len(p.source); i++ {
		switch c := p.source[i]; {
		case c == ' ':
			column++
		case c == '\t':
			column += 8 - column%8
		case c == '\f':
			column = 0
		case c == '#':
			for i+1 < len(p.source) && p.source[i+1] != '\n' && p.source[i+1] != '\r' {
				i++
			}
		case c == '\\' && p.lineBreak(i+1) > 0:
			i += p.lineBreak(i + 1)
			continuedAt = cmp.Or(continuedAt, column)
		case (c == '\n' || c == '\r') && (startsLine || p.brackets > 0):
			column, continuedAt = 0, 0
		default:
			if startsLine {
				p.indent = cmp.Or(continuedAt, column)
			}
			return i
		}
	}
	return i
}

func isDigit(c byte) bool  { return '0' <= c && c <= '9' }
func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' || c == '_' }

func (p *parser) digitsEnd(i int, digits string) int {
	for strings.IndexByte(digits, p.at(i)) >= 0 {
		i++
	}
	return i
}

func (p *parser) numberEnd(i int) int {
	const decimal = "0123456789_"
	if base := p.at(i+1) | 0x20; p.at(i) == '0' && base == 'x' {
		return p.digitsEnd(i+2, decimal+"abcdefABCDEF")
	} else if p.at(i) == '0' && (base == 'o' || base == 'b') {
		return p.digitsEnd(i+2, decimal)
	}
	if i = p.digitsEnd(i, decimal); p.at(i) == '.' {
		i = p.digitsEnd(i+1, decimal)
	}
	if sign := p.at(i + 1); p.at(i)|0x20 == 'e' && (isDigit(sign) || sign == '+' || sign == '-') {
		i = p.digitsEnd(i+2, decimal)
	}
	if p.at(i)|0x20 == 'j' {
		i++
	}
	return i
}

func (p *parser) word() {
	i, isASCII := p.Start, true
	for {
		if c := p.at(i); isLetter(c) || isDigit(c) {
			i++
			continue
		} else if c < utf8.RuneSelf {
			break
		}
		r, size := utf8.DecodeRuneInString(p.source[i:])
		if !unicode.In(r, unicode.L, unicode.Nl, unicode.Nd, unicode.Mn, unicode.Mc, unicode.Pc, unicode.Other_ID_Start, unicode.Other_ID_Continue) {
			syntax.Fail(i, "a character is not allowed here")
		}
		i, isASCII = i+size, false
	}
	p.kind, p.End, p.Text = name, i, p.source[p.Start:i]
	switch c := p.at(i); {
	case !isASCII:
		p.Text = norm.NFKC.String(p.Text)
	case (c == '"' || c == '\'') && isPrefix(p.Text):
		p.kind, p.End, p.Text = quote, i+1, p.source[p.Start:i+1]
	case isKeyword(p.Text):
		p.kind = keyword
	}
}

func isPrefix(word string) bool {
	switch strings.ToLower(word) {
	case "", "r", "u", "b", "f", "t", "br", "rb", "fr", "rf", "tr", "rt":
		return true
	}
	return false
}

func isKeyword(word string) bool {
	switch word {
	case "False", "None", "True", "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del",
		"elif", "else", "except", "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal",
		"not", "or", "pass", "raise", "return", "try", "while", "with", "yield":
		return true
	}
	return false
}

func (p *parser) operatorEnd(i int) int {
	c := p.source[i]
	switch c {
	case '(', '[', '{':
		p.brackets++
		return i + 1
	case ')', ']', '}':
		p.brackets--
		return i + 1
	case ',', ';', '~':
		return i + 1
	case '.':
		if strings.HasPrefix(p.source[i:], "...") {
			return i + 3
		}
		return i + 1
	case '*', '/', '<', '>':
		if p.at(i+1) == c {
			i++
		}
	case '-':
		if p.at(i+1) == '>' {
			return i + 2
		}
	case '+', '%', '&', '|', '^', '@', '=', '!', ':':
	default:
		syntax.Fail(i, "a character is not allowed here")
	}
	if p.at(i+1) == '=' {
		i++
	}
	return i + 1
}
