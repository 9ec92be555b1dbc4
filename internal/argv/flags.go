package argv

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Arity is how many values a flag takes.
type Arity int

// The usual arities.
const (
	NoValue    Arity = 0
	OneValue   Arity = 1
	ManyValues Arity = -1 // every word up to the next flag
)

func (a Arity) taken(rest []shell.Word) int {
	if a != ManyValues {
		return min(int(a), len(rest))
	}
	if next := slices.IndexFunc(rest, IsFlag); next >= 0 {
		return next
	}
	return len(rest)
}

// Flags lists a program's flags by arity, with spaces between them. The spellings
// of one flag are joined by commas, the usual one first: "--env,-e --name".
type Flags map[Arity]string

// Lookup returns the usual spelling of a flag, and its arity.
func (f Flags) Lookup(spelling string) (name string, arity Arity, isKnown bool) {
	const spaces, breaks = " \t\n", " \t\n,"
	for arity, flags := range f {
		for end := 0; spelling != "" && !strings.ContainsAny(spelling, breaks); {
			found := strings.Index(flags[end:], spelling)
			if found < 0 {
				break
			}
			start := end + found
			end = start + len(spelling)
			if (start == 0 || strings.Contains(breaks, flags[start-1:start])) && (end == len(flags) || strings.Contains(breaks, flags[end:end+1])) {
				usual, _, _ := strings.Cut(flags[strings.LastIndexAny(flags[:start], spaces)+1:end], ",")
				return usual, arity, true
			}
		}
	}
	return spelling, NoValue, false
}

// Leading reads options as getopt does, up to the first operand. valued lists the flags that take a value.
func Leading(words []shell.Word, valued string) (Options, []shell.Word) {
	return Grammar{Flags: Flags{OneValue: valued}, Clusters: true}.Parse(words)
}

// Anywhere is Leading for a program whose options and operands may be mixed.
func Anywhere(words []shell.Word, valued string) (Options, []shell.Word) {
	return Grammar{Flags: Flags{OneValue: valued}, Clusters: true, Mixed: true}.Parse(words)
}
