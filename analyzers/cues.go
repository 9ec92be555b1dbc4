package analyzers

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// AgentCue stands, among a format's cues, for every word that belongs to an agent.
const AgentCue = "<a word of an agent>"

// The groups that are no format's own.
const (
	agentGroup uint64 = 1 << iota
	lookoutGroup
	// everyFile is that of a format with no cues, or one that is too short to look for.
	everyFile
	firstOwnGroup
)

// A cueIndex finds the words of all formats in one pass.
type cueIndex struct {
	words *has.WordSet
	// groups holds, for each format, those of which a text needs one.
	groups []uint64
}

func (r *Registry) indexCues() cueIndex {
	var words []has.Word
	if r.lookout != nil {
		for _, mark := range r.lookout.Marks() {
			mark.Groups = agentGroup
			words = append(words, mark)
		}
		for _, cue := range r.lookout.Cues() {
			words = append(words, has.Word{Text: cue, Groups: lookoutGroup})
		}
	}
	groups, own := make([]uint64, len(r.formats)), firstOwnGroup
	for i, format := range r.formats {
		if format.Cues == nil {
			groups[i] = everyFile
			continue
		}
		for _, cue := range format.Cues {
			switch {
			case cue == AgentCue:
				groups[i] |= agentGroup
			case len(cue) < has.ShortestWord:
				groups[i] |= everyFile
			default:
				groups[i] |= own
				words = append(words, has.Word{Text: cue, Groups: own})
			}
		}
		// Formats that have to share a group are only asked more often.
		own = max(own<<1, firstOwnGroup)
	}
	return cueIndex{words: has.NewWordSet(words), groups: groups}
}

// cued keeps the candidates that may recognise a text, and reports whether that has a word for the lookout.
func (r *Registry) cued(candidates []int, text []byte) (kept []int, isMarked bool) {
	index, found := r.cues(), everyFile
	isUncued := func(i int) bool { return found&index.groups[i] == 0 }
	for _, groups := range has.Words(index.words, text) {
		if groups&^found != 0 {
			if found |= groups; found&agentGroup != 0 && !slices.ContainsFunc(candidates, isUncued) {
				break
			}
		}
	}
	return slices.DeleteFunc(candidates, isUncued), found&(agentGroup|lookoutGroup) != 0
}
