package gitdir

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
)

// An entry is one key of a git configuration file.
type entry struct {
	// section and key are lower case. A subsection keeps its case.
	section, subsection, key string
	value                    string
	// offset and valueOffset place the key and its value.
	offset, valueOffset int
}

// name is the key as `git config` spells it.
func (e entry) name() string {
	if e.subsection == "" {
		return e.section + "." + e.key
	}
	return e.section + "." + e.subsection + "." + e.key
}

// An entry takes steps for itself and for its header, which is part of its name.
const entryCost, headerBytesPerStep = 64, 4

// parse reads git's configuration syntax, keeping positions. It ends early where git would refuse the file, or where the budget runs out.
func parse(text string, left *budget.Budget) (entries []entry, end int) {
	p := parser{text: text}
	var header entry
	for p.skip(" \t\r\n"); p.at < len(text); p.skip(" \t\r\n") {
		start, ok := p.at, true
		switch text[p.at] {
		case '#', ';':
			p.skipLine()
		case '[':
			header, ok = p.header()
		default:
			if left.Spend(entryCost + (len(header.section)+len(header.subsection))/headerBytesPerStep); left.Exhausted() {
				return entries, start
			}
			var read entry
			if read, ok = p.entry(header); ok {
				entries = append(entries, read)
			}
		}
		if !ok {
			return entries, start
		}
	}
	return entries, len(text)
}

type parser struct {
	text string
	at   int
}

const (
	letters   = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ"
	nameBytes = letters + "0123456789-"
)

// skip passes over a run of the given bytes, and returns it.
func (p *parser) skip(bytes string) string {
	start := p.at
	p.at = len(p.text) - len(strings.TrimLeft(p.text[start:], bytes))
	return p.text[start:p.at]
}

func (p *parser) skipLine() {
	line, _, _ := strings.Cut(p.text[p.at:], "\n")
	p.at += len(line)
}

// next takes one byte. The text ends in as many line feeds as are asked for.
func (p *parser) next() byte {
	if p.at == len(p.text) {
		return '\n'
	}
	p.at++
	return p.text[p.at-1]
}

// header reads `[section]`, `[section "subsection"]` or the older `[section.subsection]`.
func (p *parser) header() (header entry, ok bool) {
	p.next()
	name := strings.ToLower(p.skip(nameBytes + "."))
	header.section, header.subsection, _ = strings.Cut(name, ".")
	if p.skip(" \t\r") == "" {
		return header, name != "" && p.next() == ']'
	}
	if p.next() != '"' {
		return header, false
	}
	var quoted strings.Builder
	if header.subsection != "" {
		quoted.WriteString(header.subsection + ".")
	}
	for c := p.next(); c != '"'; c = p.next() {
		if c == '\\' {
			c = p.next()
		}
		if c == '\n' {
			return header, false
		}
		quoted.WriteByte(c)
	}
	header.subsection = quoted.String()
	return header, p.next() == ']'
}

func (p *parser) entry(header entry) (read entry, ok bool) {
	read = header
	read.offset = p.at
	if strings.IndexByte(letters, p.text[p.at]) < 0 {
		return read, false
	}
	read.key = strings.ToLower(p.skip(nameBytes))
	p.skip(" \t")
	switch p.next() {
	case '\n':
		read.value, read.valueOffset = "true", read.offset
		return read, true
	case '=':
		p.skip(" \t")
		read.valueOffset = p.at
		read.value, ok = p.value()
	}
	return read, ok
}

var escapes = map[byte]string{'\n': "", 'n': "\n", 't': "\t", 'b': "\b", '\\': `\`, '"': `"`}

func (p *parser) value() (string, bool) {
	var value strings.Builder
	// kept is the length without the unquoted blanks at the end.
	kept, quoted := 0, false
	for {
		switch c := p.next(); {
		case c == '\n':
			// Git passes the value on as a C string.
			text, _, _ := strings.Cut(value.String()[:kept], "\x00")
			return text, !quoted
		case !quoted && (c == '#' || c == ';'):
			p.skipLine()
			continue
		case !quoted && (c == ' ' || c == '\t' || c == '\r'):
			if value.Len() > 0 {
				value.WriteByte(c)
			}
			continue
		case c == '"':
			quoted = !quoted
		case c == '\\':
			escaped, isKnown := escapes[p.next()]
			if !isKnown {
				return "", false
			}
			value.WriteString(escaped)
		default:
			value.WriteByte(c)
		}
		kept = value.Len()
	}
}
