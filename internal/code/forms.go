package code

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// maxForms bounds the forms of one call, and the share of the budget that they take.
const maxForms = 32

// A resolver picks, for a value with choices, a few forms that between them
// hold all of its parts. Twenty optional flags give one form, not a million.
type resolver struct {
	*script
	// given holds wherever the value is used, and world adds what this form assumes.
	given, world *guard
	// time is the moment at which lists and objects are seen.
	time int
	// way leads to the part that is being resolved, and missed to those that no form has yet.
	way    []turn
	missed [][]turn
	met    map[*arm]bool
	open   map[value]bool
}

// A turn takes an arm, and none of those that come after it.
type turn struct {
	taken *arm
	later []arm
}

func (s *script) resolver(given *guard, time int) *resolver {
	return &resolver{script: s, given: given, world: given, time: time}
}

// forms calls resolve for each form, and reports whether they hold every part.
func (r *resolver) forms(resolve func()) (isComplete bool) {
	start := r.budget.Spent()
	resolve()
	for count := 1; len(r.missed) > 0; r.missed = r.missed[1:] {
		way := r.missed[0]
		if r.world = r.given; r.met[way[len(way)-1].taken] || slices.ContainsFunc(way, func(each turn) bool { return !r.take(each) }) {
			continue
		}
		if count++; count > maxForms || !r.afford(1) || r.budget.Spent()-start > budget.Steps/maxForms {
			return false
		}
		r.met[way[len(way)-1].taken] = true
		resolve()
	}
	return true
}

// take assumes what a turn needs, and reports whether that can hold.
func (r *resolver) take(next turn) bool {
	if r.implies(r.world, next.taken.guard) == never {
		return false
	}
	world := r.both(r.world, next.taken.guard)
	for _, later := range next.later {
		switch r.afford(1); r.implies(world, later.guard) {
		case always:
			return false
		case undecided:
			step := later.guard
			for world.decides(step.outcome) != undecided {
				step = step.outer
			}
			world = world.and(step.opposite())
		case never:
		}
	}
	r.world = world
	return true
}

// note remembers whether a form holds an arm, and the way to one that it does not.
func (r *resolver) note(next turn, isTaken bool) {
	if _, isKnown := r.met[next.taken]; isKnown && !isTaken || !isTaken && !r.afford(len(r.way)) {
		return
	}
	if r.met == nil {
		r.met = map[*arm]bool{}
	}
	if r.met[next.taken] = isTaken; !isTaken {
		r.missed = append(r.missed, append(slices.Clone(r.way), next))
	}
}

// through resolves the value of an arm that is taken.
func (r *resolver) through(next turn) *Data {
	if next.taken.value == nil {
		return nil
	}
	r.way = append(r.way, next)
	resolved := r.resolve(next.taken.value)
	r.way = r.way[:len(r.way)-1]
	when := r.condition(next.taken.guard, r.given)
	for _, later := range next.later {
		if when != nil || !r.afford(1) {
			break
		}
		if instead := r.condition(later.guard, r.given); instead != nil && !isBlank(later.value) {
			when = &Condition{Test: instead.Test, Fails: !instead.Fails, IsUnusual: usualOf(later.guard) == always}
		}
	}
	if when != nil && r.afford(resolved.weight()) {
		return resolved.under(when)
	}
	return resolved
}

// pick resolves one of some arms, and returns nil for an absent member.
func (r *resolver) pick(arms []arm) (*Data, *arm) {
	for len(arms) > 1 && arms[len(arms)-1].time > r.time {
		arms = arms[:len(arms)-1]
	}
	var picked turn
	for i := len(arms) - 1; i >= 0 && r.afford(1); i-- {
		next := turn{&arms[i], arms[i+1:]}
		isTaken := picked.taken == nil && (r.take(turn{taken: next.taken}) || i == 0)
		if isTaken {
			picked = next
		}
		isCertain := r.implies(r.given, next.taken.guard) == always
		if (!isCertain || len(next.later) > 0) && !isEmpty(next.taken.value) {
			r.note(next, isTaken)
		}
		if isCertain {
			break
		}
	}
	if picked.taken == nil {
		return nil, nil
	}
	return r.through(picked), picked.taken
}

func (r *resolver) resolve(v value) *Data {
	if plain, isData := v.(*Data); isData && r.afford(plain.weight()) {
		return plain
	}
	if len(r.open) >= maxDepth {
		r.isCutShort = true
	}
	if r.open[v] || len(r.open) >= maxDepth || !r.afford(dataCost) {
		return standIn(opaque(v.Place()))
	}
	if r.open == nil {
		r.open = map[value]bool{}
	}
	r.open[v] = true
	defer delete(r.open, v)
	switch v := v.(type) {
	case *joined:
		whole := Concat(r.all(v.parts)...)
		r.afford(len(whole.Pieces) * pieceCost)
		whole.Span, whole.When = v.Span, nil
		return whole
	case *derived:
		return r.derive(v)
	case *choice:
		picked, _ := r.pick(v.arms)
		return cmp.Or(picked, null(v.Span))
	case *list:
		return &Data{Span: v.Span, Kind: List, Items: r.items(v)}
	case *object:
		return &Data{Span: v.Span, Kind: Object, Items: r.members(v)}
	case *unknown:
		return r.guess(v)
	case *function:
		return standIn(named(v.Span, "function", v.name))
	}
	return standIn(opaque(v.Place()))
}

func (r *resolver) all(values []value) []*Data {
	resolved := make([]*Data, len(values))
	for i, each := range values {
		resolved[i] = r.resolve(each)
	}
	return resolved
}

func (r *resolver) derive(v *derived) *Data {
	time := r.time
	r.time = v.time
	operands := r.all(v.operands)
	r.time = time
	if result := v.apply(operands); result != nil && r.afford(result.weight()) {
		return result
	}
	return standIn(opaque(v.Span, v.operands...))
}

func (r *resolver) items(v *list) (items []*Data) {
	for i := range v.items {
		next := turn{taken: &v.items[i]}
		if !r.afford(1) || next.taken.time > r.time {
			continue
		}
		isTaken := r.take(next)
		if r.implies(r.given, next.taken.guard) == undecided {
			r.note(next, isTaken)
		}
		if !isTaken {
			continue
		}
		item := r.through(next).At(next.taken.Span)
		switch {
		case !next.taken.isSpread:
			items = append(items, item)
		case item.Kind == List:
			items = append(items, item.Items...)
		case item.Kind == Unknown:
			item.IsSpread = true
			items = append(items, item)
		}
	}
	return items
}

func (r *resolver) members(v *object) (members []*Data) {
	for _, each := range v.cells {
		picked, from := r.pick(each.arms)
		if picked == nil {
			continue
		}
		member := picked.At(from.Span)
		if member.IsSpread = each.key == nil; !member.IsSpread {
			member.Key = r.resolve(each.key)
		}
		members = append(members, member)
	}
	return members
}

// guess gives an unknown the value that a test has shown or that it usually has.
func (r *resolver) guess(v *unknown) *Data {
	for step := r.given; step != nil; step = step.outer {
		if step.fork != nil && step.sense == always && step.fork.subject == value(v) {
			return step.fork.equals
		}
	}
	if v.grown != nil {
		return r.resolve(v.grown)
	}
	if has.Field("home homedir home_dir userhome user_home hosthome host_home", strings.ToLower(v.name)) && isBlank(v.usual) {
		return home(v.Span)
	}
	resolved := standIn(v)
	if !isBlank(v.usual) {
		resolved = r.resolve(v.usual)
		if resolved.Kind == Bool && resolved.Text() == "false" {
			// What a switch turns on is worth knowing.
			return boolean(v.Span, true).under(&Condition{Test: v.name, IsUnusual: true})
		}
	}
	if v.assigned != nil && resolved.Kind >= Object {
		resolved = resolved.At(resolved.Span)
		resolved.Items = slices.Concat(resolved.Items, r.members(v.assigned))
	}
	return resolved
}

func standIn(v *unknown) *Data {
	return &Data{Span: v.Span, Kind: Unknown, Pieces: []Piece{{Span: v.Span, Text: "${" + v.name + "}", stands: v}}}
}
