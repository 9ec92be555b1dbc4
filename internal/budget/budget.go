// Package budget bounds the work that one file may cause, whichever readers do it.
package budget

import (
	"context"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const (
	// Steps is a file's allowance, which takes about a second. A step is about one word's work, and each reader weighs its own by that.
	Steps = 7_000_000
	// reserve is for judging what was found before the allowance ran out.
	reserve = 2_000_000
	// betweenLooks is how many steps pass before a cancellation is noticed.
	betweenLooks = 1 << 16
)

// A Budget is what is left of an allowance. The zero value is a full one that nothing cancels.
type Budget struct {
	done  <-chan struct{}
	spent int
	// RanOutAt is the first place that Afford refused.
	RanOutAt fact.Position
	// IsMild marks that of work which neither runs unasked nor is an agent's settings, such as a script that someone has to start.
	IsMild bool
}

// New returns a full budget, which runs out when the context ends.
func New(ctx context.Context) *Budget { return &Budget{done: ctx.Done()} }

// Afford takes steps for new work at a place, and reports whether it may be done.
func (b *Budget) Afford(at fact.Position, steps int) bool {
	if b.Spend(steps); b.Exhausted() && b.RanOutAt.Path == "" {
		b.RanOutAt = at
	}
	return !b.Exhausted()
}

// Spend takes steps for finishing work that was begun, for which the reserve is open too.
func (b *Budget) Spend(steps int) bool {
	before := b.spent
	if b.spent += steps; b.spent/betweenLooks != before/betweenLooks {
		select {
		case <-b.done:
			b.spent += Steps + reserve
		default:
		}
	}
	return b.spent <= Steps+reserve
}

// Exhausted reports whether the allowance has run out.
func (b *Budget) Exhausted() bool { return b.spent > Steps }

// Spent returns the steps taken so far.
func (b *Budget) Spent() int { return b.spent }
