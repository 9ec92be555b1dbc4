package analyzers

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// agentCue is the group of the words that belong to agents.
const agentCue = 1

// cueOf is the group of a format's cues. Formats that share one are only asked more often.
func cueOf(format int) uint64 { return 2 << (format % 63) }

// indexCues puts the words of all formats into one search.
func (r *Registry) indexCues() *has.WordSet {
	var words []has.Word
	if r.lookout != nil {
		for _, mark := range r.lookout.Marks() {
			mark.Groups = agentCue
			words = append(words, mark)
		}
	}
	for i, format := range r.formats {
		for _, cue := range format.Cues {
			if len(cue) >= has.ShortestWord {
				words = append(words, has.Word{Text: cue, Groups: cueOf(i)})
			} else {
				r.uncued |= cueOf(i)
			}
		}
	}
	return has.NewWordSet(words)
}

// cued keeps the candidates that may recognise a text, and reports whether that has a word of an agent.
func (r *Registry) cued(candidates []int, text []byte) (kept []int, namesAgent bool) {
	cues := r.cues()
	found := r.uncued
	for _, groups := range has.Words(cues, text) {
		if found |= groups; found&agentCue != 0 {
			return candidates, true
		}
	}
	return slices.DeleteFunc(candidates, func(i int) bool { return r.formats[i].Cues != nil && found&cueOf(i) == 0 }), false
}
