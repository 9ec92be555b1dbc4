package space

import (
	"slices"
	"strings"
)

// Globs is a Set of texts made of non-empty segments. In a pattern "*" is any
// text within a segment, and a segment "**" is any number of whole segments.
type Globs struct {
	separator byte
	patterns  []pattern
	// examples are tried first, because they read better than a searched value.
	examples []string
}

// NewGlobs makes the set of texts that match any of the patterns.
func NewGlobs(separator byte, patterns ...string) Globs {
	globs := Globs{separator: separator}
	for _, written := range patterns {
		globs.patterns = append(globs.patterns, compile(segments(written, separator), separator))
	}
	return globs
}

// Exactly makes the set that holds one text, in which "*" is an ordinary character.
func Exactly(separator byte, text string) Globs {
	text = strings.Join(segments(text, separator), string(separator))
	exact := pattern{prefix: text, suffix: text, isLiteral: true}
	for _, c := range []byte(lead(text, separator)) {
		exact.tokens = append(exact.tokens, token(c))
	}
	return Globs{separator: separator, patterns: []pattern{exact}}
}

// WithExamples names values to prefer as witnesses.
func (g Globs) WithExamples(examples ...string) Globs {
	g.examples = examples
	return g
}

// Has reports whether a text, with no leading separator, matches.
func (g Globs) Has(value string) bool {
	for i := range g.patterns {
		if g.patterns[i].matches(value, g.separator) {
			return true
		}
	}
	return false
}

func (g Globs) mayOverlap(other Globs) bool {
	for i := range g.patterns {
		for j := range other.patterns {
			if g.patterns[i].mayOverlap(&other.patterns[j]) {
				return true
			}
		}
	}
	return false
}

func (g Globs) samples(favourable, adverse []Set, budget *Budget, yield func(string) bool) bool {
	for _, example := range g.examples {
		if g.Has(example) && !yield(example) {
			return true
		}
	}
	for i := range g.patterns {
		own := &g.patterns[i]
		if own.isLiteral {
			if !yield(own.prefix) {
				return true
			}
			continue
		}
		values, complete := newExplorer(own, g.separator, favourable, adverse).explore(budget)
		if slices.ContainsFunc(values, func(value string) bool { return !yield(value) }) {
			return true
		}
		if !complete {
			return false
		}
	}
	return true
}

func segments(text string, separator byte) []string {
	return strings.FieldsFunc(text, func(r rune) bool { return r == rune(separator) })
}

// lead puts a separator before every segment, the form that patterns read.
func lead(text string, separator byte) string {
	if text == "" {
		return ""
	}
	return string(separator) + text
}
