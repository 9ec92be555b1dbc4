package secret

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// Redact masks whatever in a text is a credential by its shape, its name, or
// its place in a URL or a command line.
func Redact(text string) string { return masked(text, exposed(text, nil)) }

// exposed finds what Redact masks, and each occurrence of the known values.
func exposed(text string, known []string) []Match {
	const shortest = len("pw=x")
	if len(text) < shortest {
		return nil
	}
	matches := append(Find(text), placedValues(text)...)
	for _, value := range known {
		for from := 0; value != ""; {
			found := strings.Index(text[from:], value)
			if found < 0 {
				break
			}
			from += found + len(value)
			matches = append(matches, Match{Start: from - len(value), End: from})
		}
	}
	return matches
}

// RedactKnown is Redact that also masks values which are known to be secret, wherever they have been copied to.
func RedactKnown(text string, known []string) string { return masked(text, exposed(text, known)) }

// RedactWords masks a command word by word, although what gives a secret away may stand in another word.
func RedactWords(words []string) []string {
	return maskedWords(words, exposed(strings.Join(words, " "), nil))
}

// maskedWords takes matches in the words as they are joined by spaces.
func maskedWords(words []string, matches []Match) []string {
	if matches = withoutOverlaps(matches); len(matches) == 0 {
		return words
	}
	redacted, start := make([]string, len(words)), 0
	for i, word := range words {
		for len(matches) > 0 && matches[0].End <= start {
			matches = matches[1:]
		}
		var within []Match
		// After an empty assignment comes the program, not the value.
		isProgram := i > 0 && len(words[i-1]) > 1 && strings.HasSuffix(words[i-1], "=")
		for _, match := range matches {
			if match.Start >= start+len(word) || isProgram {
				break
			}
			within = append(within, Match{Start: max(match.Start-start, 0), End: min(match.End-start, len(word))})
		}
		redacted[i], start = masked(word, within), start+len(word)+1
	}
	return redacted
}

// RedactLine masks a source line for display. Beyond Redact, it hides the known
// values and any random word that is no digest, because a line may hold a
// secret whose name stands on another.
func RedactLine(line string, known []string) string {
	line = RedactKnown(line, known)
	return masked(line, slices.Concat(randomWords(line), loosePasswords(line), doubtfulValues(line)))
}

// RedactAddresses masks each URL in a sentence as a line that holds it is masked, since a token may be part of its path. A file's name stays.
func RedactAddresses(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return loose().address.ReplaceAllStringFunc(text, func(address string) string {
		if dir, name := path.Split(address); outlines().file.MatchString(name) {
			return RedactLine(dir, nil) + name
		}
		return RedactLine(address, nil)
	})
}

// slashedUser is a URL's user with a password that may hold a slash, and is no port.
const slashedUser = `[\w.-]*:([^\d\s/'"$][^\s'"]*)@`

type loosePatterns struct{ address, slashed, fallback *regexp.Regexp }

var loose = sync.OnceValue(func() loosePatterns {
	return loosePatterns{
		regexp.MustCompile("://[^\\s`]+"), regexp.MustCompile(`://` + slashedUser), regexp.MustCompile(`\$\{(\w+):?[-=]([^${}]+)\}`),
	}
})

// loosePasswords finds what is too uncertain to change a fact for: the value in ${PASSWORD:-value}, and a URL's password with a slash.
func loosePasswords(line string) (matches []Match) {
	if !has.Any(line, "${", "://") {
		return nil
	}
	for _, at := range loose().fallback.FindAllStringSubmatchIndex(line, -1) {
		if IsCredentialName(line[at[2]:at[3]]) && !IsPlaceholder(line[at[4]:at[5]]) {
			matches = append(matches, Match{Start: at[4], End: at[5]})
		}
	}
	for _, at := range loose().slashed.FindAllStringSubmatchIndex(line, -1) {
		if password := line[at[2]:at[3]]; strings.Contains(password, "/") && !strings.Contains(password, "@") {
			matches = append(matches, Match{Start: at[2], End: at[3]})
		}
	}
	return matches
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
	var out strings.Builder
	from := 0
	for _, match := range withoutOverlaps(matches) {
		out.WriteString(text[from:match.Start])
		out.WriteString(fact.Mask)
		from = match.End
	}
	return out.String() + text[from:]
}
