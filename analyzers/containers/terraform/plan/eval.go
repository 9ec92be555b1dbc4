package plan

import (
	"cmp"
	"iter"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
	"github.com/zclconf/go-cty/cty"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A scope is a module with the names that loops and templates bind.
type scope struct {
	*module
	bound *binding
}

type binding struct {
	name  string
	value *Value
	outer *binding
}

func (s scope) with(name string, value *Value) scope {
	s.bound = &binding{name: name, value: value, outer: s.bound}
	return s
}

func (s scope) lookUp(name string) *Value {
	for each := s.bound; each != nil && s.Afford(each.value.At, 1); each = each.outer {
		if each.name == name {
			return each.value
		}
	}
	return nil
}

// paid charges for a value, so that none is larger than the budget.
func (p *Plan) paid(value *Value) *Value {
	if !p.Afford(value.At, value.size) {
		return failure("unknown", value.At)
	}
	return value
}

// eval never returns nil. A step costs more the deeper it lies, which bounds the stack.
func (s scope) eval(expression hcl.Expression) *Value {
	s.depth++
	defer func() { s.depth-- }()
	if !s.Afford(s.Files[0].Start(), valueSteps+s.depth/valueSteps) {
		return failure("unknown", s.Files[0].Start())
	}
	return s.paid(s.compute(expression))
}

func (s scope) compute(expression hcl.Expression) *Value {
	at := s.at(expression.Range())
	switch e := expression.(type) {
	case *hclsyntax.LiteralValueExpr:
		return literal(e.Val, at)
	case *hclsyntax.ParenthesesExpr:
		return s.eval(e.Expression)
	case *hclsyntax.TemplateWrapExpr:
		return s.eval(e.Wrapped)
	case *hclsyntax.TemplateExpr:
		return s.interpolate(e, at)
	case *hclsyntax.TemplateJoinExpr:
		parts := s.eval(e.Tuple)
		return concatenated(at, parts.Items()).from(parts)
	case *hclsyntax.TupleConsExpr:
		return list(at, s.each(e.Exprs))
	case *hclsyntax.ObjectConsExpr:
		return s.object(e, at)
	case *hclsyntax.ObjectConsKeyExpr:
		if name := hcl.ExprAsKeyword(e.Wrapped); name != "" && !e.ForceNonLiteral {
			return scalar(doc.String, name, at)
		}
		return s.eval(e.Wrapped)
	case *hclsyntax.ScopeTraversalExpr:
		return s.reference(e.Traversal, at)
	case *hclsyntax.RelativeTraversalExpr:
		return s.traverse(s.eval(e.Source), e.Traversal, at)
	case *hclsyntax.IndexExpr:
		return s.index(s.eval(e.Collection), s.eval(e.Key), at)
	case *hclsyntax.SplatExpr:
		return s.splat(e, at)
	case *hclsyntax.AnonSymbolExpr:
		return cmp.Or(s.lookUp("*"), failure("item", at))
	case *hclsyntax.ConditionalExpr:
		return s.choose(e, at)
	case *hclsyntax.ForExpr:
		return s.loop(e, at)
	case *hclsyntax.UnaryOpExpr:
		return operate(e.Op, number(0, at), s.eval(e.Val), at)
	case *hclsyntax.BinaryOpExpr:
		return operate(e.Op, s.eval(e.LHS), s.eval(e.RHS), at)
	case *hclsyntax.FunctionCallExpr:
		return s.call(e, at)
	}
	return failure("unknown", at)
}

func (s scope) each(expressions []hclsyntax.Expression) []*Value {
	values := make([]*Value, len(expressions))
	for i, expression := range expressions {
		values[i] = s.eval(expression)
	}
	return values
}

// interpolate places an unknown where it is filled in.
func (s scope) interpolate(e *hclsyntax.TemplateExpr, at fact.Position) *Value {
	parts := s.each(e.Parts)
	for i, part := range parts {
		if part.isOuter() {
			parts[i] = concatenated(part.At, parts[i:i+1])
			parts[i].Pieces[0].At = s.at(e.Parts[i].Range())
		}
	}
	return concatenated(at, parts)
}

// list drops the keys that its items had as members.
func list(at fact.Position, items []*Value) *Value {
	plain := make([]*Value, len(items))
	for i, item := range items {
		plain[i] = item.keyed("", fact.Position{})
	}
	return collection(doc.List, at, plain)
}

func literal(value cty.Value, at fact.Position) *Value {
	switch {
	case value.IsNull() || !value.IsKnown():
		return null(at)
	case value.Type() == cty.Bool:
		return boolean(value.True(), at)
	case value.Type() == cty.Number:
		nearest, _ := value.AsBigFloat().Float64()
		return number(nearest, at)
	}
	return scalar(doc.String, value.AsString(), at)
}

func (s scope) object(e *hclsyntax.ObjectConsExpr, at fact.Position) *Value {
	var members []*Value
	sure := known
	for _, item := range e.Items {
		key := s.eval(item.KeyExpr)
		members, sure = append(members, s.eval(item.ValueExpr).keyed(key.Text(), s.keyAt(item.KeyExpr.Range(), item.ValueExpr))), max(sure, key.certainty)
	}
	return mapping(at, members).atMost(min(sure, likely))
}

func (s scope) reference(steps hcl.Traversal, at fact.Position) *Value {
	root := steps.RootName()
	if bound := s.lookUp(root); bound != nil {
		return s.traverse(bound, steps[1:], at)
	}
	names, length := []string{root}, 2
	if root == "data" || root == "ephemeral" {
		length++
	}
	for _, step := range steps[1:min(length, len(steps))] {
		if attribute, isNamed := step.(hcl.TraverseAttr); isNamed {
			names = append(names, attribute.Name)
		}
	}
	address := strings.Join(names, ".")
	if len(names) < length {
		return failure(address, at)
	}
	value := outer(address, at)
	switch declared := s.declared[address]; {
	case root == "var":
		value = s.variable(names[1], at)
	case root == "local":
		value = s.local(names[1], at)
	case address == "path.module":
		relative, _ := filepath.Rel(s.Dir, s.dir) // Both are relative to the target's root.
		value = scalar(doc.String, path.Clean(filepath.ToSlash(relative)), at)
	case root == "path":
		value = scalar(doc.String, ".", at)
	case declared != nil:
		declared.instances()
		value = cmp.Or(declared.shape, value)
	}
	return s.traverse(value, steps[length:], at)
}

func (s scope) traverse(value *Value, steps hcl.Traversal, at fact.Position) *Value {
	for _, step := range steps {
		switch step := step.(type) {
		case hcl.TraverseAttr:
			value = s.index(value, scalar(doc.String, step.Name, at), at)
		case hcl.TraverseIndex:
			value = s.index(value, literal(step.Key, at), at)
		}
	}
	return value
}

func (s scope) index(of, key *Value, at fact.Position) *Value {
	var found *Value
	switch position, isNumber := key.Number(); {
	case !s.Afford(at, 1+len(of.Children)/valueSteps+len(of.Text())/bytesPerStep+len(of.Refs)):
		return failure("unknown", at)
	case of.isOuter():
		return outer(of.Pieces[0].Outer+"."+strings.Trim(key.Text(), "${}"), at, of)
	case of.member != nil && !key.IsUnknown():
		found = of.member(key.Text())
	case of.Kind == doc.Map:
		found = of.Get(key.Text())
	case isNumber && position >= 0 && position < float64(len(of.Children)):
		found = of.Children[int(position)]
	}
	switch {
	case found != nil:
		return found.atMost(min(key.certainty, likely))
	case key.IsCertain() && of.certainty == known && !of.IsBlock:
		return failure(key.Text(), at)
	}
	return derived("unknown", at, key, of)
}

func (s scope) splat(e *hclsyntax.SplatExpr, at fact.Position) *Value {
	source := s.eval(e.Source)
	var items []*Value
	for _, item := range source.Items() {
		items = append(items, s.with("*", item).eval(e.Each))
	}
	return list(at, items).atMost(min(source.certainty, likely))
}

// entries yields the keys and values of a collection. An unknown one has a single unknown entry.
func (s scope) entries(of *Value, byValue bool) iter.Seq2[*Value, *Value] {
	return func(yield func(key, value *Value) bool) {
		if of.IsUnknown() {
			yield(outer(strings.Trim(of.Text(), "${}")+".key", of.At), of)
			return
		}
		for i, child := range sortedChildren(of) {
			key := number(float64(i), child.At)
			if of.Kind == doc.Map {
				key = scalar(doc.String, child.Key, cmp.Or(child.KeyAt, child.At))
				if strings.Contains(child.Key, "${") {
					key.certainty = unknown
				}
			} else if byValue || of.isSet {
				key = child
			}
			if !s.Afford(child.At, valueSteps) || !yield(key, child) {
				return
			}
		}
	}
}

// sortedChildren are in the order in which Terraform goes through them.
func sortedChildren(of *Value) []*Value {
	if of.Kind != doc.Map && !of.isSet {
		return of.Children
	}
	return slices.SortedStableFunc(slices.Values(of.Children), func(a, b *Value) int { return strings.Compare(cmp.Or(a.Key, a.Text()), cmp.Or(b.Key, b.Text())) })
}

func (s scope) loop(e *hclsyntax.ForExpr, at fact.Position) *Value {
	over := s.eval(e.CollExpr)
	sure := over.certainty
	var results []*Value
	for key, value := range s.entries(over, false) {
		inner := s.with(e.KeyVar, key).with(e.ValVar, value)
		if e.CondExpr != nil {
			keeps := inner.eval(e.CondExpr)
			if sure = max(sure, keeps.certainty); keeps.IsCertain() && keeps.False() {
				continue
			}
		}
		result := inner.eval(e.ValExpr)
		if e.KeyExpr != nil {
			result = result.keyed(inner.eval(e.KeyExpr).Text(), value.KeyAt)
		}
		results = append(results, result)
	}
	switch {
	case e.KeyExpr == nil:
		return list(at, results).atMost(min(sure, likely))
	case e.Group:
		results = grouped(results)
	}
	return mapping(at, results).atMost(min(sure, likely))
}

func grouped(members []*Value) (groups []*Value) {
	byKey := map[string][]*Value{}
	for _, member := range members {
		byKey[member.Key] = append(byKey[member.Key], member)
	}
	for _, member := range members {
		if byKey[member.Key][0] == member {
			groups = append(groups, list(member.At, byKey[member.Key]).keyed(member.Key, member.KeyAt))
		}
	}
	return groups
}
