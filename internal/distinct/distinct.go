// Package distinct removes the repeats from a slice, in place, and keeps its order.
package distinct

import "slices"

// Of keeps the first of equal items.
func Of[T comparable](items []T) []T {
	return By(items, func(item T) T { return item })
}

// By keeps the first item of each key.
func By[T any, K comparable](items []T, key func(T) K) []T {
	seen := map[K]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		own := key(item)
		isRepeat := seen[own]
		seen[own] = true
		return isRepeat
	})
}
