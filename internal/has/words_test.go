package has

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func FuzzWordsAgreeWithAPlainSearch(f *testing.F) {
	words := []Word{{Text: "kiro", Starts: true}, {Text: "codex"}, {Text: `pi",`}, {Text: "claude", Starts: true}, {Text: "mcpServers"}, {Text: "code"}}
	for i := range words {
		words[i].Groups = uint64(i)
	}
	for shift := range 20 {
		for _, word := range words {
			padding := strings.Repeat("\xe9", shift)
			f.Add(padding + word.Text)
			f.Add(word.Text + padding + strings.ToUpper(word.Text) + " a" + word.Text + "myClaude MYCLAUDE XMLClaude" + padding)
		}
	}
	set, inside := NewWordSet(words), regexp.MustCompile(`^(?:[a-zA-Z][a-z]|[A-Z]{3})`)
	f.Fuzz(func(t *testing.T, text string) {
		var got, want []int
		for start, group := range Words(set, []byte(text)) {
			got = append(got, start*len(words)+int(group))
		}
		for start := range len(text) {
			for group, word := range words {
				isInside := start > 0 && inside.MatchString(text[start-1:min(start+2, len(text))])
				if strings.EqualFold(text[start:min(start+len(word.Text), len(text))], word.Text) && (!word.Starts || !isInside) {
					want = append(want, start*len(words)+group)
				}
			}
		}
		if slices.Sort(got); !slices.Equal(got, want) {
			t.Errorf("found %v in %q, want %v", got, text, want)
		}
	})
}
