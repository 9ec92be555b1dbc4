package analyzers

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/has"
)

// A givenWord is a string that a line of the target gives to a name.
type givenWord struct {
	key       string
	isDefault bool
}

// wordAtEnd matches the rest of a line from a name to the word that it gets: plainly, after a type, or as a fallback.
var wordAtEnd = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^["']?\s*(?:(:?=|:)|(: *[\w.\[\]]+ =|[^=]*?(?:=[^=]*?)?(?:\|\||\?\?| or |[dD]efault[=(:]|\.get\(["'\w]+,)))\s*["']([\w-]+)["']`)
})

// HasDefault reports whether the target gives a mode, such as `network`, a word as its default. The host's own traits have none.
func (c *Context) HasDefault(mode string) bool {
	key := switchKey(mode)
	return c.knownSwitches().hasDefault[key] && !has.AnySuffix(key, "platform", "system", "goos", "arch") && key != "os"
}

// NeverPicks reports whether the target gives a word neither to a mode nor to anything as a default, so that only a caller or a user's settings can.
func (c *Context) NeverPicks(mode, word string) bool {
	known, key := c.knownSwitches(), switchKey(mode)
	return known.isWhole && !slices.ContainsFunc(known.givenTo[word], func(to givenWord) bool {
		return to.isDefault || strings.HasSuffix(to.key, key) || strings.HasSuffix(key, to.key)
	})
}

// noteWord takes what follows a name on a line.
func (s *switches) noteWord(key, rest string, around nesting) {
	rest = rest[:min(len(rest), longestValue)]
	if !strings.ContainsAny(rest, `"'`) || strings.IndexAny(strings.TrimLeft(rest, `"' `), ":=") != 0 {
		return
	}
	if match := wordAtEnd().FindStringSubmatch(rest); match != nil {
		given := givenWord{key: key, isDefault: match[2] != "" || strings.Contains(key, "default") || around.holdsDefaults()}
		s.givenTo[match[3]] = append(s.givenTo[match[3]], given)
		if given.isDefault {
			s.hasDefault[strings.TrimPrefix(key, "default")] = true
		}
	}
}
