// Package space decides whether one set of rules allows a point that another
// does not, and produces that point. Rules are boxes over axes such as host,
// port, method and path. It never enumerates an axis: it tries one value from
// each class of values that the rules can tell apart.
package space

import (
	"iter"
	"slices"
)

// A Set is the values that a rule takes in on one axis.
type Set interface {
	Has(value string) bool
	// samples yields members of the set. For every member there is a sample that
	// is in the same adverse sets, and in no favourable set that the member is
	// not in. It reports false if it gave up before yielding them all.
	samples(favourable, adverse []Set, budget *Budget, yield func(string) bool) (complete bool)
}

// A Box takes in the points that lie in its set on every axis.
type Box []Set

// A Rule is a box that bears on the answer.
type Rule struct {
	Box Box
	// Adverse marks a rule that can make a point an excess by taking it in, as the
	// other side's deny does. Being in a favourable rule must never make one.
	Adverse bool
}

// A Point is one value an axis.
type Point []string

// Search looks for a point of a box that isExcess accepts, given the indexes of
// the rules that take the point in. When the patterns are too intricate to
// search, it returns no point and decided is false.
func Search(box Box, rules []Rule, isExcess func(matching []int) bool, budget *Budget) (witness Point, decided bool) {
	var near []int
	for i, rule := range rules {
		if box.mayMeet(rule.Box) {
			near = append(near, i)
		}
	}
	// Most boxes lie within a single rule, which then settles it for all their points.
	if !slices.ContainsFunc(near, func(i int) bool { return rules[i].Adverse }) &&
		slices.ContainsFunc(near, func(i int) bool { return box.isPlainlyIn(rules[i].Box) && !isExcess([]int{i}) }) {
		return nil, true
	}
	budget.steps = max(budget.steps, 0) + ownSteps
	s := search{budget: budget, box: box, rules: rules, isExcess: isExcess, decided: true}
	if witness = s.descend(nil, near); witness != nil {
		return witness, true
	}
	return nil, s.decided
}

// A Budget bounds a series of searches. Each has steps of its own, so that a plain one is decided whatever came before it.
type Budget struct{ steps int }

// A step is about the work of moving one pattern on by one byte, or of testing a value against rulesPerStep rules.
const (
	sharedSteps  = 4_000_000
	ownSteps     = 500
	rulesPerStep = 8
)

// NewBudget starts a series of searches.
func NewBudget() *Budget { return &Budget{steps: sharedSteps} }

func (b *Budget) spend(steps int) bool {
	b.steps -= steps
	return b.steps >= 0
}

type search struct {
	box      Box
	rules    []Rule
	isExcess func([]int) bool
	budget   *Budget
	decided  bool
}

func (s *search) descend(point Point, matching []int) Point {
	axis := len(point)
	if axis == len(s.box) {
		if s.isExcess(matching) {
			return point
		}
		return nil
	}
	for value := range s.values(axis, matching) {
		if !s.budget.spend(1 + len(matching)/rulesPerStep) {
			s.decided = false
			return nil
		}
		var still []int
		for _, i := range matching {
			if s.rules[i].Box[axis].Has(value) {
				still = append(still, i)
			}
		}
		if witness := s.descend(append(point[:axis:axis], value), still); witness != nil {
			return witness
		}
	}
	return nil
}

func (s *search) values(axis int, matching []int) iter.Seq[string] {
	favourable, adverse := make([]Set, 0, len(matching)), []Set(nil)
	for _, i := range matching {
		if rule := s.rules[i]; rule.Adverse {
			adverse = append(adverse, rule.Box[axis])
		} else {
			favourable = append(favourable, rule.Box[axis])
		}
	}
	return func(yield func(string) bool) {
		if !s.box[axis].samples(favourable, adverse, s.budget, yield) {
			s.decided = false
		}
	}
}

// mayMeet is false only when two boxes share no point, as the fixed ends of their globs show.
func (b Box) mayMeet(other Box) bool {
	for axis, set := range b {
		switch own := set.(type) {
		case Globs:
			if theirs, _ := other[axis].(Globs); !own.mayOverlap(theirs) {
				return false
			}
		case Hosts:
			if theirs, _ := other[axis].(Hosts); len(own.Addresses) == 0 && !own.Names.mayOverlap(theirs.Names) {
				return false
			}
		}
	}
	return true
}

// Reach counts the leading axes on which a box takes in a point.
func (b Box) Reach(point Point) int {
	for axis, set := range b {
		if !set.Has(point[axis]) {
			return axis
		}
	}
	return len(b)
}
