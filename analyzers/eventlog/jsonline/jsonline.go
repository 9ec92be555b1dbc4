// Package jsonline reads one line of JSON as encoding/json would, through a
// parser that is several times faster. Its errors never quote a value.
package jsonline

import (
	"errors"
	"fmt"
	"iter"
	"slices"
	"strconv"
	"strings"

	"github.com/valyala/fastjson"
)

var (
	errSyntax    = errors.New("it is not valid JSON")
	errMalformed = errors.New("a value in it is malformed")
)

// A Parser reuses its memory, so the values of a line are valid until it parses the next. The zero value is ready.
type Parser struct {
	parser   fastjson.Parser
	mismatch error
	// members are those of the object that was last asked for one, as a reader asks for many in a row.
	listed  *fastjson.Value
	members []member
}

type member struct {
	key   []byte
	value *fastjson.Value
}

// Parse checks a line's syntax and returns its value. It may let a control character in a string pass.
func (p *Parser) Parse(line []byte) (Value, error) {
	p.mismatch, p.listed = nil, nil
	// The parser alone is lenient, and the validator alone has no limit on nesting.
	root, err := p.parser.ParseBytes(line)
	if err != nil || fastjson.ValidateBytes(line) != nil {
		return Value{}, errSyntax
	}
	return Value{parser: p, value: root}, nil
}

// Mismatch names the first value since the last call that was read as a type which it does not have.
func (p *Parser) Mismatch() error {
	err := p.mismatch
	p.mismatch = nil
	return err
}

// A Value is part of a line. One that is absent or null reads as empty, and so
// does one of the wrong type, which the parser's Mismatch then reports.
type Value struct {
	parser *Parser
	value  *fastjson.Value
	// name is what it was asked for by, for an error.
	name string
}

// Exists reports whether the value is there and is not null.
func (v Value) Exists() bool { return v.value != nil && v.value.Type() != fastjson.TypeNull }

// is reports whether the value has a type. Any other that exists is a mismatch.
func (v Value) is(wanted fastjson.Type) bool {
	if v.value == nil {
		return false
	}
	actual := v.value.Type()
	if actual != wanted && actual != fastjson.TypeNull {
		v.refuse()
	}
	return actual == wanted
}

func (v Value) refuse() {
	switch {
	case v.parser.mismatch != nil:
	case v.name == "":
		v.parser.mismatch = errMalformed
	default:
		v.parser.mismatch = fmt.Errorf("`%s` has the wrong type", v.name)
	}
}

// Get returns an object's member. Letter case does not matter, and the last of several counts.
func (v Value) Get(name string) Value {
	if !v.is(fastjson.TypeObject) {
		return Value{}
	}
	for _, each := range slices.Backward(v.parser.membersOf(v.value)) {
		if len(each.key) == len(name) && (string(each.key) == name || strings.EqualFold(string(each.key), name)) {
			return Value{parser: v.parser, value: each.value, name: name}
		}
	}
	return Value{}
}

func (p *Parser) membersOf(object *fastjson.Value) []member {
	if p.listed != object {
		p.listed, p.members = object, p.members[:0]
		object.GetObject().Visit(func(key []byte, value *fastjson.Value) { p.members = append(p.members, member{key, value}) })
	}
	return p.members
}

// Items yields an array's values.
func (v Value) Items() iter.Seq[Value] {
	return func(yield func(Value) bool) {
		if !v.is(fastjson.TypeArray) {
			return
		}
		for _, item := range v.value.GetArray() {
			if !yield(Value{parser: v.parser, value: item, name: v.name}) {
				return
			}
		}
	}
}

// Text returns a copy of a string, as valid UTF-8.
func (v Value) Text() string {
	if !v.is(fastjson.TypeString) {
		return ""
	}
	return strings.ToValidUTF8(string(v.value.GetStringBytes()), "\uFFFD")
}

// Loose returns a string's text and any other value as JSON, for a product that may quote its numbers and booleans.
func (v Value) Loose() string {
	if v.Exists() && v.value.Type() != fastjson.TypeString {
		return v.value.String()
	}
	return v.Text()
}

// Int returns a whole number that is not quoted.
func (v Value) Int() int64 {
	if !v.is(fastjson.TypeNumber) {
		return 0
	}
	number, err := strconv.ParseInt(v.value.String(), 10, 64)
	if err != nil {
		v.refuse()
		return 0
	}
	return number
}

// Bool returns a boolean that is not quoted.
func (v Value) Bool() bool {
	return v.Exists() && v.value.Type() != fastjson.TypeFalse && v.is(fastjson.TypeTrue)
}
