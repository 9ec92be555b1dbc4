package codex

import (
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// The first release with each change. Each was run beside the one before it.
const (
	userKeysGuarded  fact.Release = "0.129.0"
	profilesRetired  fact.Release = "0.134.0"
	fullAutoRetired  fact.Release = "0.147.0"
	untrustedRetired fact.Release = "0.149.0"
)

// profilesRetiredIn is part of a fingerprint.
const profilesRetiredIn = "0.134"

var since, before = knowledge.Codex.Since, knowledge.Codex.Before
