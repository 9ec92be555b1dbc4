package secret

import (
	"regexp"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// omitted stands for words that nothing shows to be harmless.
const omitted = "…"

type outlinePatterns struct{ address, opaque, file, plain, flag *regexp.Regexp }

var outlines = sync.OnceValue(func() outlinePatterns {
	return outlinePatterns{
		address: regexp.MustCompile(`(://)(?:[^\s/'"]*@|` + slashedUser + `)?([^\s/?#'"]*)([^\s?#'"]*)[^\s'"]*`),
		opaque:  regexp.MustCompile(`^[^$]*(?::|\d[A-Za-z].{3}|\w{3}\d+[A-Za-z]|[A-Za-z0-9]{24})`),
		file:    regexp.MustCompile(`^(?:\$\{?\w+\}?|(?:\$\{?\w+\}?"?|~|\.\.?)?(?:/[\w.@-]+)+/?|[\w./-]+\.(?:sh|py|[cm]?[jt]s|rb|ps1|jar|json|toml|ya?ml)|[.*])$`),
		plain:   regexp.MustCompile(`^[a-z]+(?:[:._-][a-z]+)*$`),
		flag:    regexp.MustCompile(`^(?:--[a-zA-Z][\w-]*|-[a-zA-Z]{1,3}$|-[a-zA-Z]?)`),
	}
})

// BareAddresses cuts each URL in a text down to its host and the plain names in its path, since any other part may be a password.
func BareAddresses(text string) string {
	if !strings.Contains(text, "://") {
		return text
	}
	return outlines().address.ReplaceAllStringFunc(text, func(address string) string {
		parts := outlines().address.FindStringSubmatch(address)
		names := strings.Split(parts[4], "/")
		for i, name := range names {
			if name, _, _ = strings.Cut(name, "@"); outlines().opaque.MatchString(name) {
				names[i] = fact.Mask
			}
		}
		return parts[1] + parts[3] + strings.Join(names, "/")
	})
}

// Outline shows what a command runs: its programs, subcommands, flags, files and bare addresses, and the words that the caller knows.
// It leaves out every other value, since a short password under a flag such as -p looks like anything else.
func Outline(command string, isKnown func(word string) bool) string {
	var kept []string
	program, takesValue := "", false
	for word := range strings.FieldsSeq(BareAddresses(command)) {
		bare := strings.Trim(word, `'"();`)
		name, _, isAssigned := strings.Cut(bare, "=")
		shown := word
		switch flag := outlines().flag.FindString(bare); {
		case has.Field("| || && ; &", word):
			program = ""
		case flag != "":
			if takesValue = !has.Field("-y -m -c --yes --", flag); flag != bare {
				shown = flag + omitted
			}
		case isAssigned && !isKnown(bare) && outlines().plain.MatchString(strings.ToLower(name)):
			shown, takesValue = name+"="+omitted, true
		case program == "" && !takesValue || isKnown(bare) || strings.Contains(bare, "://") && !has.Any(bare, ";", "=") || outlines().file.MatchString(bare):
			program, takesValue = bare, has.Field("echo printf", bare)
		case takesValue || !outlines().plain.MatchString(bare):
			shown, takesValue = omitted, true
		}
		// A command starts again after an operator, and after an assignment that has no open quote.
		if strings.HasSuffix(word, ";") || program == "" && (strings.Count(word, `"`)+strings.Count(word, "'"))%2 == 0 && shown != omitted {
			program, takesValue = "", false
		}
		if shown != omitted || len(kept) == 0 || !strings.HasSuffix(kept[len(kept)-1], omitted) {
			kept = append(kept, shown)
		}
	}
	return RedactLine(strings.Join(kept, " "), nil)
}
