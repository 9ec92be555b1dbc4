package firewall

import (
	"iter"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// tokens yields the words of a text without its comments, each separator as a word of its own, and a last newline.
func (s *Ruleset) tokens(text shell.Word, separators string) iter.Seq[shell.Word] {
	return func(yield func(shell.Word) bool) {
		if !s.budget.Afford(text.At, len(text.Text)/bytesPerStep) {
			return
		}
		locate, ends := text.Locator(), " \t"+separators
		for start, rest := 0, text.Text; rest != ""; rest = text.Text[start:] {
			length := 1
			switch {
			case rest[0] == '#':
				comment, _, _ := strings.Cut(rest, "\n")
				length = len(comment)
			case rest[0] == ' ' || rest[0] == '\t':
			case strings.HasPrefix(rest, "\\\n"):
				length = 2
			default:
				length = tokenLength(rest, ends)
				token := shell.Word{Text: strings.Trim(rest[:length], `"`), Origin: fact.Origin{At: locate(start), Condition: text.Condition}}
				if strings.Contains(token.Text, "$") {
					token.State = fact.Unresolved
				}
				if !s.budget.Afford(token.At, stepsPerWord) || !yield(token) {
					return
				}
			}
			start += length
		}
		yield(shell.Word{Text: "\n"})
	}
}

// maxName bounds the search for the end of a "${NAME}".
const maxName = 128

func tokenLength(text, ends string) int {
	if text[0] == '"' {
		if closing := strings.IndexByte(text[1:], '"'); closing >= 0 {
			return closing + len(`""`)
		}
	}
	if closing := strings.IndexByte(text[:min(len(text), maxName)], '}'); strings.HasPrefix(text, "${") && closing > 0 {
		return closing + 1
	}
	if end := strings.IndexAny(text, ends); end >= 0 {
		return max(end, 1)
	}
	return len(text)
}
