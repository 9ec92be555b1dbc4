package secret

import (
	"iter"
	"strings"
)

// choppyMarks stand in tokens that are too short, or too full of punctuation,
// to be sure of a long run. Where two strings are given, the second follows closely.
var choppyMarks = [][2]string{{"gl", "t-"}, {"GR1348941"}, {"A3-"}, {"Q~"}, {"AIza"}, {"dckr_"}, {"xox", "-"}}

// choppyWords yields the start and end of the words that a search for long runs may pass over.
func choppyWords(text string) iter.Seq2[int, int] {
	const closely = 8
	return func(yield func(start, end int) bool) {
		for _, mark := range choppyMarks {
			for from := 0; ; {
				found := strings.Index(text[from:], mark[0])
				if found < 0 {
					break
				}
				floor, at := from, from+found
				if from = at + len(mark[0]); !strings.Contains(text[at:min(at+closely, len(text))], mark[1]) {
					continue
				}
				start, end := wordAround(text, floor, at, from)
				if from = end; end-start < minBlob && isJumbled(text[start:end]) && !yield(start, end) {
					return
				}
			}
		}
	}
}

// isJumbled reports whether a word moves between cases and digits as no placeholder does.
func isJumbled(word string) bool {
	const minChanges = 5
	changes := 0
	for i := 1; i < len(word); i++ {
		if isAlphanumeric(word[i-1]) && isAlphanumeric(word[i]) && byteClasses[word[i-1]] != byteClasses[word[i]] {
			changes++
		}
	}
	return changes >= minChanges
}
