package report

import (
	"strings"
	"unicode/utf8"

	"github.com/mattn/go-runewidth"
)

// widthOf is the columns that a plain text takes on a terminal.
func widthOf(text string) int {
	if utf8.RuneCountInString(text) == len(text) {
		return len(text)
	}
	return runewidth.StringWidth(text)
}

// wrap breaks text between words, and inside a word that is wider than a line, after a slash if it can.
func wrap(text string, width int) []string {
	var lines, line []string
	used := 0
	for word := range strings.FieldsSeq(text) {
		size := widthOf(word)
		if len(line) > 0 && used+1+size > width {
			lines, line = append(lines, strings.Join(line, " ")), line[:0]
		}
		for size > width && word != "" {
			head := lineOf(word, width)
			lines, word, size = append(lines, head), word[len(head):], size-widthOf(head)
		}
		if len(line) == 0 {
			used = -1
		}
		line, used = append(line, word), used+1+size
	}
	return append(lines, strings.Join(line, " "))
}

// lineOf returns the start of a word that fits a line. It is never empty.
func lineOf(word string, width int) string {
	// Looking no further keeps a very long word from costing its length for each line.
	const mostBytesInAColumn = 16
	head := runewidth.Truncate(strings.ToValidUTF8(word[:min(len(word), max(width, 1)*mostBytesInAColumn)], ""), width, "")
	if slash := strings.LastIndex(head, "/"); slash > 0 {
		return head[:slash+1]
	}
	_, first := utf8.DecodeRuneInString(word)
	return word[:max(len(head), first)]
}
