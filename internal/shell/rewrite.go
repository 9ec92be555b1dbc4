package shell

import (
	"cmp"
	"slices"
	"strings"
)

// rewrite replaces texts and gaps, in every arm, and keeps the nodes that stay the same.
func (v value) rewrite(replace func(*node) *node) value {
	rewritten := slices.Clip(v)
	for i, n := range v {
		if replaced := n.rewrite(replace); replaced != n {
			if &rewritten[0] == &v[0] {
				rewritten = slices.Clone(v)
			}
			rewritten[i] = replaced
		}
	}
	return rewritten
}

func (n *node) rewrite(replace func(*node) *node) *node {
	if n.kind != choiceNode {
		return replace(n)
	}
	var arms []arm
	for i, each := range n.arms {
		if rewritten := each.value.rewrite(replace); !slices.Equal(rewritten, each.value) {
			if arms == nil {
				arms = slices.Clone(n.arms)
			}
			arms[i].value = rewritten
		}
	}
	if arms == nil {
		return n
	}
	return newChoice(n.fork, arms)
}

// amend changes a copy of every text.
func (v value) amend(change func(*node)) value {
	return v.rewrite(func(n *node) *node {
		if n.kind == gapNode {
			return n
		}
		changed := *n
		change(&changed)
		return &changed
	})
}

// joined is the value as one string, with spaces between its words.
func (v value) joined() value {
	if len(v) > 0 && v[0].kind == gapNode {
		v = v[1:]
	}
	return v.rewrite(func(n *node) *node {
		if n.kind != gapNode && !n.split {
			return n
		}
		whole := *n
		whole.kind, whole.split = textNode, false
		if n.kind == gapNode {
			whole.text = " "
		}
		return &whole
	})
}

// derive makes text that was computed from a value without choices, and is as certain as it.
func (v value) derive(at spot, text string) value {
	made := &node{spot: at, text: text, producers: v.producers()}
	for _, n := range v {
		made.certainty, made.when = max(made.certainty, n.certainty), cmp.Or(made.when, n.when)
	}
	if made.certainty == unknown && !strings.Contains(text, "$") {
		made.certainty = assumed
	}
	return value{made}
}
