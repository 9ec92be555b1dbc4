package analyzers

import (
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
			if found.Strength != fact.SecretStock && knowledge.IsForTrying(found.At.Path) {
				found.Strength = secret.StrengthInSample(found)
				if found.Strength == fact.SecretCertain && found.ByName && s.asksToReplace(found.At) {
					found.Strength = fact.SecretSample
				}
			}
		}
	}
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
