package analyzers

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

// markThrowaways lowers what a repository makes up for its own tests and samples.
// A value that somebody else issued opens the same wherever it lies.
func (s *Secrets) markThrowaways() {
	if s.ctx.Place != Repository {
		return
	}
	for _, subject := range s.ctx.found.Subjects {
		for found := range fact.Of[fact.Secret](subject) {
			isSample := knowledge.IsForTrying(found.At.Path)
			if isSample && found.Strength != fact.SecretStock {
				found.Strength = secret.StrengthInSample(found)
			}
			if found.Strength == fact.SecretCertain && found.ByName && s.isSaidToBeShared(found, isSample) {
				found.Strength = fact.SecretSample
			}
		}
	}
}

// mayBeFilledIn reports whether a file has a sample beside it. A copy of that keeps its comments, but has real values.
func (s *Secrets) mayBeFilledIn(name string) bool {
	dir, base := path.Split(name)
	stem, _, _ := strings.Cut(strings.TrimPrefix(base, "."), ".")
	return slices.ContainsFunc([]string{"example", "sample", "template", "dist"}, func(word string) bool {
		samples := []string{base + "." + word, "." + stem + "." + word, stem + "." + word, word + "." + stem, stem + "." + word + path.Ext(base)}
		return slices.ContainsFunc(samples, func(sample string) bool { return s.ctx.Exists(dir + sample) })
	})
}

// isSaidToBeShared reports whether a comment calls a value public, or tells the reader to make up another where it is the project's own.
func (s *Secrets) isSaidToBeShared(found *fact.Secret, isSample bool) bool {
	file := s.ctx.Sources.files[found.At.Path]
	if file == nil {
		return false
	}
	_, beside, _ := strings.Cut(strings.ToLower(file.Line(found.At.Line)), " #")
	above, isComment := strings.CutPrefix(strings.TrimSpace(file.Line(found.At.Line-1)), "#")
	asksToReplace := has.Any(beside, "change", "generate") || isComment && strings.Contains(above, "openssl rand")
	return has.Any(beside, "is public", "a public key", "a public token", "not a secret") ||
		asksToReplace && (isSample || secret.StrengthInSample(found) != fact.SecretCertain && !s.mayBeFilledIn(found.At.Path))
}
