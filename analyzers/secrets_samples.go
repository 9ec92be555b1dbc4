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
			if found.Strength == fact.SecretCertain && found.ByName && s.asksToReplace(found.At) &&
				(isSample || secret.StrengthInSample(found) != fact.SecretCertain && !s.mayBeFilledIn(found.At.Path)) {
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

// asksToReplace reports whether a comment beside or above a value tells the reader to make up another.
func (s *Secrets) asksToReplace(at fact.Position) bool {
	file := s.ctx.Sources.files[at.Path]
	if file == nil {
		return false
	}
	_, beside, _ := strings.Cut(file.Line(at.Line), " #")
	above, isComment := strings.CutPrefix(strings.TrimSpace(file.Line(at.Line-1)), "#")
	return has.Any(strings.ToLower(beside), "change", "generate") || isComment && strings.Contains(above, "openssl rand")
}
