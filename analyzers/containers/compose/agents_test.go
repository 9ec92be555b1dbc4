package compose_test

// The tests of this package need the agents to be known.
import _ "github.com/bulkhead-lint/bulkhead/analyzers/builtin"
