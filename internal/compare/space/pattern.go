package space

import (
	"slices"
	"strings"
)

// A token is a literal byte, or one of the wildcards below.
type token int16

const (
	inSegment token = -1 - iota // any bytes but the separator
	deepStart                   // nothing, or a separator and then deepRest
	deepRest                    // any bytes
)

// A pattern is a small nondeterministic automaton whose states are positions in tokens.
type pattern struct {
	tokens []token
	// prefix and suffix start and end every match. A literal pattern is its prefix.
	prefix, suffix string
	isLiteral      bool
}

func compile(parts []string, separator byte) pattern {
	var compiled pattern
	for _, part := range parts {
		if part == "**" {
			compiled.tokens = append(compiled.tokens, deepStart, deepRest)
			continue
		}
		compiled.tokens = append(compiled.tokens, token(separator))
		for _, c := range []byte(part) {
			if c != '*' {
				compiled.tokens = append(compiled.tokens, token(c))
			} else if compiled.tokens[len(compiled.tokens)-1] != inSegment {
				compiled.tokens = append(compiled.tokens, inSegment)
			}
		}
	}
	text := strings.Join(parts, string(separator))
	before, _, hasWildcard := strings.Cut(text, "*")
	compiled.prefix, compiled.isLiteral = strings.TrimSuffix(before, string(separator)), !hasWildcard
	compiled.suffix = strings.TrimPrefix(text[strings.LastIndex(text, "*")+1:], string(separator))
	return compiled
}

// mayOverlap is false only when no text matches both patterns.
func (p *pattern) mayOverlap(other *pattern) bool {
	return (strings.HasPrefix(p.prefix, other.prefix) || strings.HasPrefix(other.prefix, p.prefix)) &&
		(strings.HasSuffix(p.suffix, other.suffix) || strings.HasSuffix(other.suffix, p.suffix))
}

func (p *pattern) matches(value string, separator byte) bool {
	if p.isLiteral {
		return value == p.prefix
	}
	if !strings.HasPrefix(value, p.prefix) || !strings.HasSuffix(value, p.suffix) {
		return false
	}
	states := p.enter(nil, 0)
	for _, c := range []byte(lead(value, separator)) {
		states = p.step(states, c, separator)
	}
	return p.accepts(states)
}

// enter adds a state, and those that follow from it without input.
func (p *pattern) enter(states []int, state int) []int {
	for !slices.Contains(states, state) {
		states = append(states, state)
		switch {
		case state == len(p.tokens) || p.tokens[state] >= 0:
			return states
		case p.tokens[state] == deepStart:
			state += 2
		default:
			state++
		}
	}
	return states
}

func (p *pattern) step(states []int, c, separator byte) []int {
	var next []int
	for _, state := range states {
		if state == len(p.tokens) {
			continue
		}
		switch current := p.tokens[state]; {
		case current == deepRest, current == inSegment && c != separator:
			next = p.enter(next, state)
		case current == token(c), current == deepStart && c == separator:
			next = p.enter(next, state+1)
		}
	}
	slices.Sort(next)
	return next
}

func (p *pattern) accepts(states []int) bool { return slices.Contains(states, len(p.tokens)) }

// literals adds the bytes that the states name.
func (p *pattern) literals(into []byte, states []int) []byte {
	for _, state := range states {
		if state < len(p.tokens) && p.tokens[state] >= 0 && !slices.Contains(into, byte(p.tokens[state])) {
			into = append(into, byte(p.tokens[state]))
		}
	}
	return into
}
