package budget

import (
	"context"
	"testing"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

func TestTheReserveOutlastsTheAllowance(t *testing.T) {
	var left Budget
	at := func(line int) fact.Position { return fact.Position{Path: "a", Line: line} }
	if !left.Afford(at(1), Steps) || left.Afford(at(2), 1) || left.Afford(at(3), 0) || left.RanOutAt != at(2) {
		t.Errorf("it ran out at %v", left.RanOutAt)
	}
	if !left.Spend(reserve-1) || left.Spend(1) {
		t.Errorf("the reserve ended at %d", left.Spent())
	}
}

func TestACancellationEndsTheWork(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	left, steps := New(ctx), 0
	for cancel(); left.Spend(1); {
		steps++
	}
	if steps > betweenLooks {
		t.Errorf("it went on for %d steps", steps)
	}
}
