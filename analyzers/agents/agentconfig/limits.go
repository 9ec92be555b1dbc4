package agentconfig

import (
	"strconv"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/secret"
)

const (
	// maxFacts stops a text that stands for many rules, variables or imports from filling memory.
	maxFacts = 50_000
	// maxTables bounds the tables that are each read against the rest of their file.
	maxTables = 256
	// maxName is longer than any honest name.
	maxName = 128
	// autoRunSteps is what stating a command costs, so that the budget ends about where its facts would be dropped.
	autoRunSteps = 400
	// longRule is the length from which each byte of a rule costs longRuleSteps.
	longRule, longRuleSteps = 256, 8
)

// IsFull reports whether the subject takes no more entries of a list, and says so once.
func (l Layer) IsFull(next fact.Origin) bool {
	facts := l.Subject.Facts
	if len(facts) < maxFacts {
		return false
	}
	if last, isProblem := facts[len(facts)-1].(*fact.Problem); !isProblem || last.Kind != fact.TooLarge {
		l.tooLarge(next.At, flaw.TooManyRules.With(strconv.Itoa(maxFacts)))
	}
	return true
}

// Tables returns the members of a mapping of profiles or the like, and reports those past the limit.
func (l Layer) Tables(mapping *doc.Node) []*doc.Node { return l.AtMost(maxTables, mapping.Members()) }

// AtMost returns the entries up to a limit, and reports any further ones.
func (l Layer) AtMost(limit int, entries []*doc.Node) []*doc.Node {
	if len(entries) > limit {
		l.tooLarge(entries[limit].Position(), flaw.TooManyEntries.With(strconv.Itoa(limit)))
	}
	return entries[:min(len(entries), limit)]
}

func (l Layer) tooLarge(at fact.Position, reason fact.Remark) {
	l.Subject.Add(&fact.Problem{Origin: fact.StatedAt(at), Kind: fact.TooLarge, Reason: reason})
}

// ShortName cuts a name that many facts repeat, so that a huge one cannot multiply the size of a report.
func ShortName(name string) string { return secret.Shortened(name, maxName) }
