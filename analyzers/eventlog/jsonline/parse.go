// Package jsonline reads one line of JSON several times faster than
// encoding/json, by noting where each value stands and decoding only those
// that are asked for. Its errors never quote a value.
package jsonline

import (
	"bytes"
	"errors"
	"math"
)

// maxDepth is that of encoding/json.
const maxDepth = 10_000

var errSyntax = errors.New("it is not valid JSON")

// ErrMalformed is the error for valid JSON that makes no sense where it stands.
var ErrMalformed = errors.New("a value in it is malformed")

// A Parser reuses its memory, so the values of a line are valid until it parses the next. The zero value is ready.
type Parser struct {
	line []byte
	at   int
	// nodes holds every value in the order of the text, so that a container's members follow it.
	nodes []node
	// oddKeys holds the keys that are not plain, decoded once.
	oddKeys  []string
	mismatch error
}

type node struct {
	// key is empty for the root and for the items of an array.
	key, value span
	// oddKey is the index in oddKeys of a key that is not plain.
	oddKey int32
	// sign is that of the key, and memberSigns joins those of an object's members.
	sign, memberSigns uint32
	// next is the index of the first node that is not inside this one.
	next int32
}

// signOf gives a name one of 32 bits, whatever its letter case, so that most others need not be compared with it.
func signOf[T string | []byte](name T) uint32 {
	if len(name) == 0 {
		return 1
	}
	return 1 << ((7*len(name) + int(name[0]) + 3*int(name[len(name)-1])) % 32)
}

// A span is a stretch of the line, with any quotes.
type span struct {
	start, end int32
	// isPlain marks a string of ASCII with no escape, which needs no decoding.
	isPlain bool
}

// Parse checks a line's syntax and returns its value.
func (p *Parser) Parse(line []byte) (Value, error) {
	p.line, p.at, p.nodes, p.oddKeys, p.mismatch = line, 0, p.nodes[:0], p.oddKeys[:0], nil
	if !p.value(span{}, 0) || p.peek() != 0 || p.at < len(line) {
		return Value{}, errSyntax
	}
	return Value{parser: p}, nil
}

// Mismatch names the first value since the last call that was read as a type which it does not have.
func (p *Parser) Mismatch() error {
	err := p.mismatch
	p.mismatch = nil
	return err
}

// peek skips white space and returns the next byte, or 0 at the end.
func (p *Parser) peek() byte {
	for ; p.at < len(p.line); p.at++ {
		if c := p.line[p.at]; c > ' ' || c != ' ' && c != '\t' && c != '\r' && c != '\n' {
			return c
		}
	}
	return 0
}

// skip passes white space and a mark, and reports whether that was there.
func (p *Parser) skip(mark byte) bool {
	if p.peek() != mark {
		return false
	}
	p.at++
	return true
}

func (p *Parser) value(key span, depth int) (ok bool) {
	first, index := p.peek(), len(p.nodes)
	p.nodes = append(p.nodes, p.named(key))
	read := span{start: int32(p.at)}
	switch first {
	case '"':
		read, ok = p.text()
	case '{':
		ok = depth < maxDepth && p.members('}', depth+1)
	case '[':
		ok = depth < maxDepth && p.members(']', depth+1)
	case 't', 'f', 'n':
		ok = p.word("true") || p.word("false") || p.word("null")
	default:
		ok = p.number()
	}
	read.end = int32(p.at)
	p.nodes[index].value, p.nodes[index].next = read, int32(len(p.nodes))
	return ok
}

func (p *Parser) named(key span) node {
	switch {
	case key.isPlain:
		return node{key: key, sign: signOf(p.line[key.start+1 : key.end-1])}
	case key.end == 0:
		return node{}
	}
	p.oddKeys = append(p.oddKeys, p.decode(key))
	return node{key: key, sign: math.MaxUint32, oddKey: int32(len(p.oddKeys) - 1)}
}

func (p *Parser) members(closing byte, depth int) bool {
	if p.at++; p.skip(closing) {
		return true
	}
	for container := len(p.nodes) - 1; ; {
		key, ok, member := span{}, true, len(p.nodes)
		if closing == '}' {
			key, ok = p.text()
			ok = ok && p.skip(':')
		}
		if !ok || !p.value(key, depth) {
			return false
		}
		p.nodes[container].memberSigns |= p.nodes[member].sign
		if !p.skip(',') {
			return p.skip(closing)
		}
	}
}

func (p *Parser) text() (read span, ok bool) {
	if !p.skip('"') {
		return read, false
	}
	read = span{start: int32(p.at - 1), isPlain: true}
	for line, at := p.line, p.at; at < len(line); at++ {
		switch c := line[at]; {
		case c == '"':
			p.at, read.end = at+1, int32(at+1)
			return read, true
		case c == '\\':
			size := escapeSize(line[at+1:])
			if size == 0 {
				return read, false
			}
			at, read.isPlain = at+size, false
		case c < ' ':
			return read, false
		case c > '~':
			read.isPlain = false
		}
	}
	return read, false
}

// escapeSize measures what follows a backslash. It is zero for what may not.
func escapeSize(rest []byte) int {
	const unicode = len("u0000")
	switch {
	case len(rest) >= unicode && rest[0] == 'u' && len(bytes.TrimLeft(rest[1:unicode], "0123456789abcdefABCDEF")) == 0:
		return unicode
	case len(rest) > 0 && bytes.IndexByte([]byte(`"\/bfnrt`), rest[0]) >= 0:
		return 1
	}
	return 0
}

func (p *Parser) word(word string) bool {
	end := p.at + len(word)
	if end > len(p.line) || string(p.line[p.at:end]) != word {
		return false
	}
	p.at = end
	return true
}

func (p *Parser) number() bool {
	p.word("-")
	if !p.word("0") && !p.digits() || p.word(".") && !p.digits() {
		return false
	}
	if !p.word("e") && !p.word("E") {
		return true
	}
	if !p.word("+") {
		p.word("-")
	}
	return p.digits()
}

func (p *Parser) digits() bool {
	start := p.at
	for p.at < len(p.line) && '0' <= p.line[p.at] && p.line[p.at] <= '9' {
		p.at++
	}
	return p.at > start
}
