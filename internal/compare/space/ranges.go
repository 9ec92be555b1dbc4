package space

import (
	"slices"
	"strconv"
)

// Range is an inclusive range of whole numbers.
type Range struct{ From, To int64 }

// Ranges is a Set of numbers, written in decimal.
type Ranges []Range

// Has reports whether a number lies in any range.
func (r Ranges) Has(value string) bool {
	number, err := strconv.ParseInt(value, 10, 64)
	return err == nil && r.holds(number)
}

func (r Ranges) holds(number int64) bool {
	return slices.ContainsFunc(r, func(each Range) bool { return each.From <= number && number <= each.To })
}

// samples tries where the set starts, where a favourable set has just ended, and both edges of an adverse one.
func (r Ranges) samples(favourable, adverse []Set, _ *Budget, yield func(string) bool) bool {
	var edges []int64
	for _, each := range r {
		edges = append(edges, each.From)
	}
	for i, other := range slices.Concat(favourable, adverse) {
		ranges, _ := other.(Ranges)
		for _, each := range ranges {
			if edges = append(edges, each.To+1); i >= len(favourable) {
				edges = append(edges, each.From)
			}
		}
	}
	slices.Sort(edges)
	for _, edge := range slices.Compact(edges) {
		if r.holds(edge) && !yield(strconv.FormatInt(edge, 10)) {
			break
		}
	}
	return true
}
