package analyzers

import (
	"github.com/bulkhead-lint/bulkhead/internal/fact"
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
			}
		}
	}
}
