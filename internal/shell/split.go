package shell

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// maxVia bounds the definitions that one word points at.
const maxVia = 2

// fields breaks a value without choices into words. Each starts with a gap at the place that added it.
func (v value) fields() []value {
	all := make([]value, 0, len(v)/2)
	// The words are slices of one list, and the last of them starts at open.
	nodes, open := make(value, 0, len(v)), -1
	var start spot
	var gap *node
	add := func(piece *node) {
		if open < 0 {
			if gap == nil || gap.spot != start {
				gap = start.gap()
			}
			open, nodes, all = len(nodes), append(nodes, gap), append(all, nil)
		}
		nodes = append(nodes, piece)
		all[len(all)-1] = slices.Clip(nodes[open:])
	}
	for _, n := range v {
		switch {
		case n.kind == gapNode:
			start, gap, open = cmp.Or(n.spot, start), n, -1
		case !n.split:
			add(n)
		default:
			for from := 0; from < len(n.text); {
				length := strings.IndexAny(n.text[from:], " \t\n")
				if length == 0 {
					from++
					start, open = cmp.Or(n.spotOf(from, from), start), -1
					continue
				}
				if length < 0 {
					length = len(n.text) - from
				}
				piece := *n.slice(from, from+length)
				piece.split = false
				add(&piece)
				from += length
			}
		}
	}
	return all
}

// word makes a Word of a field. A flag stands where it is spelt, and any other
// word where it is added, with the definitions of its variables as related places.
func (v value) word() Word { return v.wordAt(v[0].spot) }

// wordAt makes a Word of a value without choices that is added at a place.
func (v value) wordAt(start spot) Word {
	word := Word{Text: v.text()}
	if first := slices.IndexFunc(v, func(n *node) bool { return n.text != "" }); first >= 0 && v[first].script != nil {
		if start.script == nil || strings.HasPrefix(word.Text, "-") {
			start = v[first].through(start)
		}
	}
	if i := slices.IndexFunc(v, func(n *node) bool { return n.listed }); i >= 0 {
		if last := v[len(v)-1]; last.listed && last.text == "" {
			word.Via = []fact.Related{{Position: start.position(), Label: fact.ByHelper}}
		}
		start = v[i].spot
	}
	word.At = start.position()
	for _, n := range v {
		if n.text == "" {
			continue
		}
		word.Condition = cmp.Or(word.Condition, n.conditionOf(word.pieces))
		if n.certainty == unknown {
			word.State = fact.Unresolved
		}
		if n.script == nil {
			placed := *n
			placed.spot = start
			n = &placed
		} else if len(word.Via) < maxVia && n.spot != start {
			word.relate(n.position())
		}
		word.pieces = append(word.pieces, n)
	}
	word.Via, word.pieces = slices.Clip(word.Via), slices.Clip(word.pieces)
	return word
}

func (w *Word) relate(at fact.Position) {
	onLine := func(other fact.Position) bool { return other.Path == at.Path && other.Line == at.Line }
	if !onLine(w.At) && !slices.ContainsFunc(w.Via, func(known fact.Related) bool { return onLine(known.Position) }) {
		w.Via = append(w.Via, fact.Related{Position: at, Label: "where the value is set"})
	}
}

func wordsOf(fields []value) []Word {
	words := make([]Word, len(fields))
	for i, field := range fields {
		words[i] = field.word()
	}
	return words
}

// wordsFor returns each word that a string may be.
func (e *evaluator) wordsFor(at spot, v value) []Word {
	flats, _ := e.variants(at, v)
	words := make([]Word, len(flats))
	for i, flat := range flats {
		words[i] = flat.wordAt(at)
	}
	return words
}

// cutElement takes the first word off a list, if it is one word whichever arms are taken.
func (v value) cutElement() (first, rest value, ok bool) {
	if len(v) == 0 || v[0].kind != gapNode {
		return nil, v, false
	}
	end := 1
	for end < len(v) && v[end].kind != gapNode {
		end++
	}
	first = v[1:end]
	irregular := first.contains(func(n *node) bool { return n.kind == gapNode || n.split || n.many })
	return first, v[end:], len(first) > 0 && !irregular
}

// drop removes the first words of a list. Words that may be any number stay.
func (e *evaluator) drop(at spot, list value, count int) value {
	for ; count > 0; count-- {
		_, rest, ok := list.cutElement()
		if !ok {
			break
		}
		list = rest
	}
	if count <= 0 || len(list) == 0 {
		return list
	}
	head, tail := list.cutAfter(count)
	return slices.Concat(e.transform(at, head, func(flat value) value {
		fields := flat.fields()
		for left := count; left > 0 && len(fields) > 0 && !fields[0][1].many; left-- {
			fields = fields[1:]
		}
		return slices.Concat(fields...)
	}), tail)
}

// cutAfter splits a list where it surely has had so many words, so that what follows need not be copied into each variant.
func (v value) cutAfter(count int) (head, tail value) {
	end := 0
	for run := range v.runs() {
		if end, count = end+len(run), count-run.fewestWords(); count <= 0 {
			break
		}
	}
	return v[:end], v[end:]
}

func (v value) fewestWords() (count int) {
	for i, n := range v {
		switch {
		case n.kind == choiceNode:
			fewest := MaxWords
			for _, each := range n.arms {
				fewest = min(fewest, each.value.fewestWords())
			}
			count += fewest
		case n.kind == textNode && i > 0 && v[i-1].kind == gapNode && !n.split && !n.many:
			count++
		}
	}
	return count
}

// element returns a word of a list, counting from 0. One that cannot be known is spelt as name.
func (e *evaluator) element(at spot, list value, index int, name string) value {
	list = e.drop(at, list, index)
	if first, _, ok := list.cutElement(); ok {
		return first
	}
	list, _ = list.cutAfter(1)
	return e.transform(at, list, func(flat value) value {
		fields := flat.fields()
		switch {
		case len(fields) == 0:
			return nil
		case fields[0][1].many:
			return value{at.unknown("${"+name+"}", fields[0].producers()...)}
		}
		return fields[0][1:]
	})
}
