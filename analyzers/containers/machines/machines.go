// Package machines reads the commands with which a script makes, fills and enters the virtual
// machines of Tart, Multipass and QEMU, and the containers and machines of Incus and LXD.
//
// Written from Tart's source and the manuals of the others.
package machines

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A manager is a program that keeps machines.
type manager struct {
	title string
	read  func(script *script, c command)
}

var managers = map[string]manager{
	"tart": {"Tart machine", readTart}, "multipass": {"Multipass machine", readMultipass},
	"incus": {"Incus instance", readIncus}, "lxc": {"LXD instance", readIncus},
	"qemu-system-x86_64": {"QEMU machine", readQEMU}, "qemu-system-aarch64": {"QEMU machine", readQEMU},
}

// Program reads a script's commands for the managers, with those of ssh, scp and rsync that go to one of their machines.
func Program() analyzers.Program {
	return analyzers.Program{Names: slices.Sorted(maps.Keys(managers)), ReadAll: readCommands}
}

// IsManager reports whether a program keeps machines.
func IsManager(program string) bool { return managers[program].read != nil }

// IsMentioned reports cheaply whether a text may make a machine, or give one something.
func IsMentioned(text string) bool {
	return has.Any(text, "tart run ", "multipass ", "incus ", "lxc ", "qemu-system-")
}

// commandCost is what one command takes from the budget.
const commandCost = 200

var fixes = &container.Fixes{Guards: map[fact.GuardName]*fact.Fix{
	fact.EgressDenied: remedy.FilterOnHost, fact.PrivateUsers: remedy.Remove.With("security.privileged"),
}}

type command struct {
	analyzers.Invocation
	program string
}

// An instance is one machine, as a script's commands set it up.
type instance struct {
	name  string
	first command
	// isMade is set once a command says what the machine starts with.
	isMade bool
	// hasKernel is set once it is known to be no container.
	hasKernel bool
	// isPartial is set where something that was not read, such as a profile, says more of it.
	isPartial bool
	// steps state what it is given.
	steps  []func(container.Machine)
	visits []container.Visit
}

type script struct {
	ctx       *analyzers.Context
	instances []*instance
}

func readCommands(ctx *analyzers.Context, invocations []analyzers.Invocation) {
	s := &script{ctx: ctx}
	for _, each := range invocations {
		c := command{each, path.Base(each.Words[0].Text)}
		switch {
		case !ctx.Afford(each.Words[0].At, commandCost+len(s.instances)):
		case IsManager(c.program):
			managers[c.program].read(s, c)
		case len(s.instances) > 0:
			s.instances[len(s.instances)-1].readRemote(c)
		default:
			// The script only asked for the address.
			s.named("", c).readRemote(c)
		}
	}
	for _, each := range s.instances {
		each.declare(ctx)
	}
}

// named returns the instance of a name. Names that are not known may all be the same one.
func (s *script) named(name string, c command) *instance {
	for _, each := range slices.Backward(s.instances) {
		if each.name == name || container.IsUnknown(each.name) && container.IsUnknown(name) {
			return each
		}
	}
	s.instances = append(s.instances, &instance{name: name, first: c, hasKernel: c.program != "incus" && c.program != "lxc"})
	return s.instances[len(s.instances)-1]
}

// made returns the instance that a command starts.
func (s *script) made(name string, c command) *instance {
	made := s.named(name, c)
	if !made.isMade {
		made.first, made.isMade = c, true
	}
	return made
}

func (i *instance) later(step func(container.Machine)) { i.steps = append(i.steps, step) }

// origin is that of a word, under the condition of its command unless the machine is only made under it too.
func (i *instance) origin(word shell.Word, c command) fact.Origin {
	if word.Condition == i.first.Condition {
		word.Condition = ""
	}
	if c.Condition != i.first.Condition {
		word.Condition = fact.Nested(word.Condition, c.Condition)
	}
	return word.Origin
}

func (i *instance) share(spec container.MountSpec, word shell.Word, c command) {
	i.later(func(m container.Machine) { m.Mount(spec, i.origin(word, c)) })
}

func (i *instance) unjudged(word shell.Word) {
	i.isPartial = true
	i.later(func(m container.Machine) { m.Unknown(flaw.UnjudgedSandboxWord.With(word.Text), word.Origin) })
}

// copyIn notes files of the host that go to a path in the machine.
func (i *instance) copyIn(files []shell.Word, target string, c command) {
	for _, file := range files {
		from := knowledge.InOwnHome(fact.HostPath(file.Text, c.Dir))
		// Tart runs on macOS alone, where Claude Code keeps its login in the keychain.
		if i.first.program == "tart" && (from == fact.Home+"/.claude" || from == fact.Home+"/.claude.json") {
			continue
		}
		i.later(func(m container.Machine) {
			m.CopyLogin(from, target, i.origin(file, c))
			if name, inCheckout := m.Sent(from, target, file.Origin); inCheckout {
				m.Copies[path.Clean(target)], m.Copies[path.Join(target, path.Base(name))] = name, name
			}
		})
	}
}

func (i *instance) visit(words []shell.Word, c command) {
	if len(words) > 0 && words[0].Text == "--" {
		words = words[1:]
	}
	i.visits = append(i.visits, container.Visit{Words: words, By: c.Invocation})
}

func (i *instance) declare(ctx *analyzers.Context) {
	at := i.first.Words[0].At
	file, name := path.Base(at.Path), i.name
	if name == "" || container.IsUnknown(name) {
		name = file
	}
	label := cmp.Or(managers[i.first.program].title, "machine") + " " + name
	machine := container.DeclareMachine(ctx, fact.Subject{Name: name, Label: label, At: at, MayHouse: i.isMade}, fixes)
	machine.Dir, machine.Copies, machine.Subject.Machine = i.first.Dir, map[string]string{}, i.hasKernel
	for _, step := range i.steps {
		step(machine)
	}
	machine.Enter(ctx, i.visits, i.first.Condition)
	for use := range fact.Of[fact.AgentUse](machine.Subject) {
		machine.Subject.FormerLabels = append(machine.Subject.FormerLabels, knowledge.AgentTitle(use.Agent))
	}
	origin, handle := fact.StatedAt(at), cmp.Or(i.name, "${}")
	if i.isMade {
		machine.Subject.Add(&fact.Handle{Origin: origin, Door: fact.MachineName, Name: handle})
	} else {
		machine.Subject.Add(&fact.Entrance{Origin: origin, Door: fact.MachineName, Name: handle, Near: at.Path})
	}
	switch {
	case i.isMade && !i.isPartial:
		machine.Defaults(at)
	case i.isMade:
		machine.Guard(fact.Isolated, true, fact.DefaultedAt(at))
	case len(i.steps) > 0 || fact.First[fact.AgentUse](machine.Subject) != nil:
		machine.Guard(fact.Isolated, true, fact.DefaultedAt(at))
		machine.Unknown(flaw.MachineFromElsewhere, origin)
	}
}
