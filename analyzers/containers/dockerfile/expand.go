package dockerfile

import (
	"regexp"
	"strings"
	"sync"
)

// maxWord guards the stack of the lexer, whose patterns cost the product of a word and a value. A longer one stays unknown.
const maxWord = 4 << 10

// operator matches the start of "${NAME:-default}", "${NAME/a/b}" and their like.
var operator = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\$\{(\w+):?([-+/])`) })

// expand substitutes ARG and ENV values, and leaves the unknown ones as "${NAME}".
func (b *builder) expand(word string, values map[string]string) string {
	if len(word) > maxWord {
		return strings.Trim(word, `"'`)
	}
	scope := lookup{builder: b, values: values, defaulted: map[string]bool{}}
	if strings.Contains(word, "${") {
		for _, match := range operator().FindAllStringSubmatch(word, -1) {
			if match[2] == "/" {
				return "${" + match[1] + "}"
			}
			scope.defaulted[match[1]] = true
		}
	}
	expanded, _, err := b.lex.ProcessWord(word, scope)
	if err != nil {
		return word
	}
	return expanded
}

// lookup serves the lexer the variables of one word.
type lookup struct {
	*builder
	values map[string]string
	// defaulted names are judged by the default that the word gives them.
	defaulted map[string]bool
}

func (l lookup) Get(name string) (string, bool) {
	if value, known := l.values[name]; known && l.ctx.Afford(l.source.Start(), len(value)) {
		return value, true
	}
	if l.defaulted[name] {
		return "", false
	}
	return "${" + name + "}", true
}

func (lookup) Keys() []string { return nil }
