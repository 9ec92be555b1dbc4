package python

import (
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// A literal is one pair of quotes being read.
type literal struct {
	closer                      string
	isRaw, isBytes, isFormatted bool
	parts                       []syntax.Node
}

// literals reads adjacent literals as one.
func (p *parser) literals() syntax.Node {
	start := p.Start
	var parts []syntax.Node
	for p.kind == quote {
		l := literal{closer: p.Text[len(p.Text)-1:], parts: parts}
		for _, letter := range p.Text[:len(p.Text)-1] {
			letter |= 0x20
			l.isRaw = l.isRaw || letter == 'r'
			l.isBytes = l.isBytes || letter == 'b'
			l.isFormatted = l.isFormatted || letter == 'f' || letter == 't'
		}
		i := p.End
		if p.at(i) == l.closer[0] && p.at(i+1) == l.closer[0] {
			l.closer, i = p.source[i-1:i+2], i+2
		}
		p.End = p.content(&l, i, false) + len(l.closer)
		parts = l.parts
		p.next()
	}
	return &syntax.String{Span: p.Since(start), Parts: parts}
}

func (p *parser) addText(l *literal, start, end int, value string) {
	if value != "" {
		p.Step(start)
		l.parts = append(l.parts, &syntax.Text{Span: syntax.Span{Start: start, End: end}, Value: value})
	}
}

// content reads up to the closing quote, or the brace that ends a format spec, and gives its offset.
func (p *parser) content(l *literal, i int, isSpec bool) int {
	for run := i; ; {
		c := p.at(i)
		switch {
		case i >= len(p.source), (c == '\n' || c == '\r') && len(l.closer) == 1 && !isSpec:
			syntax.Fail(run, "a string is not closed")
		case c == l.closer[0] && strings.HasPrefix(p.source[i:], l.closer), c == '}' && isSpec:
			p.addText(l, run, i, p.source[run:i])
			return i
		case c == '\\' && l.isRaw && p.at(i+1) != '\r':
			if i++; p.at(i) != '{' && p.at(i) != '}' {
				i++
			}
		case c == '\\', c == '\r', (c == '{' || c == '}') && l.isFormatted:
			p.addText(l, run, i, p.source[run:i])
			i = p.special(l, i, isSpec)
			run = i
		default:
			i++
		}
	}
}

// special reads what does not stand for itself, and gives its end.
func (p *parser) special(l *literal, i int, isSpec bool) int {
	value, end := "", 0
	switch c := p.source[i]; {
	case c == '\r':
		value, end = "\n", i+p.lineBreak(i)
	case c == '\\' && l.isRaw:
		value, end = "\\\n", i+1+p.lineBreak(i+1)
	case c == '\\' && !l.isBytes && strings.HasPrefix(p.source[i+1:], "N{"):
		// The names of characters would take a large table.
		length := strings.IndexAny(p.source[i:], "}\n'\"")
		if length < 0 || p.source[i+length] != '}' {
			syntax.Fail(i, "an escape is not valid")
		}
		p.Step(i)
		end = i + length + 1
		l.parts = append(l.parts, &syntax.Other{Span: syntax.Span{Start: i, End: end}})
	case c == '\\':
		value, end = p.escape(i, l.isBytes)
	case p.at(i+1) == c && !isSpec:
		value, end = p.source[i:i+1], i+2
	case c == '}':
		syntax.Fail(i, "a brace in a string is not doubled")
	default:
		return p.field(l, i+1)
	}
	p.addText(l, i, end, value)
	return end
}

func (p *parser) escape(i int, isBytes bool) (value string, end int) {
	c := p.at(i + 1)
	if index := strings.IndexByte(`\'"abfnrtv`, c); index >= 0 {
		return "\\'\"\a\b\f\n\r\t\v"[index : index+1], i + 2
	}
	first, base := i+2, 16
	switch {
	case c == '\n' || c == '\r':
		return "", i + 1 + p.lineBreak(i+1)
	case '0' <= c && c <= '7':
		first, base, end = i+1, 8, i+2
		for end < i+4 && '0' <= p.at(end) && p.at(end) <= '7' {
			end++
		}
	case c == 'x':
		end = first + 2
	case c == 'u' && !isBytes:
		end = first + 4
	case c == 'U' && !isBytes:
		end = first + 8
	default:
		return `\`, i + 1
	}
	code, err := strconv.ParseUint(p.source[first:min(end, len(p.source))], base, 21)
	if err != nil || end > len(p.source) {
		syntax.Fail(i, "an escape is not valid")
	}
	if isBytes {
		return string([]byte{byte(code)}), end
	}
	return string(rune(code)), end
}

// field reads an f-string's expression from after its opening brace, and gives the end of the closing one.
func (p *parser) field(l *literal, start int) int {
	p.Enter(start)
	outer := p.cursor
	p.End, p.brackets = start, 1
	p.next()
	value := p.values()
	if p.Accept("=") {
		p.addText(l, start, p.Start, strings.ReplaceAll(p.source[start:p.Start], "\r\n", "\n"))
	}
	l.parts = append(l.parts, value)
	if p.Accept("!") {
		p.name()
	}
	end := p.Start
	if p.at(end) == ':' {
		spec := *l
		spec.parts = nil
		end = p.content(&spec, end+1, true)
	}
	if p.at(end) != '}' {
		syntax.Fail(end, "expected }")
	}
	p.cursor = outer
	p.Leave()
	return end + 1
}
