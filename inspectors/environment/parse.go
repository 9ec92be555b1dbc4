package environment

import (
	"cmp"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/machine/dotenv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

func parse(file *analyzers.File, tokens []secret.Match) ([]dotenv.Entry, *fact.Problem) {
	if strings.Contains(file.Text, "\x00") {
		return parseTerminated(file)
	}
	entries, malformed := dotenv.Parse(doc.NewSource(file.Path, asDotenv(file.Text)))
	// The last line of a private key ends in "=", and must not be taken for a name.
	entries = slices.DeleteFunc(entries, func(entry dotenv.Entry) bool { return entry.Bare || startsInside(file, tokens, entry.At) })
	if malformed.Line == 0 {
		return entries, nil
	}
	if len(entries) == 0 {
		return nil, noVariables(file)
	}
	origin := fact.StatedAt(malformed).WithFix(remedy.SaveNullTerminated)
	return entries, &fact.Problem{Origin: origin, Kind: fact.Unreadable, Peripheral: true, Reason: flaw.NoVariableOnLine}
}

func parseTerminated(file *analyzers.File) (entries []dotenv.Entry, problem *fact.Problem) {
	offset := 0
	for assignment := range strings.SplitSeq(file.Text, "\x00") {
		name, value, isSet := strings.Cut(assignment, "=")
		if isSet && name != "" && !strings.ContainsFunc(name, func(r rune) bool { return r <= ' ' || r > '~' }) {
			entries = append(entries, dotenv.Entry{Name: name, Value: value, At: file.At(offset)})
		}
		if offset += len(assignment) + 1; len(entries) > analyzers.MaxFacts {
			break
		}
	}
	if len(entries) == 0 && strings.Trim(file.Text, "\x00") != "" {
		return nil, noVariables(file)
	}
	return entries, nil
}

func noVariables(file *analyzers.File) *fact.Problem {
	origin := fact.StatedAt(file.Whole()).WithFix(remedy.GiveEnvironment)
	return &fact.Problem{Origin: origin, Kind: fact.Unreadable, Reason: flaw.NoVariables}
}

// asDotenv blanks out what `export -p` writes before a name, and the "$" of $'...', moving nothing.
func asDotenv(text string) string {
	var plain strings.Builder
	for line := range strings.Lines(text) {
		if keyword, rest, _ := strings.Cut(line, " "); keyword == "declare" || keyword == "typeset" || keyword == "export" {
			for strings.HasPrefix(rest, "-") {
				_, rest, _ = strings.Cut(rest, " ")
			}
			line = strings.Repeat(" ", len(line)-len(rest)) + strings.Replace(rest, "=$'", "= '", 1)
		}
		plain.WriteString(line)
	}
	return plain.String()
}

// startsInside reports whether a line begins within a token that started on an earlier one.
func startsInside(file *analyzers.File, tokens []secret.Match, at fact.Position) bool {
	after, _ := slices.BinarySearchFunc(tokens, at.Line, func(token secret.Match, line int) int { return cmp.Compare(file.At(token.Start).Line, line) })
	return after > 0 && file.At(tokens[after-1].End-1).Line >= at.Line
}
