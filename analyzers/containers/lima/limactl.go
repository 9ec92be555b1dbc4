package lima

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/containers/container"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// Program reads the commands with which a script makes machines and enters them.
func Program() analyzers.Program {
	return analyzers.Program{Names: []string{"limactl", "lima"}, ReadAll: readCommands}
}

const (
	valued = `--name --mount --mount-only --mount-type --set --param --cpus --memory --disk --dns --network --vm-type --arch --arch-variant --image-variant --containerd
	--port-forward --ssh-port --audio-device --audio-interface --timeout --shell --workdir --sync --log-level --log-format`
	defaultName = "default"
)

// An instance is one machine, as a script's commands set it up.
type instance struct {
	config
	name  string
	first analyzers.Invocation
	// isKnown is set once a command says what the machine is made from.
	isKnown bool
	// hasLogin is set once a credential is copied in.
	hasLogin bool
	visits   []container.Visit
}

type script struct {
	ctx       *analyzers.Context
	instances []*instance
}

func readCommands(ctx *analyzers.Context, commands []analyzers.Invocation) {
	s := script{ctx: ctx}
	for _, command := range commands {
		if ctx.Afford(command.Words[0].At, entryCost+len(s.instances)) {
			s.read(command)
		}
	}
	for _, each := range s.instances {
		each.declare(ctx)
	}
}

// named returns the instance of a name. Names that are not known may all be the same one.
func (s *script) named(name string, command analyzers.Invocation) *instance {
	for _, each := range slices.Backward(s.instances) {
		if each.name == name || container.IsUnknown(each.name) && container.IsUnknown(name) {
			return each
		}
	}
	s.instances = append(s.instances, &instance{name: name, first: command})
	return s.instances[len(s.instances)-1]
}

func (s *script) read(command analyzers.Invocation) {
	if path.Base(command.Words[0].Text) == "lima" {
		entered := s.named(cmp.Or(command.Variables["LIMA_INSTANCE"], defaultName), command)
		entered.visits = append(entered.visits, container.Visit{Words: command.Words[1:], By: command})
		return
	}
	_, words := argv.Leading(command.Words[1:], valued)
	if len(words) == 0 {
		return
	}
	options, operands := argv.Anywhere(words[1:], valued)
	switch verb := words[0].Text; {
	case verb == "create", verb == "start":
		s.create(command, options, operands, verb == "create")
	case len(operands) == 0:
	case verb == "edit":
		s.named(operands[0].Text, command).apply(s.ctx, options)
	case verb == "clone" && len(operands) > 1:
		from, to := s.named(operands[0].Text, command), s.named(operands[1].Text, command)
		if !to.isKnown && from.isKnown && s.ctx.Afford(operands[0].At, entryCost*(len(from.mounts)+len(from.steps)+len(from.visits))) {
			to.config = config{slices.Clone(from.mounts), from.isPlain, slices.Clone(from.steps)}
			to.isKnown, to.visits = true, slices.Concat(from.visits, to.visits)
		}
		to.apply(s.ctx, options)
	case (verb == "copy" || verb == "cp") && len(operands) == 2:
		if name, target, isInward := strings.Cut(operands[1].Text, ":"); isInward {
			s.named(name, command).copyIn(command, operands[0], target)
		}
	case verb == "shell":
		if options, operands = argv.Leading(words[1:], valued); len(operands) > 0 {
			entered := s.named(operands[0].Text, command)
			entered.visits = append(entered.visits, container.Visit{Words: operands[1:], By: command})
			entered.apply(s.ctx, options)
		}
	}
}

func (i *instance) copyIn(command analyzers.Invocation, file shell.Word, target string) {
	from := knowledge.InOwnHome(fact.HostPath(file.Text, command.Dir))
	if _, isStore := knowledge.CredentialStoreAt(from); isStore {
		i.hasLogin = true
		i.later(func(m container.Machine) { m.CopyLogin(from, target, file.Origin) })
	}
}

// create reads a command whose operand is a template, or the name of a machine that may exist already.
func (s *script) create(command analyzers.Invocation, options argv.Options, operands []shell.Word, isNew bool) {
	operand := shell.Word{Text: defaultName, Origin: command.Words[0].Origin}
	if len(operands) > 0 {
		operand = operands[len(operands)-1]
	}
	names := options.Values("--name")
	isTemplate := len(operands) > 0 && (len(names) > 0 || has.Any(operand.Text, "/", ":", ".y") || operand.Text == "-")
	name := operand.Text
	if len(names) > 0 {
		name = names[0].Text
	} else if isTemplate {
		name, _, _ = strings.Cut(path.Base(strings.TrimPrefix(name, "template:")), ".y")
	}
	made := s.named(name, command)
	switch {
	case isTemplate && !made.isKnown:
		made.first = command
		made.isKnown = made.readStock(operand.Text, container.Decided(operand.Origin, "")) || made.open(s.ctx, command, operand)
	case !made.isKnown && (isNew || len(names) > 0 || name == defaultName):
		made.first, made.isKnown = command, made.readStock("template:default", fact.StatedAt(command.Words[0].At))
	}
	made.apply(s.ctx, options)
}

func (c *config) open(ctx *analyzers.Context, command analyzers.Invocation, file shell.Word) bool {
	source := command.Files.Open(file, FormatName)
	if file.Text == "-" {
		source = command.Files.OpenText(command.Stdin, FormatName)
	}
	return source != nil && c.readTemplate(ctx, source, map[string]bool{})
}

// apply reads the flags that edit a template, in the order in which Lima does.
func (c *config) apply(ctx *analyzers.Context, options argv.Options) {
	isOn := func(name string) bool {
		return slices.ContainsFunc(options, func(given argv.Option) bool {
			return given.Name == name && given.Value().Text != "false" && given.Condition == ""
		})
	}
	if isOn("--mount-none") || isOn("--mount-only") {
		c.mounts = nil
	}
	c.isPlain = c.isPlain || isOn("--plain")
	for _, list := range options.Values("--mount", "--mount-only") {
		for location := range strings.SplitSeq(list.Text, ",") {
			if location, isWritable := strings.CutSuffix(location, ":w"); ctx.Afford(list.At, entryCost+len(c.mounts)) {
				c.add(mount{container.MountSpec{Source: location, ReadOnly: !isWritable}, list.Origin})
			}
		}
	}
	for _, given := range options {
		if given.Name == "--mount-writable" && given.Value().Text != "false" && ctx.Afford(given.At, len(c.mounts)) {
			for i := range c.mounts {
				c.mounts[i].ReadOnly, c.mounts[i].Origin = false, given.WithFix(remedy.MountOnlyCheckout)
			}
		}
	}
	for _, expression := range options.Values("--set") {
		for assignment := range strings.SplitSeq(expression.Text, "|") {
			c.set(ctx, strings.TrimSpace(assignment), expression.Origin)
		}
	}
	for _, given := range options {
		if given.Name == "--preserve-env" {
			c.later(func(m container.Machine) {
				m.Subject.Add(&fact.Variable{Origin: given.WithFix(remedy.Remove.With(given.Name)), Name: fact.AllVariables, Supply: fact.Inherited})
			})
		}
	}
}

// set reads one assignment of a yq expression.
func (c *config) set(ctx *analyzers.Context, assignment string, origin fact.Origin) {
	key, value, _ := strings.Cut(assignment, "=")
	key, value = strings.ReplaceAll(key, " ", ""), strings.TrimSpace(value)
	if !has.Any(key, "mounts", "forwardAgent") {
		return
	}
	list, err := doc.Parse(ctx.Sources.Text(value, origin.At), doc.YAML)
	switch {
	case key == ".ssh.forwardAgent":
		if value != "false" {
			c.later(func(m container.Machine) {
				m.Subject.Add(&fact.Socket{Origin: container.Decided(origin, "").WithFix(remedy.SetItTo.With("false")), Path: "${SSH_AUTH_SOCK}"})
			})
		}
		return
	case (key == ".mounts" || key == "del(.mounts)") && origin.Condition == "":
		c.mounts = nil
	}
	if isList := err == nil && (list.Root().Is(doc.List) || !list.Root().Present()); isList && has.AnySuffix(key, ".mounts", ".mounts+", ".mounts)") {
		c.readMounts(ctx, list.Root())
	} else {
		c.later(func(m container.Machine) { m.Unknown(flaw.UnjudgedSandboxWord.With("--set "+key), origin) })
	}
}

func (i *instance) declare(ctx *analyzers.Context) {
	runs := slices.ContainsFunc(i.visits, func(visit container.Visit) bool { return len(visit.Words) > 0 || visit.By.Stdin.Text != "" })
	if !i.isKnown && !runs && !i.hasLogin && len(i.mounts) == 0 {
		return
	}
	at, name := i.first.Words[0].At, i.name
	if name == "" || container.IsUnknown(name) {
		name = path.Base(at.Path)
	}
	machine := container.DeclareMachine(ctx, fact.Subject{Name: name, Label: "Lima machine " + name, At: at}, fixes)
	machine.Dir = i.first.Dir
	if i.isKnown {
		machine.NamedFor(path.Base(at.Path), fact.StatedAt(at))
	}
	i.state(machine)
	machine.Enter(ctx, i.visits, i.first.Condition)
	if i.isKnown {
		machine.Defaults(at)
	} else {
		machine.Guard(fact.Isolated, true, fact.DefaultedAt(at))
		machine.Unknown(flaw.MachineFromElsewhere, fact.StatedAt(at))
	}
}
