package firewall

import (
	"path"
	"regexp"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// lookups are the programs that say whether another is installed.
const lookups = "command which type hash"

// installed matches the condition that a program is installed.
var installed = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile("^`(?:command -v|which|type(?: -[pP])?|hash) (\\S+)` holds$")
})

// NoteLookup takes in a command that may ask whether a firewall's program is installed, with its own condition.
func (s *Ruleset) NoteLookup(program string, arguments []shell.Word, condition string) {
	if last := len(arguments) - 1; has.Field(lookups, program) && last >= 0 && Reads(path.Base(arguments[last].Text)) {
		s.lookedUp[arguments[last].Text] = s.Assuming(condition)
	}
}

// Assuming returns what is left of a condition if the firewall's programs are installed, as a rule without one assumes too.
func (s *Ruleset) Assuming(condition string) string {
	if len(s.lookedUp) == 0 {
		return condition
	}
	if named := installed().FindStringSubmatch(condition); named != nil {
		if outer, isFirewall := s.lookedUp[named[1]]; isFirewall {
			return outer
		}
	}
	return condition
}

// A check is an `iptables -C`.
type check struct {
	chain *chain
	rule  rule
}

// ensures reports whether a rule is added because the check for it failed, so that the chain has it either way.
func (c check) ensures(into *chain, added rule) bool {
	isForMissing := strings.HasSuffix(added.Condition, "` fails") && has.Any(added.Condition, " -C ", " --check ")
	return c.chain == into && isForMissing && c.rule.equals(added)
}
