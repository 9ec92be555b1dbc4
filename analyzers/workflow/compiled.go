package workflow

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
)

// isCompiled recognises an agent's step, also that of threat detection, in a *.lock.yml of GitHub Agentic Workflows (gh-aw 0.79).
func (s *step) isCompiled() bool {
	return s.script.isSet() && strings.HasSuffix(s.node.Get("id").Text(), "agentic_execution")
}

// readCompiled leaves the step's script unread: it starts the agent through a
// launcher that the job downloads, inside a firewall's container.
func (j *job) readCompiled(s *step) {
	j.subject.Add(&fact.Problem{
		Origin: s.origin(), Kind: fact.NotUnderstood,
		Reason: flaw.AgentInsideWorkflowFirewall,
	})
	withheld := map[string]bool{}
	previous := ""
	for word := range strings.FieldsSeq(s.script.text) {
		if previous == "--exclude-env" {
			withheld[word] = true
		}
		previous = word
	}
	s.env = slices.DeleteFunc(slices.Clone(s.env), func(each variable) bool { return withheld[each.name] })
}
