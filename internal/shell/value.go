package shell

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A value is everything that a variable or a list of words may hold. Its nodes
// never change, so that values which grew from one another share them.
type value []*node

type nodeKind uint8

const (
	textNode   nodeKind = iota
	gapNode             // starts a word or an array's element
	choiceNode          // one of several values, by the branch that was taken
)

type certainty uint8

const (
	exact   certainty = iota
	assumed           // a default or a symbol such as "${HOME}": good for a path, not for deciding a test
	unknown
)

const (
	unknownOutput = "$(...)"
	// nodeWeight is what a node counts toward maxWeight, besides its text.
	nodeWeight = 32
	// maxProducers bounds how many commands one piece of text remembers.
	maxProducers = 16
)

type node struct {
	spot
	text      string
	kind      nodeKind
	certainty certainty
	// verbatim text is spelt as in the script, so that each byte has its own position.
	verbatim bool
	// split text comes from an unquoted expansion, and breaks into words at blanks.
	split bool
	// many marks an unknown that stands for any number of words.
	many bool
	// listed marks the end of a path or a name that a loop takes from a table, or the call of a helper. A word made of it stands there.
	listed bool
	// preset marks the default of a variable that the user may set.
	preset    bool
	when      string
	producers []*Command
	// choice is set on a choiceNode alone.
	*choice
}

type choice struct {
	// fork identifies the branching that made the choice. Choices of one fork take the same arm.
	fork       int
	arms       []arm
	armsWeight int
	// isVaried marks one that was found to have too many variants to list, or that holds such a one.
	isVaried bool
}

type arm struct {
	when  string
	value value
}

func (s spot) literal(text string) *node {
	made := &node{spot: s, text: text}
	if s.script != nil {
		made.when = s.script.conditionAt(s.offset)
	}
	return made
}

func (s spot) unknown(text string, producers ...*Command) *node {
	return &node{spot: s, text: text, certainty: unknown, producers: producers}
}

func (s spot) gap() *node { return &node{spot: s, kind: gapNode} }

// anyArguments stands for the arguments of an unknown caller. They are placed where they are used.
func anyArguments() value {
	return value{spot{}.gap(), {text: "${@}", certainty: unknown, many: true}}
}

func ambient(text string) *node { return &node{text: text, certainty: assumed} }

func elementOf(word Word) value {
	at := spot{script: fixedScript(word.Origin)}
	piece := at.literal(word.Text)
	if word.State == fact.Unresolved {
		piece.certainty, piece.many = unknown, word.Text == "${@}"
	}
	return value{at.gap(), piece}
}

func newChoice(fork int, arms []arm) *node {
	made := &choice{fork: fork, arms: arms}
	for _, each := range arms {
		made.armsWeight += each.value.weight()
		made.isVaried = made.isVaried || slices.ContainsFunc(each.value, func(n *node) bool { return n.kind == choiceNode && n.isVaried })
	}
	return &node{kind: choiceNode, choice: made}
}

func (n *node) spotOf(from, to int) spot {
	if n.verbatim {
		return spot{script: n.script, offset: n.offset + min(from, len(n.text)), end: n.offset + min(to, len(n.text))}
	}
	return n.spot
}

func (n *node) slice(from, to int) *node {
	if from == 0 && to == len(n.text) {
		return n
	}
	part := *n
	part.spot, part.text = n.spotOf(from, to), n.text[from:to]
	return &part
}

func (v value) weight() int {
	total := 0
	for _, n := range v {
		if total += nodeWeight + len(n.text); n.kind == choiceNode {
			total += n.armsWeight
		}
	}
	return total
}

// text spells a value that has no choices.
func (v value) text() string {
	if len(v) == 1 || len(v) == 2 && v[0].text == "" {
		return v[len(v)-1].text
	}
	var text strings.Builder
	for _, n := range v {
		text.WriteString(n.text)
	}
	return text.String()
}

// spelling is all the text of a value, in every arm, as a key.
func (v value) spelling() string {
	var all strings.Builder
	v.contains(func(n *node) bool {
		all.WriteString(n.text)
		all.WriteByte(0)
		return false
	})
	return all.String()
}

// slice cuts a value that has no choices by offsets in its text.
func (v value) slice(from, to int) value {
	var part value
	for _, n := range v {
		if start, end := max(from, 0), min(to, len(n.text)); start < end {
			part = append(part, n.slice(start, end))
		}
		from, to = from-len(n.text), to-len(n.text)
	}
	return part
}

// contains reports whether a text or gap, in any arm, matches.
func (v value) contains(matches func(*node) bool) bool {
	for _, n := range v {
		if n.kind != choiceNode {
			if matches(n) {
				return true
			}
			continue
		}
		for _, each := range n.arms {
			if each.value.contains(matches) {
				return true
			}
		}
	}
	return false
}

func (v value) hasText() bool { return v.contains(func(n *node) bool { return n.text != "" }) }

func (v value) hasUnknown() bool {
	return v.contains(func(n *node) bool { return n.certainty == unknown })
}

// isExact reports whether the value is the same on every run.
func (v value) isExact() bool {
	return !slices.ContainsFunc(v, func(n *node) bool { return n.kind == choiceNode || n.certainty != exact || n.when != "" })
}

func (v value) producers() []*Command {
	var all []*Command
	v.contains(func(n *node) bool {
		for _, producer := range n.producers {
			if !slices.Contains(all, producer) {
				all = append(all, producer)
			}
		}
		return len(all) >= maxProducers
	})
	return all
}
