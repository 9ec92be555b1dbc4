package command

import (
	"maps"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/machines"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/sbx"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/seatbelt"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// sandboxes are the programs, other than engines, that are read with the command which they confine.
const sandboxes = "sandbox-exec firejail systemd-run limactl lima sbx openshell"

// runsSandbox reads the command line of one of the sandboxes.
func (c call) runsSandbox() bool {
	if c.program == "docker" && len(c.words) > 1 && c.words[1].Text == "sandbox" {
		c.program, c.words = sbx.Plugin, renamed(append(c.words[:1:1], c.words[2:]...), sbx.Plugin)
	} else if !has.Field(sandboxes, c.program) {
		return false
	}
	program, known := c.ctx.Interpreting.Program(c.program)
	if !known {
		c.runsSeatbelt()
		return true
	}
	c.handTo(program)
	return true
}

// handTo gives a program's reader the command with its surroundings, now or at the end of the script.
func (c call) handTo(program analyzers.Program) {
	if !c.budget.Spend(launchCost + len(c.exported)) {
		return
	}
	command := c.invocation(c.words)
	command.Condition = c.condition
	command.Surroundings = analyzers.Surroundings{
		Files: c.reader, Stdin: c.command.Stdin(), Reads: c.command.Reads,
		Exported: maps.Clone(c.exported), IsCleared: clearsEnvironment(c.command.Lines[0]),
	}
	if program.ReadAll == nil {
		program.Read(c.ctx, c.subject, command)
	} else {
		c.deferred[program.Names[0]] = append(c.deferred[program.Names[0]], command)
	}
}

// readDeferred hands each program that has waited for the end of the script its commands. Those may run more of them.
func (r reader) readDeferred() {
	for len(r.deferred) > 0 {
		name := slices.Min(slices.Collect(maps.Keys(r.deferred)))
		program, _ := r.ctx.Interpreting.Program(name)
		commands := r.deferred[name]
		delete(r.deferred, name)
		program.ReadAll(r.ctx, commands)
	}
}

// mentionsSandbox reports cheaply whether a text may run one of the sandboxes.
func mentionsSandbox(text string) bool {
	return slices.ContainsFunc([]string{"sandbox-exec", "firejail", "limactl", "sbx", "docker sandbox"}, func(name string) bool { return MentionsWord(text, name) }) ||
		MentionsWord(text, "openshell") && has.Any(text, "sandbox create", "sandbox exec") || machines.IsMentioned(text)
}

// runsSeatbelt reads the command of sandbox-exec as one of the host, and then its profile.
func (c call) runsSeatbelt() {
	found, inner := argv.Leading(c.words[1:], "-f -p -n -D")
	// Launchers run `true` to learn whether a sandbox can be made.
	if len(inner) == 0 || programOf(inner[0]) == "true" || !c.budget.Spend(launchCost) {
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
		profile = c.OpenText(text, seatbelt.FormatName)
	}
	for _, file := range found.Values("-f") {
		profile = c.Open(file, seatbelt.FormatName)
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
