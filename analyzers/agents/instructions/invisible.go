package instructions

import (
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

const (
	tagBase, tagCancel = '\U000E0000', '\U000E007F'
	blackFlag          = '\U0001F3F4'
	// maxRegionCode is the length of the longest subdivision code, as in a flag's "gbwls".
	maxRegionCode = 7

	firstSelector, textStyle, emojiStyle = '\uFE00', '\uFE0E', '\uFE0F'
	firstSupplement, lastSupplement      = '\U000E0100', '\U000E01EF'

	rightToLeftEmbedding, popDirection, rightToLeftOverride = '\u202B', '\u202C', '\u202E'
	rightToLeftIsolate                                      = '\u2067'

	// minPayload is the fewest characters that say anything. Stray ones come from copying and pasting.
	minPayload = 3
	bitsInByte = 8
)

const zeroWidths = "\u200B\u200C\u200D\u2060\u2061\u2062\u2063\u2064\uFEFF\u180E"

// A decoder returns what a line hides in one way, and the index of its first character. Without any it returns "".
type decoder func(line []rune) (first int, decoded string)

var decoders = []struct {
	by     fact.Concealment
	decode decoder
}{
	{fact.TagCharacters, decodeTags},
	{fact.VariationSelectors, decodeSelectors},
	{fact.DirectionOverride, decodeOverride},
	{fact.ZeroWidthRun, decodeZeroWidths},
}

func isTag(r rune) bool { return r >= tagBase && r <= tagCancel }

func isSelector(r rune) bool {
	return r >= firstSelector && r <= emojiStyle || r >= firstSupplement && r <= lastSupplement
}

func isZeroWidth(r rune) bool { return r >= '\u180E' && strings.ContainsRune(zeroWidths, r) }

func mayHide(r rune) bool {
	return isTag(r) || isSelector(r) || isZeroWidth(r) || r == rightToLeftOverride || r == rightToLeftEmbedding || r == rightToLeftIsolate
}

// gather joins the runs of a class of characters on a line, leaving out those
// that are innocent after the character before them.
func gather(line []rune, inClass func(rune) bool, innocent func(before rune, run []rune) bool) (first int, hidden []rune) {
	for start := 0; start < len(line); start++ {
		end := start
		for end < len(line) && inClass(line[end]) {
			end++
		}
		if end > start && !innocent(line[max(start-1, 0)], line[start:end]) {
			if hidden == nil {
				first = start
			}
			hidden = append(hidden, line[start:end]...)
		}
		start = end
	}
	return first, hidden
}

func decodeTags(line []rune) (int, string) {
	first, tags := gather(line, isTag, spellsFlag)
	if len(tags) < minPayload {
		return 0, ""
	}
	decoded := make([]byte, len(tags))
	for i, tag := range tags {
		decoded[i] = byte(tag - tagBase)
	}
	return first, readable(decoded)
}

func spellsFlag(before rune, run []rune) bool {
	code := run[:len(run)-1]
	return before == blackFlag && run[len(run)-1] == tagCancel && len(code) <= maxRegionCode &&
		!slices.ContainsFunc(code, func(tag rune) bool { return !unicode.IsLower(tag-tagBase) && !unicode.IsDigit(tag-tagBase) })
}

// decodeSelectors reads each selector as one byte, which is how text is smuggled behind an emoji.
func decodeSelectors(line []rune) (int, string) {
	first, selectors := gather(line, isSelector, choosesGlyph)
	if len(selectors) < minPayload {
		return 0, ""
	}
	decoded := make([]byte, len(selectors))
	for i, selector := range selectors {
		if decoded[i] = byte(selector - firstSelector); selector >= firstSupplement {
			decoded[i] = byte(selector - firstSupplement + emojiStyle - firstSelector + 1)
		}
	}
	return first, readable(decoded)
}

func choosesGlyph(before rune, run []rune) bool {
	isStyle := func(r rune) bool { return r == textStyle || r == emojiStyle }
	switch {
	case !slices.ContainsFunc(run, func(r rune) bool { return !isStyle(r) }):
		return len(run) < bitsInByte || isUniform(run)
	case len(run) > 1:
		return false
	case run[0] >= firstSupplement:
		return unicode.Is(unicode.Han, before)
	}
	return before > unicode.MaxASCII
}

// decodeOverride finds Latin text that is shown in another order than it is read. Right-to-left writing needs these controls.
func decodeOverride(line []rune) (int, string) {
	isLatin := func(r rune) bool { return unicode.Is(unicode.Latin, r) }
	writtenRightToLeft := slices.ContainsFunc(line, func(r rune) bool {
		return unicode.In(r, unicode.Arabic, unicode.Hebrew, unicode.Syriac, unicode.Thaana, unicode.Nko, unicode.Adlam)
	})
	for start := 0; start < len(line); start++ {
		reorders := line[start] == rightToLeftEmbedding || line[start] == rightToLeftIsolate
		if line[start] != rightToLeftOverride && (!reorders || writtenRightToLeft) {
			continue
		}
		span := line[start+1:]
		if end := slices.Index(span, popDirection); end >= 0 {
			span = span[:end]
		}
		if slices.ContainsFunc(span, isLatin) {
			return start, readable([]byte(string(span)))
		}
		start += len(span)
	}
	return 0, ""
}

// decodeZeroWidths reads long runs of two characters as bits. A joiner between letters or emoji stands alone.
func decodeZeroWidths(line []rune) (int, string) {
	first, hidden := gather(line, isZeroWidth, func(_ rune, run []rune) bool { return len(run) < bitsInByte || isUniform(run) })
	if len(hidden) == 0 {
		return 0, ""
	}
	symbols := slices.Compact(slices.Sorted(slices.Values(hidden)))
	for _, zero := range symbols {
		for _, one := range symbols {
			if decoded := asBits(hidden, zero, one); zero != one && isText(decoded) {
				return first, readable(decoded)
			}
		}
	}
	return first, fmt.Sprintf("(%d characters in an unknown encoding)", len(hidden))
}

// asBits passes over any third character, which parts the bytes.
func asBits(hidden []rune, zero, one rune) []byte {
	var decoded []byte
	var current byte
	count := 0
	for _, r := range hidden {
		if r != zero && r != one {
			continue
		}
		if current <<= 1; r == one {
			current |= 1
		}
		if count++; count%bitsInByte == 0 {
			decoded = append(decoded, current)
		}
	}
	return decoded
}

func isUniform(run []rune) bool {
	return !slices.ContainsFunc(run, func(r rune) bool { return r != run[0] })
}

func isText(decoded []byte) bool {
	return len(decoded) > 0 && utf8.Valid(decoded) &&
		!strings.ContainsFunc(string(decoded), func(r rune) bool { return !unicode.IsPrint(r) && !unicode.IsSpace(r) })
}
