package secret

import (
	"encoding/base64"
	"slices"
	"strings"
)

// inEncodedBlock reports whether a match lies in base64 that is wrapped into
// lines of one width. That is binary data, in which short prefixes turn up by chance.
func inEncodedBlock(text string, match Match) bool {
	const minWidth, maxWidth = 60, 132
	floor := max(match.Start-2*maxWidth, 0)
	before := strings.Split(text[floor:match.Start], "\n")
	after := strings.SplitN(text[match.Start:min(match.Start+2*maxWidth, len(text))], "\n", 3)
	own := before[len(before)-1] + after[0]
	isBlockLine := func(line string) bool {
		return len(line) == len(own) && strings.Trim(line, base64Alphabet+"\r") == ""
	}
	if len(own) < minWidth || len(own) > maxWidth || !isBlockLine(own) {
		return false
	}
	return len(before) > 1 && isBlockLine(before[len(before)-2]) || len(after) > 1 && isBlockLine(after[1])
}

const base64Alphabet = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/"

// encodesHint reports whether a value is the base64 of words that ask for another, as in "change-in-production".
func encodesHint(value string) bool {
	const leastWords = 3
	decoded, err := base64.RawStdEncoding.DecodeString(strings.TrimRight(value, "="))
	text, words := string(decoded), splitWords(string(decoded))
	return err == nil && strings.Trim(strings.ToLower(text), "abcdefghijklmnopqrstuvwxyz0123456789-_ !.") == "" &&
		!looksRandom(text) && len(words) >= leastWords && slices.ContainsFunc(words, among(placeholderWords))
}
