package report

import (
	"fmt"
	"slices"
)

func amend[T any](items []T, change func(*T)) {
	for i := range items {
		change(&items[i])
	}
}

func itself[T any](item T) T { return item }

func asString[T ~string](item T) string { return string(item) }

func printed[T any](item T) string { return fmt.Sprintf("%#v", item) }

func mapped[In, Out any](items []In, convert func(In) Out) []Out {
	converted := make([]Out, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}

func countBy[T any, K comparable](items []T, key func(T) K) map[K]int {
	counts := map[K]int{}
	for _, item := range items {
		counts[key(item)]++
	}
	return counts
}

// groupBy keeps the order of the items, and orders the groups by their first.
func groupBy[T any, K comparable](items []T, key func(T) K) (groups [][]T) {
	slots := map[K]int{}
	for _, item := range items {
		own := key(item)
		if _, isKnown := slots[own]; !isKnown {
			slots[own], groups = len(groups), append(groups, nil)
		}
		groups[slots[own]] = append(groups[slots[own]], item)
	}
	return groups
}

func largestFirst[T any](groups [][]T) [][]T {
	slices.SortStableFunc(groups, func(a, b []T) int { return len(b) - len(a) })
	return groups
}

// upTo splits off the first few.
func upTo[T any](items []T, most int) (first, rest []T) {
	most = min(most, len(items))
	return items[:most:most], items[most:]
}
