package doc

import (
	"slices"
	"strings"
	"unicode"

	"github.com/agnivade/levenshtein"
)

// NearMiss returns the known word that a written one is most likely a slip
// for: another letter case or separator, swapped letters, or an edit or two.
func NearMiss(written string, known []string) (string, bool) {
	if slices.Contains(known, written) {
		return "", false
	}
	plain := fold(written)
	best, bestDistance := "", allowedEdits(plain)+1
	for _, candidate := range known {
		if gap := foldedLength(candidate) - len(plain); max(gap, -gap) > mostEdits {
			continue
		}
		if distance := slipDistance(plain, fold(candidate)); distance < bestDistance {
			best, bestDistance = candidate, distance
		}
	}
	return best, best != ""
}

const mostEdits = 2

// allowedEdits keeps short words from all being near one another.
func allowedEdits(word string) int {
	if len(word) < 8 {
		return 1
	}
	return mostEdits
}

func slipDistance(a, b string) int {
	same := 0
	for same < len(a) && same < len(b) && a[same] == b[same] {
		same++
	}
	if restA, restB := a[same:], b[same:]; len(restA) > 1 && len(restB) > 1 && restA[0] == restB[1] && restA[1] == restB[0] && restA[2:] == restB[2:] {
		return 1
	}
	return levenshtein.ComputeDistance(a, b)
}

func isSeparator(r rune) bool { return r == '-' || r == '_' || r == ' ' }

func fold(word string) string {
	return strings.Map(func(r rune) rune {
		if isSeparator(r) {
			return -1
		}
		return unicode.ToLower(r)
	}, word)
}

// foldedLength spares folding the many candidates that are too long or too short.
func foldedLength(word string) int {
	length := len(word)
	for i := range len(word) {
		if isSeparator(rune(word[i])) {
			length--
		}
	}
	return length
}
