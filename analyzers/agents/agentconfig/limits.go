package agentconfig

import (
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

const (
	// maxName is longer than any honest name.
	maxName = 128
	// autoRunSteps is what stating a command costs, so that the budget ends about where its facts would be dropped.
	autoRunSteps = 400
	// entrySteps is what a rule, variable or import costs.
	entrySteps = 100
	// ruleByteSteps is what each byte of a rule about commands costs, since it is split and searched for passwords.
	ruleByteSteps = 8
)

// AffordEntry charges for one of the many rules, variables or imports that a text may stand for, and reports whether it may be read.
func (l Layer) AffordEntry(at fact.Position, written string) bool {
	return l.Ctx.Afford(at, entrySteps+len(written))
}

// ShortName cuts a name that many facts repeat, so that a huge one cannot multiply the size of a report.
func ShortName(name string) string { return secret.Shortened(name, maxName) }
