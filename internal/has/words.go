package has

import "iter"

// A Word is something to look for in either case.
type Word struct {
	// Text is ASCII, and at least ShortestWord bytes long.
	Text string
	// Groups has a bit for each group that it is in.
	Groups uint64
	// Starts marks one that counts only at the start of a word, or of a hump in camel case.
	Starts bool
	// Ends marks one that does not count before a small letter.
	Ends bool
}

// ShortestWord is the least that a WordSet can find.
const ShortestWord = 4

const (
	// stride is the distance between the places of a text that are looked at.
	stride = 3
	// caseless makes one of both cases in each of four bytes.
	caseless              = 0x5f5f5f5f
	filterBits, indexBits = 19, 12
)

// A WordSet finds many words in one pass. It looks at four bytes in every third place, so it knows
// three neighbouring stretches of each word. One look at a table of those dismisses nearly every place.
type WordSet struct {
	filter [1 << filterBits / 64]uint64
	// stretches are indexed by their two middle bytes.
	stretches [1 << indexBits][]stretch
}

// A stretch is four bytes of a word. That of a short word may stand out by a byte, which known leaves out.
type stretch struct {
	*Word
	offset       int
	bytes, known uint32
}

// NewWordSet indexes words.
func NewWordSet(words []Word) *WordSet {
	set := new(WordSet)
	for i := range words {
		// The middle of a word is rarer than its start.
		first := (len(words[i].Text)-ShortestWord)/2 - 1
		for offset := first; offset < first+stride; offset++ {
			set.add(&words[i], offset)
		}
	}
	return set
}

func (s *WordSet) add(word *Word, offset int) {
	added, anyByte := stretch{Word: word, offset: offset}, uint32(0)
	for i := range 4 {
		if at := offset + i; at < 0 || at >= len(word.Text) {
			anyByte = 1 << (8 * i)
		} else {
			added.bytes, added.known = added.bytes|uint32(word.Text[at])<<(8*i), added.known|caseless&(0xff<<(8*i))
		}
	}
	added.bytes &= caseless
	s.stretches[middleOf(added.bytes)] = append(s.stretches[middleOf(added.bytes)], added)
	for value := uint32(0); value < 0x80 && (value == 0 || anyByte != 0); value++ {
		slot := slotOf(added.bytes | value*anyByte)
		s.filter[slot/64] |= 1 << (slot % 64)
	}
}

func slotOf(bytes uint32) uint32 { return bytes & caseless * 0x9E3779B1 >> (32 - filterBits) }

func middleOf(bytes uint32) uint32 {
	return bytes & caseless & 0xffff00 * 0x9E3779B1 >> (32 - indexBits)
}

func (s *WordSet) mayHave(bytes uint32) uint64 {
	slot := slotOf(bytes)
	return s.filter[slot/64] >> (slot % 64)
}

// Words yields the offset of each word of a set in a text, and its groups. They come nearly, but not quite, in order.
func Words[Text string | []byte](set *WordSet, text Text) iter.Seq2[int, uint64] {
	return func(yield func(int, uint64) bool) {
		// The first and the last stretch may stand out of the text.
		for at := -1; at < len(text); at += stride {
			at = skip(set, text, at)
			var bytes uint32
			for i := max(at, 0); i < min(at+4, len(text)); i++ {
				bytes |= uint32(text[i]) << (8 * (i - at))
			}
			for _, each := range set.stretches[middleOf(bytes)] {
				if start := at - each.offset; bytes&each.known == each.bytes && standsAt(each.Word, text, start) && !yield(start, each.Groups) {
					return
				}
			}
		}
	}
}

// skip returns the next place at which a word may be, or one near the end. Nearly all the time of a search is spent here.
func skip[Text string | []byte](set *WordSet, text Text, at int) int {
	for ; at >= 0 && at+16 <= len(text); at += 4 * stride {
		b := text[at : at+16]
		low := uint64(b[0]) | uint64(b[1])<<8 | uint64(b[2])<<16 | uint64(b[3])<<24 | uint64(b[4])<<32 | uint64(b[5])<<40 | uint64(b[6])<<48 | uint64(b[7])<<56
		high := uint64(b[6]) | uint64(b[7])<<8 | uint64(b[8])<<16 | uint64(b[9])<<24 | uint64(b[10])<<32 | uint64(b[11])<<40 | uint64(b[12])<<48 | uint64(b[13])<<56
		switch {
		case set.mayHave(uint32(low))&1 != 0:
			return at
		case set.mayHave(uint32(low>>24))&1 != 0:
			return at + stride
		case set.mayHave(uint32(high))&1 != 0:
			return at + 2*stride
		case set.mayHave(uint32(high>>24))&1 != 0:
			return at + 3*stride
		}
	}
	return at
}

func standsAt[Text string | []byte](word *Word, text Text, start int) bool {
	if start < 0 || start+len(word.Text) > len(text) {
		return false
	}
	for i := range len(word.Text) {
		if wanted := word.Text[i]; text[start+i] != wanted && (text[start+i] != wanted^0x20 || !isLetter(wanted)) {
			return false
		}
	}
	if end := start + len(word.Text); word.Ends && end < len(text) && isSmall(text[end]) {
		return false
	}
	if !word.Starts || start == 0 || !isLetter(text[start-1]) {
		return true
	}
	isInCapitals := !isSmall(text[start-1]) && isLetter(text[start]) && isLetter(text[start+1]) && !isSmall(text[start+1])
	return text[start] < 'a' && !isInCapitals
}

func isSmall(c byte) bool { return 'a' <= c && c <= 'z' }

func isLetter(c byte) bool { return 'a' <= c|0x20 && c|0x20 <= 'z' }
