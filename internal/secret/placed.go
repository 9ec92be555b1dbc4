package secret

import (
	"iter"
	"slices"
	"strings"
	"unicode"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// ruleEnds close a permission rule or are its wildcard, so they are no part of a value inside it.
const ruleEnds = "*:)"

// vagueNames hold a credential only when their value is random.
var vagueNames = strings.Fields("key sig signature auth cookie session sessionid")

// placedValues finds the values that their place marks as credentials, however plain they are.
func placedValues(text string) []Match {
	return slices.Concat(namedValues(text), argumentValues(text), urlValues(text))
}

// A Placed value is a credential by its name, or its place in a URL or a command line.
type Placed struct {
	Name, Value string
	Offset      int
}

// PlacedIn returns such values, in order, for Assess to grade. Find has those with a shape of their own.
func PlacedIn(text string) []Placed {
	var placed []Placed
	for _, match := range withoutOverlaps(placedValues(text)) {
		placed = append(placed, Placed{Name: match.Name, Value: text[match.Start:match.End], Offset: match.Start})
	}
	return placed
}

// namedValues finds the value in every `name=value`, `name: value` and `--name value` whose name is a credential's.
func namedValues(text string) []Match {
	if !has.Any(text, "=", ":", "--", "Bearer ") {
		return nil
	}
	var matches []Match
	for i := 1; i < len(text); i++ {
		if !separatesName(text[i-1]) || separatesName(text[i]) {
			continue
		}
		name := nameBefore(text, i)
		// What follows the closing quote of a flag is the punctuation of a list.
		if name == "" || name[0] == '-' && (text[i] == ',' || text[i] == ']') && strings.HasSuffix(strings.TrimRight(text[:i], `\"'`), name) {
			continue
		}
		isVague := slices.ContainsFunc(vagueNames, func(vague string) bool { return strings.EqualFold(vague, strings.TrimLeft(name, "-")) })
		if !isVague && !IsCredentialName(name) {
			continue
		}
		start, end := valueAt(text, i, name)
		value := text[start:end]
		isCookie := strings.EqualFold(name, "cookie") && strings.Contains(value, "=") && !IsPlaceholder(value[strings.IndexByte(value, '=')+1:])
		if !IsPlaceholder(value) && !isLookup(text, start, end) && value[0] != '-' && !strings.HasPrefix(value, "//") && (!isVague || isCookie || looksRandom(value)) {
			matches = append(matches, Match{Start: start, End: end, Name: strings.TrimLeft(name, "-")})
		}
		i = max(i, end)
	}
	return matches
}

// isLookup recognises code that fetches a value by its name, as `os.getenv("KEY")` does, up to the quote.
func isLookup(text string, start, end int) bool {
	isQuote := func(at int) bool { return at < len(text) && (text[at] == '"' || text[at] == '\'') }
	callee := strings.TrimRight(text[start:end], "([")
	return len(callee) == end-start-1 && !isQuote(start-1) && isQuote(end) && !looksRandom(callee) &&
		!strings.ContainsFunc(callee, func(r rune) bool { return !unicode.IsLetter(r) && !strings.ContainsRune("._:", r) })
}

// valueAt returns the extent of a value: to its closing quote, or else to the end of the word.
func valueAt(text string, start int, name string) (int, int) {
	const wordEnds = " \t\n\"',;&"
	stops := wordEnds
	if quote := text[start-1]; quote == '"' || quote == '\'' {
		stops = string(quote) + "\n"
	}
	start = len(text) - len(withoutScheme(text[start:]))
	rest := text[start:]
	rest = rest[:valueLength(rest, stops)]
	// A header may have any scheme before its value.
	next := start + len(rest) + 1
	if strings.HasSuffix(strings.ToLower(name), "authorization") && isWording(rest) && next < len(text) && text[next-1] == ' ' && isTokenByte(text[next]) {
		if from, to := valueAt(text, next, ""); !isWording(text[from:to]) {
			return from, to
		}
	}
	// A sentence may quote the setting as code.
	if code := strings.TrimRight(rest, ".:)"); strings.HasSuffix(code, "`") {
		rest = code[:len(code)-1]
	}
	return start, start + len(strings.TrimRight(rest, ruleEnds+`\`))
}

// valueLength passes over a stop that is escaped, and a comma or ampersand that starts no further `name=value`.
func valueLength(text, stops string) int {
	for from := 0; ; from++ {
		found := strings.IndexAny(text[from:], stops)
		if found < 0 {
			return len(text)
		}
		from += found
		next := text[from+1 : min(from+lineReach, len(text))]
		next = next[:strings.IndexAny(next+stops, stops)]
		isEscaped := from > 0 && text[from-1] == '\\' && strings.IndexByte(",;& ", text[from]) >= 0
		isInside := text[from] == ',' && next != "" && isAlphanumeric(next[0]) && !strings.ContainsAny(next, "=:")
		if !isEscaped && !isInside {
			return from
		}
	}
}

// urlValues finds the password in each scheme://user:password@host, and a random user that has none.
func urlValues(text string) []Match {
	var matches []Match
	for start, end := range userInfos(text) {
		if user, password, _ := strings.Cut(text[start:end], ":"); !IsPlaceholder(password) {
			matches = append(matches, Match{Start: end - len(password), End: end, Name: "password"})
		} else if looksRandom(user) && !IsPlaceholder(user) {
			matches = append(matches, Match{Start: start, End: start + len(user), Name: "token"})
		}
	}
	return matches
}

// userInfos yields the start and end of what stands before the @ in each URL.
func userInfos(text string) iter.Seq2[int, int] {
	return func(yield func(start, end int) bool) {
		for from := 0; ; {
			found := strings.Index(text[from:], "://")
			if found < 0 {
				return
			}
			from += found + len("://")
			authority := text[from:]
			if stop := strings.IndexAny(authority, "/ \t\n\"'"); stop >= 0 {
				authority = authority[:stop]
			}
			if at := strings.LastIndex(authority, "@"); at > 0 && !yield(from, from+at) {
				return
			}
		}
	}
}

// separatesName reports whether a byte may stand between a name and its value.
func separatesName(c byte) bool {
	return c == ' ' || c == '\t' || c == '"' || c == '\'' || c == '\\' || c == '=' || c == ':'
}
