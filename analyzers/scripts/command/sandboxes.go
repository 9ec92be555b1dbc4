package command

import (
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/seatbelt"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// sandboxes are the programs, other than engines, that are read with the command which they confine.
const sandboxes = "sandbox-exec"

// runsSandbox reads the command line of one of the sandboxes.
func (c call) runsSandbox() bool {
	if c.program != "sandbox-exec" {
		return false
	}
	c.runsSeatbelt()
	return true
}

// runsSeatbelt reads the command of sandbox-exec as one of the host, and then its profile.
func (c call) runsSeatbelt() {
	found, inner := argv.Leading(c.words[1:], "-f -p -n -D")
	if len(inner) == 0 || !c.budget.Spend(launchCost) {
		return
	}
	role, before := fact.Bystander, c.started
	c.readWrapped(inner)
	_, isNamed := knowledge.AgentOfName(inner[0].Text)
	if isNamed || c.started > before || c.skimming {
		role = fact.Guest
	}
	var profile *doc.Source
	for _, text := range found.Values("-p") {
		profile = c.openText(text, seatbelt.FormatName)
	}
	for _, file := range found.Values("-f") {
		profile = c.open(file, seatbelt.FormatName)
	}
	parameters := map[string]string{}
	for _, definition := range found.Values("-D") {
		name, value, _ := strings.Cut(definition.Text, "=")
		parameters[name] = value
	}
	if profile != nil {
		seatbelt.Read(c.ctx, profile, parameters, role)
	} else if role == fact.Guest && !c.isNamed {
		c.notUnderstood(c.words[0], flaw.UnknownWrapper.With(c.program))
	}
}
