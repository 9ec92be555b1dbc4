package jsonline

import (
	"encoding/json"
	"fmt"
	"iter"
	"strconv"
	"strings"
)

// A Value is part of a line. One that is absent or null reads as empty, and so
// does one of the wrong type, which the parser's Mismatch then reports.
type Value struct {
	parser *Parser
	index  int32
	// name is what it was asked for by, for an error.
	name string
}

// Exists reports whether the value is there and is not null.
func (v Value) Exists() bool { return v.parser != nil && v.first() != 'n' }

func (v Value) span() span  { return v.parser.nodes[v.index].value }
func (v Value) first() byte { return v.parser.line[v.span().start] }

// is reports whether the value starts with a mark. Any other that exists is a mismatch.
func (v Value) is(mark byte) bool {
	if v.parser == nil {
		return false
	}
	first := v.first()
	if first != mark && first != 'n' {
		v.refuse()
	}
	return first == mark
}

func (v Value) refuse() {
	switch {
	case v.parser.mismatch != nil:
	case v.name == "":
		v.parser.mismatch = ErrMalformed
	default:
		v.parser.mismatch = fmt.Errorf("`%s` has the wrong type", v.name)
	}
}

// Get returns an object's member. As with encoding/json, letter case does not matter and the last of several counts.
func (v Value) Get(name string) (member Value) {
	if !v.is('{') {
		return member
	}
	p, sign := v.parser, signOf(name)
	if p.nodes[v.index].memberSigns&sign == 0 {
		return member
	}
	for i, end := v.index+1, p.nodes[v.index].next; i < end; i = p.nodes[i].next {
		if p.nodes[i].sign&sign != 0 && p.isNamed(&p.nodes[i], name) {
			member = Value{parser: p, index: i, name: name}
		}
	}
	return member
}

func (p *Parser) isNamed(member *node, name string) bool {
	key := member.key
	if !key.isPlain {
		return strings.EqualFold(p.oddKeys[member.oddKey], name)
	}
	written := p.line[key.start+1 : key.end-1]
	return string(written) == name || len(written) == len(name) && strings.EqualFold(string(written), name)
}

// Items yields an array's values.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.is('[') {
			return
		}
		nodes := v.parser.nodes
		for i := v.index + 1; i < nodes[v.index].next; i = nodes[i].next {
			if !yield(Value{parser: v.parser, index: i, name: v.name}) {
				return
			}
		}
	}
}

// Text returns a copy of a string.
func (v Value) Text() string {
	if !v.is('"') {
		return ""
	}
	return v.parser.decode(v.span())
}

func (p *Parser) decode(quoted span) string {
	if quoted.isPlain {
		return string(p.line[quoted.start+1 : quoted.end-1])
	}
	var text string
	_ = json.Unmarshal(p.line[quoted.start:quoted.end], &text) // Parse has checked it.
	return text
}

// Loose returns a string's text and any other value as it is written, for a product that may quote its numbers and booleans.
func (v Value) Loose() string {
	switch {
	case !v.Exists():
		return ""
	case v.first() == '"':
		return v.Text()
	}
	return string(v.written())
}

func (v Value) written() []byte { return v.parser.line[v.span().start:v.span().end] }

// Int returns a whole number that is not quoted.
func (v Value) Int() int64 {
	if !v.Exists() {
		return 0
	}
	number, err := strconv.ParseInt(string(v.written()), 10, 64)
	if err != nil {
		v.refuse()
		return 0
	}
	return number
}

// Bool returns a boolean that is not quoted.
func (v Value) Bool() bool { return v.Exists() && v.first() != 'f' && v.is('t') }
