package secret

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

var (
	// doubtfulFlags, as a flag's last word, often take a credential, and as often a name or a method.
	doubtfulFlags = strings.Fields("key auth creds cookie")
	authMethods   = strings.Fields("basic bearer digest oauth oauth2 oidc token password apikey api-key login trust")
)

// RedactDoubtful masks what follows a flag such as --key. It is for text that is shown: a rule may need the word.
func RedactDoubtful(text string) string { return masked(text, doubtfulValues(text)) }

// RedactDoubtfulWords is RedactDoubtful for a command that is kept as words.
func RedactDoubtfulWords(words []string) []string {
	return maskedWords(words, doubtfulValues(strings.Join(words, " ")))
}

func doubtfulValues(text string) (matches []Match) {
	for end := 0; ; {
		found := strings.Index(text[end:], "--")
		if found < 0 {
			return matches
		}
		start := end + found
		for end = start; end < len(text) && (isAlphanumeric(text[end]) || text[end] == '-' || text[end] == '_'); {
			end++
		}
		if !isDoubtfulFlag(text[start:end]) || !has.AnyPrefix(text[end:], " ", "\t", "=") && !isListed(text[end:]) {
			continue
		}
		if match := argumentAfter(text, end, ""); mayBeSecret(text[match.Start:match.End]) {
			matches, end = append(matches, match), match.End
		}
	}
}

func isDoubtfulFlag(flag string) bool {
	words := splitWords(flag)
	return len(words) > 0 && slices.Contains(doubtfulFlags, words[len(words)-1]) &&
		!slices.ContainsFunc(words, among(publicWords)) && !slices.ContainsFunc(words, among(harmlessKeys))
}

// mayBeSecret leaves out the usual other values of such flags: files, columns and methods.
func mayBeSecret(value string) bool {
	const shortest = 4
	return len(value) >= shortest && !IsPlaceholder(value) && !slices.Contains(authMethods, value) && !outlines().file.MatchString(value) &&
		!has.AnySuffix(value, ".pem", ".key", ".pub", ".crt", ".txt")
}

// isListed reports whether the text after a word starts the next item of a JSON or YAML list.
func isListed(rest string) bool {
	rest = strings.TrimLeft(rest[:min(len(rest), lineReach)], `\"'`)
	next := strings.TrimLeft(rest, ", \t\r\n")
	return strings.HasPrefix(rest, ",") && has.AnyPrefix(next, `"`, "'", `\"`) || has.AnyPrefix(rest, "\n", "\r\n") && strings.HasPrefix(next, "- ")
}

// RedactBelow is RedactLine for a line that may hold the value of a flag at the end of the line above.
func RedactBelow(above, line string, known []string) string {
	lead := strings.TrimRight(above, " \t\r,\"'\\")
	flag := strings.LastIndexAny(lead, " \t[,\"'") + 1
	if !strings.HasPrefix(lead[flag:], "-") || len(above)-flag > lineReach {
		return RedactLine(line, known)
	}
	above = above[max(len(above)-lineReach, 0):] + "\n"
	var within []Match
	for _, match := range append(argumentValues(above+line), doubtfulValues(above+line)...) {
		if match.Start >= len(above) {
			within = append(within, Match{Start: match.Start - len(above), End: match.End - len(above)})
		}
	}
	return RedactLine(masked(line, within), known)
}
