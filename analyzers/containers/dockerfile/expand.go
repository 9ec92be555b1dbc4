package dockerfile

import (
	"regexp"
	"strings"
	"sync"

	lexer "github.com/moby/buildkit/frontend/dockerfile/shell"
)

// Limits on expansion, since a value can double on every line.
const (
	maxWord     = 4 << 10
	maxExpanded = 1 << 20
)

// operator matches the start of "${NAME:-default}", "${NAME/a/b}" and their like.
var operator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+):?([-+/])`) })

// An expander substitutes ARG and ENV values, and leaves the unknown ones as "${NAME}".
type expander struct {
	lex   *lexer.Lex
	spent int
}

func (e *expander) expand(word string, values map[string]string) string {
	if len(word) > maxWord {
		return strings.Trim(word, `"'`)
	}
	scope := lookup{expander: e, values: values, defaulted: map[string]bool{}}
	if strings.Contains(word, "${") {
		for _, match := range operator().FindAllStringSubmatch(word, -1) {
			if match[2] == "/" {
				return "${" + match[1] + "}"
			}
			scope.defaulted[match[1]] = true
		}
	}
	expanded, _, err := e.lex.ProcessWord(word, scope)
	if err != nil {
		return word
	}
	return expanded
}

// lookup serves the lexer the variables of one word.
type lookup struct {
	*expander
	values map[string]string
	// defaulted names are judged by the default that the word gives them.
	defaulted map[string]bool
}

func (l lookup) Get(name string) (string, bool) {
	if value, known := l.values[name]; known && l.spent+len(value) <= maxExpanded {
		l.spent += len(value)
		return value, true
	}
	if l.defaulted[name] {
		return "", false
	}
	return "${" + name + "}", true
}

func (lookup) Keys() []string { return nil }
