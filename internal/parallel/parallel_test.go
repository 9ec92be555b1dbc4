package parallel

import (
	"slices"
	"strconv"
	"testing"
)

func TestEveryPieceIsDoneOnce(t *testing.T) {
	for _, count := range []int{0, 1, 1000} {
		calls := make([]int, count)
		Each(count, func(i int) { calls[i]++ })
		if !slices.Equal(calls, slices.Repeat([]int{1}, count)) {
			t.Errorf("of %d pieces: %v", count, calls)
		}
	}
}

func TestMapKeepsTheOrder(t *testing.T) {
	if got := Map([]int{3, 1, 2}, strconv.Itoa); !slices.Equal(got, []string{"3", "1", "2"}) {
		t.Errorf("got %q", got)
	}
}

func TestAPanicReachesTheCaller(t *testing.T) {
	defer func() {
		if failure := recover(); failure != "piece 7" {
			t.Errorf("recovered %v", failure)
		}
	}()
	Each(100, func(i int) {
		if i == 7 {
			panic("piece 7")
		}
	})
}
