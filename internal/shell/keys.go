package shell

import "strings"

// withPlainKeys returns a script in which the keys of associative arrays are plain words. The parser takes every
// subscript for arithmetic, which "${seen[path:$PWD]}" is not. Each byte keeps its place.
func withPlainKeys(text string) string {
	mended := []byte(text)
	for open := range len(text) {
		if text[open] != '[' {
			continue
		}
		length := strings.IndexAny(text[open+1:], "[]\n")
		if length < 0 {
			break
		}
		after := text[open+1+length:]
		before := strings.TrimRight(text[:open], "_0123456789abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ")
		isExpanded := strings.HasSuffix(strings.TrimRight(before, "#!"), "${") && after[0] == ']'
		if length > 1 && (isExpanded || strings.HasPrefix(after, "]=") || strings.HasPrefix(after, "]+=")) {
			makePlain(mended[open+1 : open+1+length])
		}
	}
	return string(mended)
}

// makePlain leaves expansions and quotes as they are.
func makePlain(key []byte) {
	depth := 0
	for i, letter := range key {
		switch {
		case letter == '{' || letter == '(':
			depth++
		case letter == '}' || letter == ')':
			depth--
		case depth == 0 && strings.IndexByte(":/.,|@%=~^ -", letter) >= 0:
			key[i] = '_'
		}
	}
}
