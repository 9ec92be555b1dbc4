package plan

import (
	"cmp"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// An application is a function with its arguments. Each family of functions returns nil for what it cannot work out.
type application struct {
	scope
	name string
	args []*Value
	site fact.Position
}

func (s scope) call(e *hclsyntax.FunctionCallExpr, at fact.Position) *Value {
	a := application{scope: s, name: strings.TrimPrefix(e.Name, "core::"), args: s.each(e.Args), site: at}
	if last := len(a.args) - 1; e.ExpandFinal {
		a.args = append(a.args[:last], a.args[last].Items()...)
	}
	if a.name == "try" || a.name == "can" {
		return a.attempt()
	}
	if i := slices.IndexFunc(a.args, func(arg *Value) bool { return arg.certainty == failed }); i >= 0 {
		return a.args[i]
	}
	if len(a.args) == 0 {
		return a.ofNothing()
	}
	for _, family := range []func() *Value{a.selects, a.encodes, a.spells, a.gathers, a.measures} {
		if result := family(); result != nil {
			return result
		}
	}
	return derived(a.name, at, a.args...)
}

// ofNothing is for a list of arguments that was expanded to none.
func (a application) ofNothing() *Value {
	if a.name == "merge" {
		return mapping(a.site, nil)
	}
	return outer(a.name, a.site)
}

func (a application) arg(i int) *Value {
	if i < len(a.args) {
		return a.args[i]
	}
	return null(a.site)
}

func (a application) attempt() *Value {
	i := slices.IndexFunc(a.args, func(arg *Value) bool { return arg.certainty != failed })
	switch {
	case a.name == "try" && i < 0:
		return failure(a.name, a.site)
	case a.name == "try":
		return a.args[i]
	case i >= 0 && a.args[i].certainty != known:
		return derived(a.name, a.site, a.args...)
	}
	return boolean(i >= 0, a.site)
}

// selects has the functions that return one of their arguments, or a part of one.
func (a application) selects() *Value {
	first := a.args[0]
	switch a.name {
	case "sensitive", "nonsensitive", "tomap", "tobool", "tonumber", "abspath", "pathexpand":
		return first
	case "tostring":
		if first.Present() {
			return concatenated(first.At, a.args[:1])
		}
		return first
	case "coalesce", "coalescelist":
		if i := slices.IndexFunc(a.args, func(arg *Value) bool { return !arg.IsEmpty() }); i >= 0 {
			return a.args[i]
		}
		return failure(a.name, a.site)
	case "lookup":
		if found := a.index(first, a.arg(1), a.site); found.certainty != failed {
			return found
		}
		return a.arg(2)
	case "one":
		return append(slices.Clip(first.Items()), null(a.site))[0]
	case "element":
		if i, isNumber := a.arg(1).Number(); isNumber && len(first.Children) > 0 && int(i) >= 0 {
			return first.Children[int(i)%len(first.Children)]
		}
	}
	return nil
}

// gathers has the functions that make collections. An unknown argument is one unknown entry.
func (a application) gathers() *Value {
	var items []*Value
	first, sure := a.args[0], known
	for _, arg := range a.args {
		sure = max(sure, min(arg.certainty, likely))
	}
	switch a.name {
	case "merge":
		return a.merged().atMost(sure)
	case "concat", "setunion":
		for _, arg := range a.args {
			items = append(items, arg.Items()...)
		}
	case "flatten":
		items = flattened(first, &sure)
	case "compact":
		items = slices.DeleteFunc(slices.Clone(first.Items()), (*Value).IsEmpty)
	case "toset", "distinct":
		items = distinct(first.Items())
	case "sort":
		items = slices.SortedFunc(slices.Values(first.Items()), func(x, y *Value) int { return strings.Compare(x.Text(), y.Text()) })
	case "keys", "values", "tolist":
		for key, value := range a.entries(first, false) {
			if a.name == "keys" {
				value = key
			}
			items = append(items, value)
		}
	case "range":
		return a.counted()
	default:
		return nil
	}
	result := list(a.site, items).atMost(sure)
	result.isSet = a.name == "toset" || a.name == "setunion"
	return result
}

func (a application) merged() *Value {
	var members []*Value
	for _, arg := range a.args {
		if members = append(members, arg.Members()...); arg.IsUnknown() {
			members = append(members, arg.keyed(arg.Text(), arg.At))
		}
	}
	return mapping(a.site, members)
}

func flattened(value *Value, sure *certainty) (items []*Value) {
	if value.Kind != doc.List {
		return []*Value{value}
	}
	*sure = max(*sure, value.certainty)
	for _, item := range value.Children {
		items = append(items, flattened(item, sure)...)
	}
	return items
}

func distinct(items []*Value) []*Value {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Clone(items), func(item *Value) bool {
		isRepeated := seen[item.Text()] && len(item.Pieces) > 0 && !item.IsUnknown()
		seen[item.Text()] = true
		return isRepeated
	})
}

func (a application) counted() *Value {
	from, isNumber := a.args[0].Number()
	to, hasEnd := a.arg(1).Number()
	step, _ := a.arg(2).Number()
	if !isNumber || step < 0 || len(a.args) > 1 && !hasEnd {
		return nil
	}
	if !hasEnd {
		from, to = 0, from
	}
	var items []*Value
	for i := from; i < to && a.Afford(a.site, 4*valueSteps); i += cmp.Or(step, 1) {
		items = append(items, number(i, a.site))
	}
	return collection(doc.List, a.site, items).from(a.args...)
}

// measures has the functions that need all of their arguments to be known.
func (a application) measures() *Value {
	first, second := a.args[0], a.arg(1).Text()
	isOpen := func(each *Value) bool { return each.IsUnknown() || len(each.Children) > 0 && !each.IsCertain() }
	if slices.ContainsFunc(a.args, isOpen) || a.name != "length" && slices.ContainsFunc(first.Children, isOpen) {
		return nil
	}
	var result *Value
	switch a.name {
	case "length":
		result = number(float64(len(first.Children)+len([]rune(first.Text()))), a.site)
	case "contains":
		result = boolean(slices.ContainsFunc(first.Children, func(item *Value) bool { return equal(item, a.arg(1)) }), a.site)
	case "anytrue":
		result = boolean(slices.ContainsFunc(first.Children, (*Value).True), a.site)
	case "alltrue":
		result = boolean(!slices.ContainsFunc(first.Children, (*Value).False), a.site)
	case "startswith":
		result = boolean(strings.HasPrefix(first.Text(), second), a.site)
	case "endswith":
		result = boolean(strings.HasSuffix(first.Text(), second), a.site)
	case "strcontains":
		result = boolean(strings.Contains(first.Text(), second), a.site)
	case "split":
		return a.split()
	default:
		return nil
	}
	return result.from(a.args...)
}

func (a application) split() *Value {
	var items []*Value
	for part := range strings.SplitSeq(a.arg(1).Text(), a.args[0].Text()) {
		if !a.Afford(a.site, 2*valueSteps) {
			return nil
		}
		items = append(items, scalar(doc.String, part, a.arg(1).At).from(a.args...))
	}
	return collection(doc.List, a.site, items).from(a.args...)
}
