package plan

import (
	"math"
	"slices"

	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func operate(operation *hclsyntax.Operation, left, right *Value, at fact.Position) *Value {
	if isOr := operation == hclsyntax.OpLogicalOr; isOr || operation == hclsyntax.OpLogicalAnd {
		for _, side := range []*Value{left, right} {
			if side.IsCertain() && side.True() == isOr {
				return boolean(isOr, at)
			}
		}
	}
	if left.IsUnknown() || right.IsUnknown() {
		return derived("unknown", at, left, right).atMost(unknown)
	}
	a, isNumber := left.Number()
	b, _ := right.Number()
	var result *Value
	switch operation {
	case hclsyntax.OpLogicalOr:
		result = boolean(left.True() || right.True(), at)
	case hclsyntax.OpLogicalAnd:
		result = boolean(left.True() && right.True(), at)
	case hclsyntax.OpLogicalNot:
		result = boolean(!right.True(), at)
	case hclsyntax.OpEqual, hclsyntax.OpNotEqual:
		result = boolean(equal(left, right) == (operation == hclsyntax.OpEqual), at)
	default:
		if result = calculate(operation, a, b, at); !isNumber {
			return failure("unknown", at)
		}
	}
	return result.from(left, right)
}

func calculate(operation *hclsyntax.Operation, a, b float64, at fact.Position) *Value {
	switch operation {
	case hclsyntax.OpGreaterThan:
		return boolean(a > b, at)
	case hclsyntax.OpGreaterThanOrEqual:
		return boolean(a >= b, at)
	case hclsyntax.OpLessThan:
		return boolean(a < b, at)
	case hclsyntax.OpLessThanOrEqual:
		return boolean(a <= b, at)
	case hclsyntax.OpAdd:
		return number(a+b, at)
	case hclsyntax.OpMultiply:
		return number(a*b, at)
	case hclsyntax.OpDivide:
		return number(a/b, at)
	case hclsyntax.OpModulo:
		return number(math.Mod(a, b), at)
	}
	return number(a-b, at)
}

// equal goes by text, since a variable's type would have converted its value.
func equal(a, b *Value) bool {
	return a.Present() == b.Present() && a.Text() == b.Text() && len(a.Children) == len(b.Children) &&
		slices.EqualFunc(sortedChildren(a), sortedChildren(b), func(x, y *Value) bool { return x.Key == y.Key && equal(x, y) })
}
