package plan

import (
	"cmp"
	"maps"
	"slices"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func typeOf(block *hclsyntax.Block) string {
	if block.Type == "dynamic" && len(block.Labels) == 1 {
		return block.Labels[0]
	}
	return block.Type
}

// namesIn lists a body's arguments and types of block, less those that only steer Terraform.
func namesIn(body *hclsyntax.Body) []string {
	names := slices.Collect(maps.Keys(body.Attributes))
	for _, block := range body.Blocks {
		names = append(names, typeOf(block))
	}
	slices.Sort(names)
	return slices.DeleteFunc(slices.Compact(names), func(name string) bool {
		return slices.Contains([]string{"count", "for_each", "depends_on", "lifecycle", "provider", "providers"}, name)
	})
}

func (s scope) argument(body *hclsyntax.Body, name string) *Value {
	if found := body.Attributes[name]; found != nil {
		return s.eval(found.Expr).keyed(name, s.keyAt(found.NameRange, found.Expr))
	}
	var blocks []*Value
	sure, at := known, s.at(body.SrcRange)
	if !s.Afford(at, len(body.Blocks)/valueSteps) {
		return failure(name, at)
	}
	for _, block := range body.Blocks {
		if block.Type == name {
			blocks = append(blocks, s.block(block))
		} else if typeOf(block) == name {
			generated := s.dynamic(block)
			blocks, sure = append(blocks, generated.Children...), max(sure, generated.certainty)
		}
	}
	if blocks == nil {
		return nil
	}
	list := collection(doc.List, blocks[0].At, blocks).atMost(sure).keyed(name, blocks[0].At)
	list.IsBlock = true
	return list
}

// keyAt takes in a value that ends on its key's line.
func (s scope) keyAt(key hcl.Range, value hcl.Expression) fact.Position {
	if value.Range().End.Line == key.Start.Line {
		key = hcl.RangeBetween(key, value.Range())
	}
	return s.at(key)
}

func (s scope) block(block *hclsyntax.Block) *Value {
	var members []*Value
	at := s.at(block.DefRange())
	if !s.Afford(at, valueSteps*(1+len(block.Body.Blocks)+len(block.Body.Attributes))) {
		return failure(block.Type, at)
	}
	for _, name := range namesIn(block.Body) {
		if member := s.argument(block.Body, name); member != nil {
			members = append(members, member)
		}
	}
	value := s.paid(collection(doc.Map, at, members))
	value.IsBlock = true
	return value
}

func (s scope) dynamic(block *hclsyntax.Block) *Value {
	over, at := block.Body.Attributes["for_each"], s.at(block.DefRange())
	content := slices.IndexFunc(block.Body.Blocks, func(inner *hclsyntax.Block) bool { return inner.Type == "content" })
	if over == nil || content < 0 {
		return collection(doc.List, at, nil)
	}
	iterator := block.Labels[0]
	if named := block.Body.Attributes["iterator"]; named != nil {
		iterator = cmp.Or(hcl.ExprAsKeyword(named.Expr), iterator)
	}
	var blocks []*Value
	values := s.eval(over.Expr)
	for key, value := range s.entries(values, false) {
		blocks = append(blocks, s.with(iterator, pair(key, value)).block(block.Body.Blocks[content]))
	}
	if open, isOpen := over.Expr.(*hclsyntax.ConditionalExpr); !values.IsCertain() && isOpen {
		s.doubt(block.Range(), open.Condition, s.eval(open.TrueResult).IsEmpty())
	}
	return collection(doc.List, at, blocks).atMost(min(values.certainty, likely))
}
