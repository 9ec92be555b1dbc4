package dockerfile

import (
	"slices"
	"strings"

	"github.com/moby/buildkit/frontend/dockerfile/parser"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// arg takes the caller's value, else the default, else that of the ARG before the first FROM.
func (b *builder) arg(s *stage, node *parser.Node) {
	declarations := arguments(node)
	places := b.places(node, declarations)
	for i, declaration := range declarations {
		name, value, known := strings.Cut(declaration, "=")
		if known {
			value = b.expand(value, s.values)
			b.ctx.Secrets.Assess(s.found, name, value, fact.StatedAt(places[i]))
		} else {
			value, known = b.global.values[name]
		}
		// An argument that is unknown to the caller too is judged by its default.
		if given, isGiven := b.build.Args[name]; isGiven && (!known || !strings.Contains(given, "${")) {
			value, known = given, true
		}
		if known && (value != "" || !secret.IsCredentialName(name)) {
			s.set(name, value)
		}
	}
}

// env expands every value before it sets any, as one ENV instruction does.
func (b *builder) env(s *stage, node *parser.Node) {
	const fieldsOfPair = 3 // The name, the value and what parts them.
	var names, values, written []string
	for pair := range slices.Chunk(arguments(node), fieldsOfPair) {
		if len(pair) == fieldsOfPair {
			names, values = append(names, b.expand(pair[0], s.values)), append(values, b.expand(pair[1], s.values))
			written = append(written, pair[0], pair[1])
		}
	}
	places := b.places(node, written)
	for i, name := range names {
		b.ctx.Secrets.Variable(s.found, name, values[i], fact.StatedAt(places[2*i]))
		s.set(name, values[i])
	}
}

// set keeps a secret unknown, so that it is reported once and reaches no other fact.
func (s *stage) set(name, value string) {
	delete(s.values, name)
	if found, isSecret := secret.Assess(name, value); isSecret && found.Strength != fact.SecretStock {
		return
	}
	if len(value) <= maxWord {
		s.values[name] = value
	}
}
