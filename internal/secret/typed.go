package secret

import (
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// typedMarks are words, rows of a keyboard, and the start of the secret key in AWS's manuals, which people vary.
var typedMarks = strings.Fields("fake Fake FAKE dummy Dummy DUMMY invalid Invalid INVALID notreal NotReal qwerty QWERTY asdfgh ASDFGH test123 abcd1234 1234abcd wJalrX")

// cutShort ends a value of which only the start is given.
const cutShort = "..."

// isTyped reports whether a value that has a token's shape was plainly made up by hand. Chance passes for that a few times in a million.
func isTyped(value string) bool {
	// In a key or a signed document, anything turns up.
	const longestToken = 200
	if len(value) > longestToken || strings.HasPrefix(value, "ey") {
		return strings.HasSuffix(value, cutShort)
	}
	body := slices.MaxFunc(append(strings.FieldsFunc(value, isSeparator), ""), func(a, b string) int { return len(a) - len(b) })
	return has.Any(value, typedMarks...) || strings.HasPrefix(value, "asdf") || strings.HasSuffix(value, cutShort) || walksAlphabet(body) || repeatsItself(body)
}

// hasTypedWord reports whether a key has a word between its separators, as about one real key in a hundred thousand does.
func hasTypedWord(key string) bool {
	return slices.ContainsFunc(strings.FieldsFunc(key, isSeparator), among([]string{"mock", "fake", "dummy", "testing"}))
}

func isSeparator(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }

// walksAlphabet reports whether most letters follow the one before, up or down, whatever their case and the digits between.
func walksAlphabet(run string) bool {
	const leastPairs = 14
	letters := slices.DeleteFunc([]byte(strings.ToLower(run)), func(b byte) bool { return byteClasses[b] != lower })
	steps := map[int]int{}
	for i := 1; i < len(letters); i++ {
		steps[int(letters[i])-int(letters[i-1])]++
	}
	pairs := len(letters) - 1
	return pairs >= leastPairs && max(steps[1], steps[-1])*3 >= pairs*2
}

// repeatsItself finds a stretch that was pasted twice. Padding, which real tokens have, is not varied enough to count.
func repeatsItself(run string) bool {
	const stretch, leastEntropy = 10, 2
	for i := 0; i+2*stretch <= len(run); i++ {
		if part := run[i : i+stretch]; strings.Contains(run[i+stretch:], part) && entropy(part) > leastEntropy {
			return true
		}
	}
	return false
}

// isPhrase recognises words run together, one of them a stock word, as in "ourLongSecretF0rTheSuite".
func isPhrase(value string) bool {
	const shortestStock, shortestWord, longestWord, leastVowels = 6, 3, 12, 0.2
	words, inWords := splitWords(value), 0
	for _, word := range words {
		if len(word) >= shortestWord && len(word) <= longestWord && !strings.ContainsFunc(word, unicode.IsDigit) && vowelShare(word) >= leastVowels {
			inWords += len(word)
		}
	}
	isStock := func(word string) bool { return len(word) >= shortestStock && slices.Contains(stockWords, word) }
	// After a separator may come a generated token, to which the words are only a label.
	return !strings.ContainsFunc(value, isSeparator) && inWords*2 > len(value) && slices.ContainsFunc(words, isStock)
}

// isHint reports whether a value says what to put in its place, in whatever language.
func isHint(name, value string) bool {
	if looksRandom(value) {
		return false
	}
	words, isPassword := strings.FieldsFunc(value, isSeparator), isPasswordName(name)
	isForeign := strings.ContainsFunc(value, func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) })
	if isForeign {
		// No provider issues a token in another script, and a chosen password is seldom only words.
		isSentence := len(words) > 1 || !strings.ContainsFunc(value, func(r rune) bool { return unicode.Is(unicode.Latin, r) })
		return !isPassword || isSentence && !strings.ContainsFunc(value, unicode.IsDigit)
	}
	return !isPassword && len(words) > 1 && spellsName(name, value)
}

// spellsName reports whether a value has no words but those of its name, as in BOT_TOKEN=123:bot-token.
func spellsName(name, value string) bool {
	words := slices.DeleteFunc(splitWords(value), func(word string) bool { return strings.Trim(word, "0123456789") == "" })
	own := splitWords(name)
	return len(words) > 1 && !slices.ContainsFunc(words, func(word string) bool { return !slices.Contains(own, word) })
}
