package opencode

import (
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// sharing are the releases that can publish a session. 1.18.34 still does; those between the two were not checked.
var sharing = knowledge.OpenCode.Before("1.19.5")
