package shell

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A picker turns a value into a few values without choices that between them
// hold all of its text. Twenty optional flags give one variant, not a million.
type picker struct {
	covered map[leaf]bool
	taken   map[int]int
}

// A leaf is text as it was written, whichever values it has been copied into.
type leaf struct {
	at   spot
	text string
	// isAsked marks it where it is there only on request, which does not stand for where it is there anyway.
	isAsked bool
}

func (p *picker) lacks(n *node, isAsked bool) bool {
	return n.text != "" && !p.covered[leaf{n.spot, n.text, isAsked || fact.IsOptIn(n.when)}]
}

// variants resolves the choices of a value. Text from an arm carries the arm's condition.
func (e *evaluator) variants(at spot, v value) (all []value, partial bool) {
	if v.isFlat() {
		return []value{v}, false
	}
	p := picker{covered: map[leaf]bool{}, taken: map[int]int{}}
	for {
		clear(p.taken)
		if !p.aim(v, false) && len(all) > 0 {
			return all, false
		}
		if len(all) == maxVariants || !e.spend(at, v.weight()/nodeWeight) && len(all) > 0 {
			return all, true
		}
		all = append(all, p.resolve(make(value, 0, len(v)), v, ""))
	}
}

// firstVariant spares listing the others.
func (v value) firstVariant() value {
	if v.isFlat() {
		return v
	}
	p := picker{covered: map[leaf]bool{}, taken: map[int]int{}}
	p.aim(v, false)
	return p.resolve(nil, v, "")
}

func (v value) isFlat() bool {
	return !slices.ContainsFunc(v, func(n *node) bool { return n.kind == choiceNode })
}

// isNew reports whether a value has text that no variant holds yet.
func (p *picker) isNew(v value, isAsked bool) bool {
	return slices.ContainsFunc(v, func(n *node) bool {
		if n.kind != choiceNode {
			return p.lacks(n, isAsked)
		}
		return slices.ContainsFunc(n.arms, func(each arm) bool { return p.isNew(each.value, isAsked || fact.IsOptIn(each.when)) })
	})
}

// aim takes the arms that lead to the first new text.
func (p *picker) aim(v value, isAsked bool) bool {
	for _, n := range v {
		if p.lacks(n, isAsked) {
			return true
		}
		if n.kind != choiceNode {
			continue
		}
		for i, each := range n.arms {
			if taken, decided := p.taken[n.fork]; decided {
				if taken == i && p.aim(each.value, isAsked || fact.IsOptIn(each.when)) {
					return true
				}
				continue
			}
			if p.taken[n.fork] = i; p.aim(each.value, isAsked || fact.IsOptIn(each.when)) {
				return true
			}
			delete(p.taken, n.fork)
		}
	}
	return false
}

func (p *picker) resolve(flat, v value, when string) value {
	for _, n := range v {
		if n.kind == choiceNode {
			taken := p.pick(n, fact.IsOptIn(when))
			flat = p.resolve(flat, taken.value, fact.Nested(taken.when, when))
			continue
		}
		nested := fact.Nested(n.when, when)
		if n.text != "" {
			p.covered[leaf{n.spot, n.text, true}], p.covered[leaf{n.spot, n.text, fact.IsOptIn(nested)}] = true, true
		}
		if nested != n.when && n.kind == textNode {
			conditional := *n
			conditional.when = nested
			n = &conditional
		}
		flat = append(flat, n)
	}
	return flat
}

// pick prefers the arm that the fork has taken, then a new one, then any with text.
func (p *picker) pick(choice *node, isAsked bool) arm {
	best, decided := p.taken[choice.fork]
	if !decided {
		if best = slices.IndexFunc(choice.arms, func(each arm) bool { return p.isNew(each.value, isAsked || fact.IsOptIn(each.when)) }); best < 0 {
			best = max(slices.IndexFunc(choice.arms, func(each arm) bool { return each.value.hasText() }), 0)
		}
		p.taken[choice.fork] = best
	}
	return choice.arms[best]
}

// transform applies an operation on plain text to each variant of a value.
func (e *evaluator) transform(at spot, v value, apply func(flat value) value) value {
	flats, _ := e.variants(at, v)
	results := make([]value, len(flats))
	for i, flat := range flats {
		results[i] = apply(flat)
	}
	if len(flats) == 1 && !v.isFlat() {
		// The arms without text were passed over, and are still possible.
		results = append(results, nil)
	}
	return e.oneOf(results)
}

// oneOf is the choice between values whose texts carry their own conditions.
func (e *evaluator) oneOf(values []value) value {
	if len(values) == 1 {
		return values[0]
	}
	var arms []arm
	seen := map[string]int{}
	for _, each := range values {
		if text := each.text(); seen[text] == 0 || !each.isFlat() {
			arms = append(arms, arm{value: each})
			seen[text] = len(arms)
		} else if first := &arms[seen[text]-1]; first.value.isFlat() && first.value.isAsked() && !each.isAsked() {
			first.value = each
		}
	}
	if len(arms) == 0 {
		return nil
	}
	e.forks++
	return value{newChoice(e.forks, arms)}
}

func (v value) isAsked() bool { return v.contains(func(n *node) bool { return fact.IsOptIn(n.when) }) }

// maxPlainChoice is the weight past which a choice is worth compacting.
const maxPlainChoice = 2 << 10

// compact keeps a choice from doubling at each branch, as one does whose arms
// repeat an earlier choice. The price is the link between it and other choices of its fork.
func (e *evaluator) compact(at spot, choice *node) value {
	if choice.armsWeight <= maxPlainChoice {
		return value{choice}
	}
	var arms []arm
	seen := map[string]int{}
	var hoist func(from []arm, when string)
	hoist = func(from []arm, when string) {
		for _, each := range from {
			each.when = fact.Nested(each.when, when)
			if len(each.value) == 1 && each.value[0].kind == choiceNode {
				hoist(each.value[0].arms, each.when)
			} else if key := each.value.spelling(); seen[key] == 0 {
				arms = append(arms, each)
				seen[key] = len(arms)
			} else if first := &arms[seen[key]-1]; fact.IsOptIn(first.when) && !fact.IsOptIn(each.when) {
				*first = each
			}
		}
	}
	hoist(choice.arms, "")
	if len(arms) == len(choice.arms) && !slices.ContainsFunc(choice.arms, func(each arm) bool { return !each.value.isFlat() }) {
		return value{choice}
	}
	e.forks++
	hoisted := value{newChoice(e.forks, arms)}
	if hoisted[0].isVaried = choice.isVaried; !hoisted[0].isVaried && hoisted.weight() > 4*maxPlainChoice {
		flats, partial := e.variants(at, hoisted)
		if listed := e.oneOf(append(flats, nil)); !partial && listed.weight() < hoisted.weight() {
			return listed
		}
		hoisted[0].isVaried = partial
	}
	return hoisted
}
