package secret

import (
	"cmp"
	"iter"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Match is a credential in a text.
type Match struct {
	Start, End int
	// What is a noun phrase: "GitHub token".
	What string
	// Name is the key in front of a value that only its name gives away. It is empty for a known shape.
	Name string
}

const (
	// minRun is the shortest run of letters and digits that every token holds.
	minRun = 12
	// A token's prefix lies at most reachBack before its first such run.
	reachBack = 96
	// maxToken bounds the text that one pattern is run on.
	maxToken = 4096
	// Reach is the most text on either side of its start that decides a match.
	Reach = 4 * maxToken
)

// Key returns the credential's name that a match stands under in its text, if there is one.
func (m Match) Key(text string) string {
	if name := nameBefore(text, m.Start); IsCredentialName(name) {
		return name
	}
	return ""
}

// Find returns the private keys, provider tokens and random values under a
// credential's name in a text, in order. Patterns run only on words that hold a
// long run of letters and digits, so most text is passed over in strides.
func Find(text string) []Match {
	matches, _ := FindUpTo(text, math.MaxInt)
	return matches
}

// FindUpTo is Find for a caller that has no use for a flood. It gives up once it has more than limit matches, and says so.
func FindUpTo(text string, limit int) (matches []Match, complete bool) {
	matches, complete = findPrivateKeys(text), true
	for _, words := range [...]iter.Seq2[int, int]{choppyWords(text), longWords(text)} {
		kept := len(matches)
		for start, end := range words {
			if len(matches)-kept > limit {
				complete = false
				break
			}
			matches = append(matches, slices.DeleteFunc(findInWord(text, start, end), func(match Match) bool { return inEncodedBlock(text, match) })...)
		}
	}
	return withoutOverlaps(matches), complete
}

// longWords yields the start and end of each word that holds a long run.
func longWords(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for from := 0; ; {
			start, end := nextRun(text, from)
			if start < 0 {
				return
			}
			if start, from = wordAround(text, from, start, end); !yield(start, from) {
				return
			}
		}
	}
}

// nextRun finds the next run of letters and digits that is no ordinary word.
func nextRun(text string, from int) (start, end int) {
	for probe := from + minRun - 1; probe < len(text); {
		start = probe + 1
		for start > probe+1-minRun && isAlphanumeric(text[start-1]) {
			start--
		}
		if start > probe+1-minRun {
			probe = start + minRun - 1
			continue
		}
		for end = probe; end < len(text) && isAlphanumeric(text[end]); {
			end++
		}
		if !isWording(text[start:end]) {
			return start, end
		}
		probe = end + minRun
	}
	return -1, -1
}

// matchByName accepts a random value that follows a credential's name.
func matchByName(text string, start, end int) []Match {
	if cut := strings.IndexAny(text[start:end], "=:"); cut >= 0 && start+cut+minRun < end {
		start += cut + 1
	}
	name := nameBefore(text, start)
	value := strings.TrimRight(text[start:end], ".:")
	if name == "" || isSelector(value) || !IsCredentialName(name) || IsPlaceholder(value) || !looksRandom(value) || isFingerprint(name, value) || isPublicValue(value) {
		return nil
	}
	if strings.HasPrefix(text[start+len(value):end], cutShort) {
		value += cutShort
	}
	return []Match{{Start: start, End: start + len(value), What: namedCredential, Name: name}}
}

// isSelector recognises code such as `vault.getCredential`: short names between dots, with none of the digits that chance brings.
func isSelector(value string) bool {
	const longestName = 24
	isNoName := func(part string) bool {
		return part == "" || len(part) > longestName || strings.ContainsFunc(part, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) })
	}
	return strings.Contains(value, ".") && !slices.ContainsFunc(strings.Split(value, "."), isNoName)
}

// nameBefore reads the key in `KEY=`, `"key": "`, `--key ` and `Authorization: Bearer `.
func nameBefore(text string, value int) string {
	lead := text[max(value-reachBack, 0):value]
	end, isAssigned := len(lead), false
	for ; end > 0 && separatesName(lead[end-1]); end-- {
		isAssigned = isAssigned || lead[end-1] == '=' || lead[end-1] == ':'
	}
	start := end
	for start > 0 && lead[start-1] <= 'z' && isNameByte(lead[start-1]) {
		start--
	}
	key, name, separator := lead[:end], lead[start:end], lead[end:]
	if separator == "" || !isAssigned && !strings.Contains(name, "--") && !strings.HasSuffix(name, "Bearer") {
		return ""
	}
	if strings.HasPrefix(name, "n") && strings.HasSuffix(key[:len(key)-len(name)], `\`) {
		name = name[1:] // an escaped line break
	}
	switch {
	case has.AnySuffix(strings.TrimSuffix(key, name), "checksum/", "checksums/", "hash/"):
		return "" // an annotation that restarts a pod when its secret changes
	case name == "Bearer" && separator == " ":
		return "Authorization"
	case isAssigned, strings.HasPrefix(name, "--"):
		return name
	}
	return ""
}

func findPrivateKeys(text string) []Match {
	const begin, label, minBody = "-----BEGIN ", "PRIVATE KEY", 64
	var matches []Match
	for from := 0; ; {
		found := strings.Index(text[from:], begin)
		if found < 0 {
			return matches
		}
		start := from + found
		from = start + len(begin)
		block := text[from:min(from+Reach, len(text))]
		header, rest, _ := strings.Cut(block, "-----")
		body, end, _ := strings.Cut(rest, "-----")
		if run, _ := nextRun(body, 0); strings.HasPrefix(end, "END ") && strings.Contains(header, label) && len(body) >= minBody && run >= 0 {
			from += len(header) + len("-----") + len(body)
			matches = append(matches, Match{Start: start, End: from, What: PrivateKey})
		}
	}
}

func withoutOverlaps(matches []Match) []Match {
	slices.SortStableFunc(matches, func(a, b Match) int { return cmp.Compare(a.Start, b.Start) })
	kept := matches[:0]
	for _, match := range matches {
		if last := len(kept) - 1; last >= 0 && match.Start < kept[last].End {
			kept[last].End = max(kept[last].End, match.End)
			continue
		}
		kept = append(kept, match)
	}
	return kept
}
