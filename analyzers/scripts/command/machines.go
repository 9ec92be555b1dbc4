package command

import (
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers/containers/machines"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// managesMachine hands over a command that makes, fills or enters a machine. One in a job or a guest is left to entersMachine.
func (c call) managesMachine() bool {
	if c.phase != fact.PhaseManual || c.subject.Kind != fact.KindFile || c.skimming {
		return false
	}
	whole := c
	if c.program == "sshpass" {
		_, c.words = argv.Leading(c.words[1:], "-p -f -d -P")
	}
	if len(c.words) == 0 || !machines.IsManager(c.program) && !machines.IsRemote(c.words) {
		return false
	}
	whole.argumentSecrets()
	c.handTo(machines.Program())
	return true
}

// machineDoors run what follows "--", or else "-c", in a container or a virtual machine that is defined elsewhere.
const machineDoors = "incus:exec lxc:exec multipass:exec kubectl:exec oc:exec vagrant:ssh"

// entersMachine reads an agent's command behind one of the machineDoors as one in a container of which nothing is known, and says so.
func (c call) entersMachine() bool {
	if !has.Any(machineDoors, c.program+":") {
		return false
	}
	verb := slices.IndexFunc(c.words, func(word shell.Word) bool { return has.Field(machineDoors, c.program+":"+word.Text) })
	start := slices.IndexFunc(c.words, func(word shell.Word) bool { return word.Text == "--" || c.program == "vagrant" && word.Text == "-c" }) + 1
	if verb < 0 || start <= verb || start == len(c.words) {
		return false
	}
	command := c.words[start:]
	if c.program == "vagrant" {
		command = slices.Concat(renamed(command[:1], "sh"), renamed(command[:1], "-c"), []shell.Word{shell.Join(command)})
	}
	if starts, _ := c.try(func(trial call) { trial.run(command) }); !starts {
		return false
	}
	if !c.isNamed {
		c.notUnderstood(c.words[0], flaw.UnknownWrapper.With(c.program))
	}
	door := fact.StatedAt(c.words[0].At)
	c.run(append([]shell.Word{{Text: engines[0], Origin: door}, {Text: "exec", Origin: door}, {Text: c.program + "/machine", Origin: door}}, command...))
	return true
}

// isThisMachine recognises where ssh goes to reach a guest's port.
func isThisMachine(word shell.Word) bool {
	return has.AnySuffix("@"+word.Text, "@localhost", "@127.0.0.1")
}
