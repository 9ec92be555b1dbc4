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

// unique keeps the first item of each key.
func unique[T any, K comparable](items []T, key func(T) K) []T {
	seen := map[K]bool{}
	return slices.DeleteFunc(items, func(item T) bool {
		own := key(item)
		defer func() { seen[own] = true }()
		return seen[own]
	})
}

func itself[T any](item T) T { return item }

func printed[T any](item T) string { return fmt.Sprintf("%#v", item) }

func rowsOf[T any](items []T, cells func(T) []string) [][]string {
	rows := make([][]string, len(items))
	for i, item := range items {
		rows[i] = cells(item)
	}
	return rows
}
