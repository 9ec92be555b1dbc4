// Package wording makes sentences of the codes and values that facts carry.
package wording

import (
	_ "embed"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// A Sentence has "{1}" to "{9}" where a remark's values go. "{1...}" is a list of all the values from that one on.
type Sentence string

// With fills in the values, which stay text whatever they hold.
func (s Sentence) With(values []string) string {
	if len(values) == 0 {
		return string(s)
	}
	var pairs []string
	for i, value := range values[:min(len(values), 9)] {
		place := "{" + string(rune('1'+i))
		pairs = append(pairs, place+"}", value, place+"...}", strings.Join(values[i:], "`, `"))
	}
	return strings.NewReplacer(pairs...).Replace(string(s))
}

var flawsByCode = sync.OnceValue(func() map[fact.Code]Sentence {
	byCode := make(map[fact.Code]Sentence, len(flaws))
	for flaw, sentence := range flaws {
		byCode[flaw.Code] = sentence
	}
	return byCode
})

var fixesByCode = sync.OnceValue(func() map[fact.Code]Sentence {
	byCode := make(map[fact.Code]Sentence, len(fixes))
	for fix, sentence := range fixes {
		byCode[fix.Advice[0].Code] = sentence
	}
	return byCode
})

// Flaw says what is wrong with an input.
func Flaw(flaw fact.Remark) string { return flawsByCode()[flaw.Code].With(flaw.Values) }

// Fix says what to do, in a sentence for each step. It is empty for nil.
func Fix(fix *fact.Fix) string {
	if fix == nil {
		return ""
	}
	steps := make([]string, len(fix.Advice))
	for i, step := range fix.Advice {
		steps[i] = fixesByCode()[step.Code].With(step.Values)
	}
	return strings.Join(steps, " ")
}

//go:embed identities.tsv
var identityTable string

var identities = sync.OnceValue(func() map[fact.Code]Sentence {
	byCode := map[fact.Code]Sentence{}
	for line := range strings.Lines(identityTable) {
		if code, text, isEntry := strings.Cut(strings.TrimRight(line, "\r\n"), "\t"); isEntry {
			byCode[fact.Code(code)] = Sentence(text)
		}
	}
	return byCode
})

// Identity stands for a flaw in a fingerprint. It depends on the code and values alone, so a flaw can be reworded.
func Identity(flaw fact.Remark) string {
	if frozen, isFrozen := identities()[flaw.Code]; isFrozen {
		return frozen.With(flaw.Values)
	}
	return strings.Join(append([]string{string(flaw.Code)}, flaw.Values...), "\x00")
}
