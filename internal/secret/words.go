package secret

import (
	"bytes"
	"strings"
)

const (
	// A stretch of base64 as long as minBlob is an image, a signature or ciphertext,
	// in which every short prefix turns up by chance. Only its head can start a token.
	minBlob  = 256
	blobHead = 40
	// tellingKeyword is long enough to count in the middle of a run, as does Azure's "Q~".
	tellingKeyword = 8
	// Patterns read a word only so many times over, so that one made of keywords costs no more than another.
	workForAWord = 1024
	workForAByte = 4
)

// wordAround widens text[start:end] to the word that holds it, going back no further than floor.
func wordAround(text string, floor, start, end int) (int, int) {
	for floor = max(floor, start-reachBack); start > floor && isTokenByte(text[start-1]); {
		start--
	}
	for end < len(text) && isTokenByte(text[end]) {
		end++
	}
	return start, end
}

// findInWord returns the tokens in text[start:end], which holds no space or quote.
func findInWord(text string, start, end int) []Match {
	search := wordSearch{text: text, start: start, end: end, allowance: workForAWord + workForAByte*(end-start)}
	from := start
	for stretch := start; end-stretch >= minBlob; {
		length := strings.IndexAny(text[stretch:end], ".:=~")
		if length < 0 {
			length = end - stretch
		}
		if length >= minBlob {
			search.keywords(from, stretch+blobHead)
			from = stretch + length
		}
		stretch += length + 1
	}
	if search.keywords(from, end); len(search.matches) > 0 {
		return search.matches
	}
	return matchByName(text, start, end)
}

// A wordSearch runs the patterns whose keywords stand in one word.
type wordSearch struct {
	text       string
	start, end int
	// allowance is how many more bytes patterns may be run on.
	allowance int
	matches   []Match
}

func (s *wordSearch) keywords(from, to int) {
	index := shapes()
	for _, hit := range index.keywords.FindAllOverlapping(bytes.ToLower([]byte(s.text[from:to]))) {
		at := from + hit.Start
		isInLastMatch := len(s.matches) > 0 && at > s.matches[len(s.matches)-1].Start && at < s.matches[len(s.matches)-1].End
		if !isInLastMatch && s.allowance > 0 && (startsWord(s.text, at) || hit.End-hit.Start >= tellingKeyword || s.text[from+hit.End-1] == '~') {
			s.shapesAt(at, index.byKeyword[hit.PatternID])
		}
	}
}

// shapesAt keeps what the first of the shapes to match finds from a keyword on.
func (s *wordSearch) shapesAt(keyword int, candidates []*shape) {
	from := max(s.start, keyword-reachBack)
	if endsInEscape(s.text[:keyword]) {
		from = keyword
	}
	window := s.text[from:min(s.end, keyword+maxToken)]
	for _, candidate := range candidates {
		for rest := window; rest != ""; {
			span := candidate.compiled().FindStringSubmatchIndex(rest)
			if span == nil {
				s.allowance -= len(rest)
				break
			}
			next := max(span[1], 1)
			if s.allowance -= next; len(span) > 2 && span[2] == span[0] {
				span = span[2:]
			}
			offset, value := from+len(window)-len(rest), rest[span[0]:span[1]]
			if offset+span[1] > keyword && entropy(value) > candidate.entropy && !isSample(value) {
				s.matches = append(s.matches, Match{Start: offset + span[0], End: offset + span[1], What: candidate.what})
				return
			}
			rest = rest[next:]
		}
	}
}

// startsWord tells a keyword from the same letters inside a longer run.
func startsWord(text string, at int) bool {
	return at == 0 || !isAlphanumeric(text[at-1]) || !isAlphanumeric(text[at]) || endsInEscape(text[:at])
}

// endsInEscape reports whether a text's last letters belong to `\n`, `\u003d`, `%3D` or a terminal's colour code.
func endsInEscape(text string) bool {
	const longest = len("[38;5;255m")
	tail := text[max(len(text)-longest, 0):]
	startsAt := func(back int, mark string) bool {
		return len(tail) >= back && strings.HasPrefix(tail[len(tail)-back:], mark)
	}
	code, isColour := strings.CutSuffix(tail, "m")
	return startsAt(2, `\`) || startsAt(3, "%") || startsAt(6, `\u`) || isColour && strings.HasSuffix(strings.TrimRight(code, "0123456789;"), "[")
}
