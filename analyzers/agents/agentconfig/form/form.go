// Package form describes the values that a program's validator takes, to any depth, and finds those that do not fit.
package form

import (
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
)

// A Form is what one value may be. The zero Form takes anything.
type Form struct {
	kind doc.Kind
	// fits narrows the kind, and wants says how, as a noun phrase.
	fits  func(*doc.Node) bool
	wants string
	// fields are a mapping's named members. rest is each other member, or each item of a list.
	fields   map[string]Form
	required []string
	rest     *Form
	isClosed bool
	choices  []Form
}

// The plain forms.
var (
	Any     = Form{}
	Null    = Form{kind: doc.Null}
	Bool    = Form{kind: doc.Bool}
	Number  = Form{kind: doc.Number}
	String  = Form{kind: doc.String}
	Mapping = Form{kind: doc.Map}
	Strings = ListOf(String)
	Filled  = Text("a string that is not empty", func(text string) bool { return text != "" })
	Port    = Whole(1, math.MaxUint16)
)

// Where narrows a form. wants completes "It takes ...".
func (f Form) Where(wants string, fits func(*doc.Node) bool) Form {
	f.wants, f.fits = wants, fits
	return f
}

// Text is a string that passes a test.
func Text(wants string, fits func(string) bool) Form {
	return String.Where(wants, func(value *doc.Node) bool { return fits(value.Value) })
}

// Matching is a string that matches an expression. That is compiled on first use, since forms are built as the program starts.
func Matching(wants, expression string) Form {
	compiled := sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expression) })
	return Text(wants, func(text string) bool { return compiled().MatchString(text) })
}

// OneOf is one of some words, which stand between spaces.
func OneOf(words string) Form {
	list := strings.Fields(words)
	return Text("`"+strings.Join(list, "` or `")+"`", func(text string) bool { return slices.Contains(list, text) })
}

// Whole is a whole number within bounds. The upper one may be math.MaxInt.
func Whole(least, most int) Form {
	wants := "a whole number from " + strconv.Itoa(least)
	if most != math.MaxInt {
		wants += " to " + strconv.Itoa(most)
	}
	return Number.Where(wants, func(value *doc.Node) bool {
		number, err := strconv.ParseFloat(value.Value, 64)
		return err == nil && number == math.Trunc(number) && number >= float64(least) && number <= float64(most)
	})
}

// ListOf is a list whose items have one form.
func ListOf(item Form) Form { return Form{kind: doc.List, rest: &item} }

// MapOf is a mapping whose members have one form.
func MapOf(member Form) Form { return Mapping.Others(member) }

// Either takes what any of its choices takes. Messages name the first.
func Either(choices ...Form) Form { return Form{choices: choices} }

// Fields gives the form of each key. Spaces stand between keys of one form, and a "!" after one that is required.
type Fields map[string]Form

// Object is a mapping with named members. It takes any other key, unless Closed or Others say otherwise.
func Object(tables ...Fields) Form {
	fields := Fields{}
	for _, table := range tables {
		maps.Copy(fields, table)
	}
	object := Form{kind: doc.Map, fields: map[string]Form{}}
	for keys, form := range fields {
		for key := range strings.FieldsSeq(keys) {
			name, isRequired := strings.CutSuffix(key, "!")
			if object.fields[name] = form; isRequired {
				object.required = append(object.required, name)
			}
		}
	}
	slices.Sort(object.required)
	return object
}

// Closed refuses the keys that an object does not name.
func (f Form) Closed() Form {
	f.isClosed = true
	return f
}

// Others gives the form of the members that an object does not name.
func (f Form) Others(member Form) Form {
	f.rest = &member
	return f
}

// Field returns the field that a key names in any letter case, or else the key and Any.
func (f Form) Field(key string) (name string, field Form) {
	for name, field := range f.fields {
		if strings.EqualFold(name, key) {
			return name, field
		}
	}
	return key, Any
}

// typeName is the form's type as a noun phrase. It is part of fingerprints.
func (f Form) typeName() string {
	switch {
	case f.choices != nil:
		return f.choices[0].typeName()
	case f.kind == doc.Bool:
		return "`true` or `false` without quotes"
	case f.kind == doc.List && f.rest.firstKind() != "":
		return "a list of " + string(f.rest.firstKind()) + "s"
	}
	return "a " + string(f.kind)
}

func (f Form) firstKind() doc.Kind {
	if f.choices != nil {
		return f.choices[0].firstKind()
	}
	return f.kind
}
