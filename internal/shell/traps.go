package shell

import (
	"slices"
	"strings"
)

// A Trap says when a command that `trap` has set up runs. It is listed where the trap is set.
type Trap int8

// The kinds of trap.
const (
	NoTrap Trap = iota
	AtExit
	// OnEvent is for a signal or an error, and for what an EXIT trap may leave out.
	OnEvent
)

// NamesExit reports whether an argument of `trap` is the end of the script.
func NamesExit(word Word) bool { return word.Text == "0" || strings.EqualFold(word.Text, "EXIT") }

func (e *evaluator) setTrap(at spot, action Word, events []Word) {
	outer := e.trap
	if e.trap = OnEvent; slices.ContainsFunc(events, NamesExit) {
		e.trap = AtExit
	}
	// The variables will have changed by then.
	e.doubt++
	e.isolated("", func() { e.evaluateText(at, action.pieces) })
	e.doubt--
	e.trap = outer
}
