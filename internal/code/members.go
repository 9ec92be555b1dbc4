package code

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/code/syntax"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// IsEnvironment reports whether a path is that of the process's whole environment.
func IsEnvironment(path string) bool {
	return has.Field("os.environ process.env Bun.env Deno.env Deno.env.toObject() os.Environ()", path)
}

// constant returns the text of a value that has only one.
func (e *evaluator) constant(v value) (string, bool) {
	if pending, isDerived := v.(*derived); isDerived {
		r := e.script.resolver(e.guard, e.time)
		if resolved := r.resolve(pending); len(r.met) == 0 {
			v = resolved
		}
	}
	plain, isData := v.(*Data)
	if !isData || !plain.IsKnown() {
		return "", false
	}
	return plain.Text(), true
}

func (e *evaluator) member(at syntax.Span, of value, name string) value {
	return e.each(of, func(of value) value {
		switch of := of.(type) {
		case *object:
			return e.field(at, of, name)
		case *class:
			return e.field(at, &of.object, name)
		case *unknown:
			return e.unknownMember(at, of, name)
		case *Data, *joined, *derived:
			if name == "parent" {
				return e.derive(at, func(path []*Data) *Data { return parent(path[0]) }, of)
			}
			if name == "value" || name == "pathname" {
				return of
			}
		}
		return named(at, "."+name, name, of)
	})
}

func (e *evaluator) field(at syntax.Span, of *object, name string) value {
	holder := of
	for holder.byKey[name] == nil && holder.class != nil && e.afford(1) {
		holder = &holder.class.object
	}
	found := holder.byKey[name]
	if found == nil {
		return e.missing(at, of, name)
	}
	arms := e.narrow(found.arms)
	held := oneOf(at, arms)
	if method, isFunction := held.(*function); isFunction && method.self == nil && (method.owner != nil || e.family == JavaScript) {
		bound := *method
		if bound.self = of; method.isDecorated("property") {
			return e.applyOwn(&bound, invocationOf(at))
		}
		return &bound
	}
	// Whoever makes an instance may set its fields.
	isSettable := holder != of && strings.ToUpper(name) != name && !strings.HasPrefix(name, "_")
	if len(arms) > 0 && of.isOpenAfter(arms[len(arms)-1].time) || of.class != nil && (e.reassigned["."+name] || isSettable) {
		return e.unsettled(at, name, held)
	}
	return held
}

// missing stands for a member that nothing here sets. It is the same on every read.
func (e *evaluator) missing(at syntax.Span, of *object, name string) value {
	if e.absent[of] == nil {
		e.absent[of] = opaque(of.Span)
	}
	stands := e.unknownMember(at, e.absent[of], name)
	if made, isUnknown := stands.(*unknown); isUnknown && of.class == nil && !of.isOpenAfter(0) {
		made.usual = null(at)
	}
	return stands
}

func (e *evaluator) unknownMember(at syntax.Span, of *unknown, name string) value {
	if of.module != nil {
		if held := e.exported(of.module, name, at); held != nil {
			return held
		}
	}
	if of.assigned != nil && of.assigned.byKey[name] != nil {
		if arms := e.narrow(of.assigned.byKey[name].arms); len(arms) == 1 && arms[0].value != nil {
			return arms[0].value
		} else if len(arms) > 1 {
			if arms[0].value == nil {
				arms[0].value = named(at, of.path+"."+name, name, of)
			}
			return oneOf(at, arms)
		}
	}
	if of.maker != nil && of.maker.result == of && of.maker.keywords.byKey[name] != nil {
		return e.field(at, of.maker.keywords, name)
	}
	if of.members[name] == nil {
		if of.members == nil {
			of.members = map[string]value{}
		}
		of.members[name] = e.newMember(at, of, name)
	}
	return of.members[name]
}

func (e *evaluator) newMember(at syntax.Span, of *unknown, name string) value {
	if IsEnvironment(of.path) {
		return e.variable(at, name)
	}
	if name == "default" && (of.maker == nil || strings.HasPrefix(of.path, "import")) || name == "promises" && of.path == "fs" {
		return of
	}
	if has.Field("globalThis window global builtins __builtins__", of.path) {
		return e.global(name, at)
	}
	made := named(at, of.path+"."+name, name, of)
	made.maker = of.maker
	switch {
	case IsEnvironment(made.path):
		// It counts as the result of a call, so that where it goes can be traced.
		made.maker = &Call{Span: at, Name: made.path, script: e.script, arguments: &list{}, keywords: &object{}}
	case !isBlank(of.usual):
		inner := e.member(at, of.usual, name)
		if stands, isUnknown := inner.(*unknown); isUnknown && stands.usual == nil {
			return inner
		} else if isUnknown && isBlank(stands.usual) {
			inner = stands.usual
		}
		made.usual = inner
	case of.maker != nil && has.AnySuffix(of.path, "parse_args()", ".opts()") || has.Field("args opts options", of.name):
		made.usual = e.optionDefaults[optionKey(name)]
	}
	return made
}

// variable is one of the environment.
func (e *evaluator) variable(at syntax.Span, name string) value {
	if text, isKnown := e.Variables[name]; isKnown {
		return TextAt(at, text)
	}
	switch name {
	case "HOME", "USERPROFILE":
		return home(at)
	case "PWD":
		return workingDir(at)
	}
	stands := e.global("$"+name, at)
	// A credential is no switch: whoever has one keeps it set.
	if stands.name = named(at, "", name).name; !secret.IsCredentialName(name) {
		stands.usual = null(at)
	}
	return stands
}

func (e *evaluator) index(at syntax.Span, of, key value) value {
	if key == nil {
		return opaque(at, of)
	}
	return e.each(key, func(key value) value {
		name, isKnown := e.constant(key)
		if number, err := strconv.Atoi(name); isKnown && err == nil {
			return e.item(at, of, number)
		}
		if isKnown {
			return e.member(at, of, name)
		}
		return e.each(of, func(of value) value { return e.anyMember(at, of, key) })
	})
}

// anyMember looks a key that is not known up in a table.
func (e *evaluator) anyMember(at syntax.Span, of, key value) value {
	table, isObject := peel(of).(*object)
	if !isObject || len(table.byKey) == 0 {
		made := named(at, computedPath, nameOfValue(key), of, key)
		if stands, isUnknown := of.(*unknown); isUnknown && IsEnvironment(stands.path) {
			made.inputs = []value{key}
		} else if isUnknown {
			made.path = stands.path + computedPath
		}
		return made
	}
	arms := []arm{{Span: at, value: usually(at, nameOfValue(key), null(at))}}
	for _, each := range table.cells {
		if name, isKnown := e.constant(each.key); isKnown {
			e.under(guard{outcome: e.equal(key, each.key)}, func() {
				arms = append(arms, arm{Span: at, value: e.field(at, table, name), guard: e.guard})
			})
		}
	}
	return oneOf(at, e.narrow(arms))
}

// computedPath ends the path of a member whose name is not known.
const computedPath = "[]"

func nameOfValue(v value) string {
	if stands, isUnknown := v.(*unknown); isUnknown {
		return stands.name
	}
	return ""
}

func (e *evaluator) item(at syntax.Span, of value, index int) value {
	return e.each(of, func(of value) value {
		switch whole := peel(of).(type) {
		case *list:
			if index >= 0 && index < len(whole.items) && !slices.ContainsFunc(whole.items[:index+1], e.isIrregular) {
				return whole.items[index].value
			}
		case *object:
			return e.field(at, whole, strconv.Itoa(index))
		case *unknown:
			made := named(at, whole.path, whole.name, whole)
			made.maker = whole.maker
			return made
		}
		return e.derive(at, func(whole []*Data) *Data {
			if items := whole[0].Items; whole[0].Kind == List && index >= 0 && index < len(items) && !items[index].IsSpread {
				return items[index]
			}
			return nil
		}, of)
	})
}

func (e *evaluator) isIrregular(item arm) bool {
	return item.isSpread || e.script.implies(e.guard, item.guard) != always
}

// from is a list without its first items.
func (e *evaluator) from(at syntax.Span, whole, start value) value {
	text, isKnown := e.constant(cmp.Or[value](start, TextAt(at, "0")))
	index, err := strconv.Atoi(text)
	if !isKnown || err != nil || index < 0 || !isList(whole) {
		return named(at, "", nameOfValue(whole), whole)
	}
	return e.slice(at, whole, index)
}

func (e *evaluator) slice(at syntax.Span, whole value, index int) value {
	if known, isList := whole.(*list); isList && index <= len(known.items) && !slices.ContainsFunc(known.items[:index], e.isIrregular) {
		return &list{Span: at, items: e.spread(at, known)[index:]}
	}
	return e.deriveList(at, func(whole []*Data) []*Data { return whole[0].Items[min(index, len(whole[0].Items)):] }, whole)
}

// deriveList is derive for an operation that gives a list, which may then grow. nil items leave it unknown.
func (e *evaluator) deriveList(at syntax.Span, apply func(operands []*Data) []*Data, operands ...value) value {
	return &list{Span: at, items: e.spread(at, e.derive(at, func(operands []*Data) *Data {
		if items := apply(operands); items != nil {
			return &Data{Span: at, Kind: List, Items: items}
		}
		return nil
	}, operands...))}
}

func (e *evaluator) setMember(of, key value, at syntax.Span, held value) {
	e.each(of, func(of value) value {
		switch target := of.(type) {
		case *object:
			e.put(target, key, at, held)
		case *class:
			e.defineMember(target, key, at, held)
		case *list:
			name, _ := e.constant(key)
			if i, err := strconv.Atoi(name); err == nil && i >= 0 && i < len(target.items) && held != nil {
				target.items[i].value = oneOf(at, e.narrow([]arm{{value: target.items[i].value}, {Span: at, value: held, guard: e.guard}}))
			}
		case *unknown:
			e.setUnknown(target, key, at, held)
		}
		return of
	})
}

func (e *evaluator) setUnknown(target *unknown, key value, at syntax.Span, held value) {
	if method, isFunction := held.(*function); isFunction && e.family == Go && e.frame.function == nil && target.module == nil {
		// The method of a type that another file declares.
		defined := &class{}
		e.write(e.scope.declare(target.path), at, defined)
		e.defineMember(defined, key, at, method)
		return
	}
	if inner, isObject := peel(target).(*object); isObject {
		e.put(inner, key, at, held)
		clear(target.members)
		return
	}
	if target.assigned == nil {
		target.assigned = &object{Span: at}
	}
	e.put(target.assigned, key, at, held)
}

func (e *evaluator) put(into *object, key value, at syntax.Span, held value) {
	e.each(key, func(key value) value {
		name, isKnown := e.constant(key)
		if method, isFunction := held.(*function); isFunction && method.name == "" {
			method.name = name
		}
		if e.afford(dataCost) {
			e.write(into.cell(key, name, isKnown), at, held)
		}
		return key
	})
}

// merge copies the members of one value into an object.
func (e *evaluator) merge(into *object, at syntax.Span, from value) {
	e.each(from, func(from value) value {
		switch source := from.(type) {
		case *object:
			e.copyCells(into, source)
		case *unknown:
			if !isBlank(source.usual) {
				e.merge(into, at, source.usual)
			}
			bare := *source
			bare.usual, bare.assigned = nil, nil
			e.write(into.cell(nil, "", false), at, &bare)
			if source.assigned != nil {
				e.copyCells(into, source.assigned)
			}
		case *list:
			e.iterate(source, "", func(_, pair value) { e.put(into, e.item(at, pair, 0), at, e.item(at, pair, 1)) })
		}
		return from
	})
}

func (e *evaluator) copyCells(into, from *object) {
	for _, each := range slices.Clone(from.cells) {
		name, isKnown := e.constant(each.key)
		var to *cell
		for _, assigned := range e.narrow(each.arms) {
			if assigned.value == nil && assigned.time == 0 || !e.afford(dataCost) {
				continue
			}
			if to == nil {
				to = into.cell(each.key, name, isKnown)
			}
			e.within(assigned.guard, func() { e.write(to, assigned.Span, assigned.value) })
		}
	}
}
