package javascript

import (
	"strconv"
	"strings"
	"unicode"
	"unicode/utf16"
	"unicode/utf8"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// literal reads a string or a template, with pasted reading what stands in ${}.
func (p *parser) literal(pasted func(*parser) syntax.Node) *syntax.String {
	if p.kind != quote && p.kind != backtick {
		syntax.Fail(p.Start, "expected a string")
	}
	read, closer := &syntax.String{Span: p.span()}, p.Text[0]
	for i := p.End; ; {
		end := p.runEnd(i, closer)
		p.addText(read, i, end, p.source[i:end])
		value := "\n"
		switch c := p.at(end); {
		case c == closer:
			p.End, read.End = end+1, end+1
			p.next()
			return read
		case c == '\\':
			value, i = p.escape(end)
		case end == len(p.source) || closer != '`':
			p.End = end
			syntax.Fail(read.Start, "a string is not closed")
		case c == '\r':
			i = p.carriageReturnEnd(end)
		default:
			p.End = end + len("${")
			p.next()
			if read.Parts = append(read.Parts, pasted(p)); p.Text != "}" {
				syntax.Fail(p.Start, "expected }")
			}
			value, i = "", p.End
		}
		p.addText(read, end, i, value)
	}
}

func (p *parser) quoted() *syntax.String { return p.literal((*parser).expression) }

// runEnd finds the end of the text that stands for itself.
func (p *parser) runEnd(i int, closer byte) int {
	for ; i < len(p.source); i++ {
		switch c := p.source[i]; {
		case c == closer, c == '\\', c == '\r', c == '\n' && closer != '`', c == '$' && closer == '`' && p.at(i+1) == '{':
			return i
		}
	}
	return i
}

func (p *parser) carriageReturnEnd(i int) int {
	if p.at(i+1) == '\n' {
		return i + 2
	}
	return i + 1
}

func (p *parser) addText(to *syntax.String, start, end int, value string) {
	if value != "" {
		p.Step(start)
		to.Parts = append(to.Parts, &syntax.Text{Span: syntax.Span{Start: start, End: end}, Value: value})
	}
}

// escape keeps one that is not valid as it stands, since a tagged template may hold it.
func (p *parser) escape(i int) (value string, end int) {
	r, size := utf8.DecodeRuneInString(p.source[i+1:])
	end = i + 1 + size
	if index := strings.IndexRune("bfnrtv", r); index >= 0 {
		return "\b\f\n\r\t\v"[index : index+1], end
	}
	switch {
	case r == '\r':
		return "", p.carriageReturnEnd(i + 1)
	case r == '\n' || r == '\u2028' || r == '\u2029':
		return "", end
	case '0' <= r && r <= '7':
		for r -= '0'; end < i+4 && r < 32 && '0' <= p.at(end) && p.at(end) <= '7'; end++ {
			r = r*8 + rune(p.at(end)-'0')
		}
		return string(r), end
	case r != 'x' && r != 'u':
		return p.source[i+1 : end], end
	}
	code, codeEnd := p.codePoint(i)
	if code < 0 {
		return p.source[i:end], end
	}
	if utf16.IsSurrogate(code) && strings.HasPrefix(p.source[codeEnd:], `\u`) {
		second, pairEnd := p.codePoint(codeEnd)
		if pair := utf16.DecodeRune(code, second); pair != unicode.ReplacementChar {
			return string(pair), pairEnd
		}
	}
	return string(code), codeEnd
}

// codePoint reads \xXX, \uXXXX or \u{X}, or gives a negative number.
func (p *parser) codePoint(i int) (code rune, end int) {
	first, last := i+2, i+6
	switch {
	case p.at(i+1) == 'x':
		last = i + 4
	case p.at(first) == '{':
		first++
		for last = first; strings.IndexByte("0123456789abcdefABCDEF", p.at(last)) >= 0; {
			last++
		}
		if end = last + 1; p.at(last) != '}' {
			return -1, i
		}
	}
	if last > len(p.source) {
		return -1, i
	}
	parsed, err := strconv.ParseUint(p.source[first:last], 16, 21)
	if err != nil || parsed > unicode.MaxRune {
		return -1, i
	}
	return rune(parsed), max(end, last)
}

func (p *parser) unescapedName() string {
	var id strings.Builder
	for i := p.Start; i < p.End; {
		value, end := p.source[i:i+1], i+1
		if value == `\` {
			value, end = p.escape(i)
		}
		id.WriteString(value)
		i = end
	}
	return id.String()
}

// constant gives the value of a string into which nothing is pasted.
func constant(node syntax.Node) (string, bool) {
	read, isString := node.(*syntax.String)
	if !isString {
		return "", false
	}
	var value strings.Builder
	for _, part := range read.Parts {
		text, isText := part.(*syntax.Text)
		if !isText {
			return "", false
		}
		value.WriteString(text.Value)
	}
	return value.String(), true
}
