package secret

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Mask stands in for a secret. It shows no part of the value.
const Mask = "[redacted]"

// Redact masks whatever in a text is a credential by its shape, its name or
// its place in a URL. It depends on the text alone, so a target cannot blind a
// rule by declaring a meaningful word to be its password.
func Redact(text string) string {
	const shortest = len("pw=x")
	if len(text) < shortest {
		return text
	}
	matches := append(Find(text), namedValues(text)...)
	for from := 0; ; {
		start, end := urlPassword(text[from:])
		if start < 0 {
			break
		}
		if !IsPlaceholder(text[from+start : from+end]) {
			matches = append(matches, Match{Start: from + start, End: from + end})
		}
		from += end
	}
	return masked(text, matches)
}

// RedactLine masks a source line for display. Beyond Redact, it hides the known
// values and any random word that is no digest, because a line may hold a
// secret whose name stands on another.
func RedactLine(line string, known []string) string {
	var matches []Match
	for _, value := range known {
		for from := 0; value != ""; {
			found := strings.Index(line[from:], value)
			if found < 0 {
				break
			}
			from += found + len(value)
			matches = append(matches, Match{Start: from - len(value), End: from})
		}
	}
	line = Redact(masked(line, matches))
	return masked(line, randomWords(line))
}

// Shortened cuts a text that is longer than most bytes. It redacts that
// first, because a token that was cut would no longer be recognised.
func Shortened(text string, most int) string {
	if len(text) <= most {
		return text
	}
	seen := min(len(text), most+Reach)
	redacted := Redact(text[:seen])
	if len(redacted) <= most && seen == len(text) {
		return redacted
	}
	return strings.ToValidUTF8(redacted[:min(len(redacted), most)], "") + "…"
}

// namedValues finds the value in every `name=value`, `name: value` and
// `--name value` whose name is a credential's, however plain the value is.
func namedValues(text string) []Match {
	if !has.Any(text, "=", ":", "--", "Bearer ") {
		return nil
	}
	var matches []Match
	for i := 1; i < len(text); i++ {
		if isTokenByte(text[i-1]) && text[i-1] != '=' && text[i-1] != ':' || strings.IndexByte(" \t\"'\\=:", text[i]) >= 0 {
			continue
		}
		name := nameBefore(text, i)
		if name == "" || !IsCredentialName(name) {
			continue
		}
		start, end := valueAt(text, i)
		if value := text[start:end]; !IsPlaceholder(value) && value[0] != '-' && !has.AnyPrefix(value, "*)", "//") {
			matches = append(matches, Match{Start: start, End: end})
		}
		i = max(i, end)
	}
	return matches
}

// valueAt returns the extent of a value: to its closing quote, or else to the end of the word.
func valueAt(text string, start int) (int, int) {
	stops := " \t\n\"',;&"
	if quote := text[start-1]; quote == '"' || quote == '\'' {
		stops = string(quote) + "\n"
	}
	start = len(text) - len(withoutScheme(text[start:]))
	if length := strings.IndexAny(text[start:], stops); length >= 0 {
		return start, start + length
	}
	return start, len(text)
}

func randomWords(line string) []Match {
	const minLength = 20
	var matches []Match
	for from := 0; ; {
		start, end := nextRun(line, from)
		if start < 0 {
			return matches
		}
		for start > from && isNameByte(line[start-1]) {
			start--
		}
		for end < len(line) && (isNameByte(line[end]) || line[end] == '+') {
			end++
		}
		isDigest := has.AnySuffix(line[:start], "sha256:", "@")
		if end-start >= minLength && !isDigest {
			matches = append(matches, Match{Start: start, End: end})
		}
		from = end
	}
}

func masked(text string, matches []Match) string {
	if len(matches) == 0 {
		return text
	}
	var out strings.Builder
	from := 0
	for _, match := range withoutOverlaps(matches) {
		out.WriteString(text[from:match.Start])
		out.WriteString(Mask)
		from = match.End
	}
	return out.String() + text[from:]
}
