package command

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/analyzers/network/firewall"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A call is one command line that is being read.
type call struct {
	reader
	command *shell.Command
	// sent is set when the command's output goes to the network.
	sent    bool
	words   []shell.Word
	program string
	// release is that of the package which a runner fetched the program from.
	release fact.Release
}

var (
	set = strings.Fields

	engines   = set("docker podman nerdctl podman-remote")
	launchers = append(set("bwrap docker-compose podman-compose devcontainer"), engines...)
)

// eachLine reads the possible lines of a command as one.
func (c call) eachLine() {
	if len(c.command.Lines) == 1 {
		c.run(c.command.Lines[0])
	} else {
		c.ctx.Interpreting.Merge(c.subject, func(declared *fact.Subject) string {
			return fmt.Sprint(declared.Kind, declared.Agent, fact.First[fact.Entrance](declared) == nil)
		}, func() {
			for _, line := range c.command.Lines {
				c.run(line)
			}
		})
	}
	if len(c.command.Writes) > 0 {
		c.noteFilled(c.command.Writes)
	}
	c.written()
}

// programOf returns the name by which an executable is known.
func programOf(word shell.Word) string {
	name := path.Base(strings.ReplaceAll(word.Text, `\`, "/"))
	if extension := path.Ext(name); strings.EqualFold(extension, ".exe") || strings.EqualFold(extension, ".cmd") {
		return strings.ToLower(strings.TrimSuffix(name, extension))
	}
	// Nix, Meson and Autoconf put a program's path in the place of its name.
	if len(name) > len("@@") && name[0] == '@' && name[len(name)-1] == '@' {
		return strings.Join(knowledge.WithoutProgramWords(knowledge.WordsOf(name)), "-")
	}
	return name
}

func (c call) run(words []shell.Word) {
	if len(words) == 0 || !c.affordable(words) {
		return
	}
	inner, assignments := unwrap(words)
	c.asRoot = endsAsRoot(words, c.asRoot)
	c.rules.Elevated = c.rules.Elevated || c.asRoot
	if len(assignments) > 0 {
		c.variables = maps.Clone(c.variables)
		c.variables, c.redirects = c.assign(assignments)
	}
	c.words, c.program, c.isMain = inner, programOf(inner[0]), c.isMain || words[0].Text == "exec"
	c.depth++
	c.readLine()
	c.depth--
}

func (c call) readLine() {
	if c.runsSandbox() || c.managesMachine() || c.entersMachine() {
		return
	}
	if known := cmp.Or(c.unknownEngine(), c.realAgent()); known != "" {
		c.isUnplaced = c.isUnplaced || c.standsIn(known)
		c.words, c.program = renamed(c.words, known), known
	}
	if slices.Contains(launchers, c.program) {
		// The variables and the command of a container are read with it.
		if len(c.words) > 1 && has.Field("login pull push", c.words[1].Text) {
			c.argumentSecrets()
		}
		if !c.skimming {
			c.launch()
		}
		return
	}
	if !has.Field(leavesEmpty, c.program) {
		c.noteFilled(c.words)
	}
	c.verifies()
	c.network()
	c.credentials()
	c.copies()
	c.argumentSecrets()
	c.installs()
	c.setsUID()
	c.joinsGroups()
	c.numbersUser()
	c.runsAnswer()
	if c.program == "find" {
		c.runsOnMatches()
	}
	if c.runsPackage() || c.runsTask() || c.interprets() || c.filtersPackets() || c.knownProgram() {
		return
	}
	if !c.runsFile() {
		c.runsCopiedScripts()
		c.handsOn(c.ownCarrier())
	}
}

// runsOnMatches reads the commands of find's -exec.
func (c call) runsOnMatches() {
	start := 0
	for i, word := range append(slices.Clip(c.words), shell.Word{Text: ";"}) {
		if has.Field("-exec -execdir -ok -okdir", word.Text) && start == 0 {
			start = i + 1
		} else if start > 0 && (word.Text == ";" || word.Text == "+") {
			c.run(c.words[start:i])
			start = 0
		}
	}
}

// unknownEngine returns the program that `"$ENGINE" run` stands for, where nothing says what the variable holds.
func (c call) unknownEngine() string {
	if c.words[0].State != fact.Unresolved || !strings.HasPrefix(c.program, "$") || len(c.words) < 3 {
		return ""
	}
	name, verb := strings.ToLower(c.program), c.words[1].Text
	isRunFlag := func(word shell.Word) bool {
		return has.Field("--rm -it -ti --privileged --volume --mount --cap-add --cap-drop --network --entrypoint", optionName(word))
	}
	switch {
	case strings.Contains(name, "compose") && (has.Field("run exec cp", verb) || argv.IsFlag(c.words[1])):
		return "docker-compose"
	case has.Field("run exec cp compose", verb) && has.Any(name, "docker", "podman", "engine", "runtime", "container", "oci"),
		verb == "run" && slices.ContainsFunc(c.words[2:], isRunFlag):
		return engines[0]
	}
	return ""
}

func renamed(words []shell.Word, program string) []shell.Word {
	first := shell.Word{Text: program, Origin: words[0].Origin}
	first.State = fact.Stated
	return append([]shell.Word{first}, words[1:]...)
}

func (c call) invocation(words []shell.Word) analyzers.Invocation {
	dir, inCheckout := c.dir.InCheckout()
	if !inCheckout || c.dir.HasUnknownPart() {
		dir = "."
	}
	return analyzers.Invocation{Words: words, AsRoot: c.asRoot, Printed: c.command.Printed, Setting: analyzers.Setting{Dir: dir, Phase: c.phase, Variables: c.variables}}
}

// launch hands over a container's command line. The condition of the command
// is left out: whenever the container exists, its flags are in force.
func (c call) launch() {
	c.budget.Spend(launchCost)
	given := c.invocation(c.words)
	given.Condition, given.Fed = c.condition, c.fedFiles()
	if program, known := c.ctx.Interpreting.Program(c.program); known {
		for _, declared := range c.ctx.Interpreting.Declared(func() {
			c.blankEmptyMounts(c.ctx.Interpreting.Gather(c.subject, func() { program.Read(c.ctx, c.subject, given) }))
		}) {
			declared.Rented = c.inCode && !knowledge.IsTest(declared.File) && c.isForAnything(declared)
		}
	}
	if c.command.Partial {
		c.subject.Add(&fact.Problem{
			Origin: fact.StatedAt(c.words[0].At), Kind: fact.Unknown, Confining: true,
			Reason: flaw.TooManyCommandForms,
		})
	}
}

// isForAnything reports whether a container has whatever image its caller wants, and serves no other container.
func (c call) isForAnything(container *fact.Subject) bool {
	image := fact.First[fact.Image](container)
	return image != nil && strings.HasPrefix(image.Reference, "$") && !onlyServes(container) && !slices.ContainsFunc(c.words, func(word shell.Word) bool {
		return word.Text == "dockerd" || has.AnyPrefix(word.Text, "container:", "--network=container:")
	})
}

// onlyServes reports whether a container publishes a port and is given no files to work on.
func onlyServes(container *fact.Subject) bool {
	return fact.First[fact.Listener](container) != nil && !slices.ContainsFunc(fact.All[fact.Mount](container), func(mount *fact.Mount) bool {
		return mount.From != "" && !knowledge.IsScratch(mount.From) || knowledge.IsCheckoutMount(mount)
	})
}

// knownProgram hands a command line to the reader of its program.
func (c call) knownProgram() bool {
	if c.runsNamesake() {
		return false
	}
	if agent, isAgent := c.agent(); isAgent {
		return c.startAgent(agent)
	}
	program, known := c.ctx.Interpreting.Program(c.program)
	if known = known && program.Read != nil; known {
		program.Read(c.ctx, c.subject, c.invocation(c.conditionalWords()))
	}
	return known
}

// filtersPackets hands a firewall command to the ruleset, with any file of rules as its input.
func (c call) filtersPackets() bool {
	if !firewall.Reads(c.program) {
		c.rules.NoteLookup(c.program, c.words[1:], c.condition)
		return false
	}
	if c.skimming || c.command.Trap != shell.NoTrap {
		return true
	}
	c.condition = cmp.Or(c.rules.Assuming(c.condition), c.reached)
	input, files := c.command.Stdin(), c.command.Reads
	for _, producer := range input.Producers() {
		if line := producer.Lines[0]; len(line) == 2 && programOf(line[0]) == "cat" {
			files = line[1:]
		}
	}
	if last := c.words[len(c.words)-1]; c.has("-f", "--file") || strings.HasSuffix(c.program, "-restore") {
		for _, file := range append([]shell.Word{last}, files...) {
			if text, found := c.openRules(file); found {
				input = text
			}
		}
	}
	input.Condition = c.condition
	c.rules.Include = c.openRules
	c.rules.Read(shell.Word{Text: c.program, Origin: fact.StatedAt(c.words[0].At)}, c.conditionalWords()[1:], input)
	return true
}

// openRules returns the text of a file of rules, which is in the target or was written by an earlier command.
func (c call) openRules(file shell.Word) (shell.Word, bool) {
	if name, found := c.locate(file, c.dir); found {
		if opened := c.ctx.Sources.Optional(name, firewall.FormatName); opened != nil {
			c.ctx.Sources.Claim(name)
			return shell.Verbatim(opened.Source), true
		}
	} else if writer := c.writers[shell.Resolve(file.Text, c.dir)]; writer != nil {
		return writer.Stdout(), true
	}
	return shell.Word{}, false
}

// conditionalWords gives each word the condition of the command, unless it has its own.
func (c call) conditionalWords() []shell.Word {
	words := slices.Clone(c.words)
	for i := range words {
		words[i].Condition = c.origin(words[i]).Condition
	}
	return words
}

func (c call) has(options ...string) bool {
	return slices.ContainsFunc(c.words[1:], func(word shell.Word) bool { return slices.Contains(options, word.Text) })
}

// cutPhrase returns the arguments after a phrase such as "pnpm dlx".
func cutPhrase(phrase, program string, rest []shell.Word) ([]shell.Word, bool) {
	subcommands, starts := strings.CutPrefix(phrase, program)
	if !starts || subcommands != "" && subcommands[0] != ' ' {
		return nil, false
	}
	for wanted := range strings.FieldsSeq(subcommands) {
		for len(rest) > 0 && argv.IsFlag(rest[0]) && rest[0].Text != wanted {
			rest = rest[1:]
		}
		if len(rest) == 0 || rest[0].Text != wanted {
			return nil, false
		}
		rest = rest[1:]
	}
	return rest, true
}

func optionName(word shell.Word) string {
	name, _, _ := strings.Cut(word.Text, "=")
	return name
}
