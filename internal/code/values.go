package code

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
)

// A value is all that an expression may give: *Data that is a scalar, or one of the types below.
type value interface{ Place() syntax.Span }

type (
	// A joined is a string made of parts.
	joined struct {
		syntax.Span
		parts []value
	}
	// A derived is an operation that waits until the forms of its operands are picked.
	derived struct {
		syntax.Span
		operands []value
		time     int
		apply    func(operands []*Data) *Data
	}
	// A choice is its last arm whose guard holds, or else its first.
	choice struct {
		syntax.Span
		arms []arm
	}
	// A list only grows, so that a call can be shown what it held at the time.
	list struct {
		syntax.Span
		items []arm
	}
	// An object is also an instance, and the members of a class.
	object struct {
		syntax.Span
		cells []*cell
		byKey map[string]*cell
		// class is an instance's, and for a class its base.
		class *class
	}
	// An unknown comes from outside the file.
	unknown struct {
		syntax.Span
		// path is what Data.Path gives, and name spells it in a string.
		path, name string
		// usual is what it is unless someone says otherwise, such as a default.
		usual value
		// inputs are what it may have been made from.
		inputs []value
		maker  *Call
		// module is set for one of the target.
		module *module
		// test is set for the result of a comparison.
		test *outcome
		// members are those that were read, assigned those that were set, and grown what it became by appending.
		members  map[string]value
		assigned *object
		grown    *list
	}
	function struct {
		syntax.Span
		node  *syntax.Function
		name  string
		scope *scope
		// owner is a method's class, and self what it is bound to.
		owner *class
		self  value
		// registrars are its decorators, or the call that it was last handed to.
		registrars []*Call
	}
	class struct {
		object
		// typical is the instance that its methods are given when nothing here calls them.
		typical *object
	}
)

// An arm is one assignment, or one item of a list. Its value is nil where a member is absent.
type arm struct {
	syntax.Span
	value    value
	guard    *guard
	time     int
	isSpread bool
}

// A cell is a variable or a member, with every assignment to it. One without a key is an unknown that is spread.
type cell struct {
	key  value
	arms []arm
}

func (o *object) cell(key value, name string, isKnown bool) *cell {
	if known := o.byKey[name]; known != nil && isKnown {
		return known
	}
	made := &cell{key: key, arms: []arm{{}}}
	if o.cells = append(o.cells, made); isKnown {
		if o.byKey == nil {
			o.byKey = map[string]*cell{}
		}
		o.byKey[name] = made
	}
	return made
}

// isOpenAfter reports whether an unknown that was spread into the object after a time may have set any member.
func (o *object) isOpenAfter(time int) bool {
	return len(o.cells) > len(o.byKey) && slices.ContainsFunc(o.cells, func(each *cell) bool {
		return each.key == nil && each.arms[len(each.arms)-1].time > time
	})
}

// longestPath is enough to recognise any call by.
const longestPath = 160

func named(at syntax.Span, path, name string, inputs ...value) *unknown {
	name = strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII || !unicode.IsLetter(r) && !unicode.IsDigit(r) {
			return '_'
		}
		return r
	}, name[:min(len(name), longestPath)])
	if name == "" || unicode.IsDigit(rune(name[0])) {
		name = "value" + name
	}
	return &unknown{Span: at, path: path[max(len(path)-longestPath, 0):], name: name, inputs: inputs}
}

// opaque is the result of an operation that is not followed.
func opaque(at syntax.Span, inputs ...value) *unknown { return named(at, "", "", inputs...) }

// usually is an unknown that has a value unless someone says otherwise.
func usually(at syntax.Span, name string, usual value) *unknown {
	made := named(at, "", name)
	made.usual = usual
	return made
}

func null(at syntax.Span) *Data { return &Data{Span: at} }

// peel returns what an unknown usually is or has grown into, unless that is empty.
func peel(v value) value {
	for {
		outer, isUnknown := v.(*unknown)
		if isUnknown && outer.grown != nil {
			return outer.grown
		}
		if !isUnknown || isBlank(outer.usual) {
			return v
		}
		v = outer.usual
	}
}

func isBool(v value) bool {
	plain, isData := v.(*Data)
	return isData && plain.Kind == Bool
}

func isBlank(v value) bool {
	plain, isData := v.(*Data)
	return v == nil || isData && (plain.Kind == Null || plain.Kind == Text && plain.Text() == "")
}

func isEmpty(v value) bool {
	several, isList := v.(*list)
	return isBlank(v) || isList && len(several.items) == 0
}

// lift makes a value that can change of one that is resolved.
func lift(d *Data) value {
	if d.Kind != List {
		return d
	}
	lifted := &list{Span: d.Span}
	for _, item := range d.Items {
		lifted.items = append(lifted.items, arm{Span: item.Span, value: lift(item), isSpread: item.IsSpread})
	}
	return lifted
}

// appendParts appends the values that a value holds.
func appendParts(all []value, v value) []value {
	ofArms := func(arms []arm) {
		for i := range arms {
			all = append(all, arms[i].value)
		}
	}
	switch v := v.(type) {
	case *joined:
		return append(all, v.parts...)
	case *derived:
		return append(all, v.operands...)
	case *choice:
		ofArms(v.arms)
	case *list:
		ofArms(v.items)
	case *object:
		for _, each := range v.cells {
			all = append(all, each.key)
			ofArms(each.arms)
		}
	case *unknown:
		if v.usual != nil {
			all = append(all, v.usual)
		}
		if v.grown != nil {
			all = append(all, v.grown)
		}
		if v.assigned != nil {
			all = append(all, v.assigned)
		}
	}
	return all
}
