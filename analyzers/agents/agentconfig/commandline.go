package agentconfig

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A Flag is one option of an agent's command line. Without Read it only keeps its values from being taken for flags.
type Flag struct {
	Arity argv.Arity
	Read  func(Layer, Option)
}

// An Option is one flag as it was given.
type Option argv.Option

// Value returns the text of the first value, or "".
func (o Option) Value() string { return argv.Option(o).Value().Text }

// CommandLine describes an agent's executable.
type CommandLine struct {
	Names []string
	// Shared are the names that other products have too.
	Shared []string
	// Signs show the agent under a shared name. Each is a flag's usual spelling
	// or a subcommand, or several joined by "+". Spaces stand between them.
	Signs string
	// Flags are keyed by their spellings, the usual one first: "--yolo -y". Any other flag takes no value.
	Flags map[string]Flag
	// Subcommands are read like flags, when they are the first operand.
	Subcommands map[string]func(Layer, Option)
	// NeverAsks, if set, reports whether the agent runs commands unasked by default. It is given the subcommand and the flags' usual spellings.
	NeverAsks func(given []string) bool
	// Read, if set, is given all the options, for flags whose meaning depends on one another.
	Read func(Layer, []Option)
}

// Program makes the reader of a command line.
func (p Product) Program(line CommandLine) analyzers.Program {
	grammar, readers := argv.Grammar{Flags: argv.Flags{}, Mixed: true}, map[string]func(Layer, Option){}
	for spellings, flag := range line.Flags {
		usual, _, _ := strings.Cut(spellings, " ")
		grammar.Flags[flag.Arity] += " " + strings.ReplaceAll(spellings, " ", ",")
		readers[usual] = flag.Read
	}
	read := func(ctx *analyzers.Context, subject *fact.Subject, command analyzers.Invocation) {
		given, operands := grammar.Parse(command.Words[1:])
		var options []Option
		for _, option := range given {
			options = append(options, Option(option))
		}
		named := namesOf(options, operands)
		if program := command.Words[0]; slices.Contains(line.Shared, strings.TrimSuffix(path.Base(program.Text), ".exe")) {
			if !line.isShown(named) {
				return
			}
			subject.Add(&fact.AgentUse{Origin: program.Origin, Agent: p.Agent})
		}
		layer := p.Layer(ctx, subject, command.Dir)
		if command.Phase == fact.PhaseGuest {
			layer.Phase = command.Phase
		}
		layer.partial(func() {
			for _, option := range options {
				if reader := readers[option.Name]; reader != nil {
					layer.From(option.Origin, func() { reader(layer, option) })
				}
			}
			line.readSubcommand(layer, operands)
			line.readTogether(layer, options)
		})
		if line.NeverAsks != nil && line.NeverAsks(named) && !subject.Lacks(fact.Approvals) {
			layer.From(command.Words[0].Origin, func() { layer.Defaults().NeverAsks(command.Words[0].At, nil) })
		}
	}
	return analyzers.Program{Names: slices.Concat(line.Names, line.Shared), Read: read}
}

// namesOf returns the first operand, and the usual spelling of each flag.
func namesOf(options []Option, operands []shell.Word) []string {
	given := shell.Texts(operands[:min(1, len(operands))])
	for _, option := range options {
		given = append(given, option.Name)
	}
	return given
}

func (c CommandLine) readSubcommand(layer Layer, operands []shell.Word) {
	if len(operands) == 0 {
		return
	}
	if verb := operands[0]; c.Subcommands[verb.Text] != nil {
		layer.From(verb.Origin, func() { c.Subcommands[verb.Text](layer, Option{Name: verb.Text, Origin: verb.Origin}) })
	}
}

func (c CommandLine) isShown(given []string) bool {
	return slices.ContainsFunc(strings.Fields(c.Signs), func(sign string) bool {
		return !slices.ContainsFunc(strings.Split(sign, "+"), func(part string) bool { return !slices.Contains(given, part) })
	})
}

// readTogether gives each fact the condition of the option on whose line it stands.
func (c CommandLine) readTogether(layer Layer, options []Option) {
	if c.Read == nil {
		return
	}
	conditions := map[string]string{}
	for _, option := range options {
		conditions[option.At.String()] = option.Condition
	}
	for _, added := range layer.Subject.Collect(func() { layer.From(fact.Origin{}, func() { c.Read(layer, options) }) }) {
		origin := added.Source()
		origin.Condition = cmp.Or(origin.Condition, conditions[origin.At.String()])
	}
}

// Removal is the origin of an option whose remedy is to leave it out.
func (o Option) Removal() fact.Origin { return o.WithFix(remedy.Remove.With(o.Name)) }

// Node returns the option as the setting that it stands for. One without a value is true.
func (o Option) Node(key string) *doc.Node {
	node := &doc.Node{Kind: doc.String, At: o.At, Key: key, KeyAt: o.At, Value: o.Value()}
	if len(o.Values) == 0 {
		node.Kind, node.Value = doc.Bool, "true"
	}
	return node
}

// TurnsOff is a flag that switches safeguards off, unless it is given as "--flag=false".
func TurnsOff(guards ...fact.GuardName) Flag {
	return Flag{Read: func(layer Layer, option Option) {
		for _, guard := range guards {
			if !option.Node("").False() {
				layer.Guard(guard, false, option.Removal())
			}
		}
	}}
}

// OpensLoophole is a flag that opens a loophole.
func OpensLoophole(opens fact.Remark) Flag {
	return Flag{Read: func(layer Layer, option Option) { layer.Loophole(option.Name, option.Removal(), opens) }}
}

// Sets is a flag whose value is that of some switches.
func Sets(switches ...Switch) Flag {
	return Flag{Arity: argv.OneValue, Read: func(layer Layer, option Option) {
		for _, each := range switches {
			if len(option.Values) > 0 && option.Values[0].State != fact.Unresolved {
				layer.Set(each, option.Value(), option.Origin)
			}
		}
	}}
}

// Lists is a flag whose values are lists with commas between the entries.
func Lists(arity argv.Arity, read func(layer Layer, entry string, origin fact.Origin)) Flag {
	return Flag{Arity: arity, Read: func(layer Layer, option Option) {
		for _, value := range option.Values {
			for entry := range strings.SplitSeq(value.Text, ",") {
				if entry = strings.TrimSpace(entry); entry != "" && (value.State != fact.Unresolved || !strings.HasPrefix(entry, "$(")) {
					read(layer, entry, value.Origin)
				}
			}
		}
	}}
}

// AddsDirectories is a flag that lets the agent write to further directories.
func AddsDirectories() Flag {
	return Lists(argv.OneValue, func(layer Layer, dir string, origin fact.Origin) {
		layer.Grants().Path(layer.Path(dir), origin.WithFix(remedy.NarrowDirectories), fact.Allow, fact.Write)
	})
}

// TakesSecret is a flag whose value is a credential.
func TakesSecret() Flag {
	return Flag{Arity: argv.OneValue, Read: func(layer Layer, option Option) {
		layer.Ctx.Secrets.Assess(layer.Subject, strings.TrimLeft(option.Name, "-"), option.Value(), option.Origin)
	}}
}
