package command

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/argv"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// A carrier is a program or script whose arguments may hold an agent's command.
type carrier struct {
	// at is its place among the words.
	at   int
	name string
	// isLikely marks one that is expected to run its arguments, so that an agent's name with any word after it is read.
	isLikely bool
	// isRead marks one that hides nothing about the agent's confinement.
	isRead bool
	// script is its path in the target, if it is a shell script that has yet to be read with these arguments.
	script string
}

func (c call) ownCarrier() carrier {
	first := c.words[0]
	if strings.Contains(first.Text, "=") && len(c.words) > 1 {
		// An assignment that came out of a variable.
		return carrier{at: 1, name: programOf(c.words[1]), isLikely: first.State == fact.Unresolved, isRead: isCarrier(programOf(c.words[1])) || namesAgent(c.words[1])}
	}
	isListed := has.Field(carriers, c.program) || has.Field(confiners, c.program) || has.Field(enterers, c.program)
	return carrier{
		name: c.program, isRead: isCarrier(c.program),
		isLikely: isListed || first.State == fact.Unresolved || strings.HasSuffix(first.Text, ".sh"),
	}
}

// handsOn reads an agent's command among the arguments of another program, which earns no credit and is named if it is not read.
func (c call) handsOn(by carrier) {
	start := 0
	if !runsNothing(by.name) {
		start = c.agentCommand(by)
	}
	if launcher := c.launcherBefore(by, start); launcher > 0 {
		start, by.isRead = launcher, true
	}
	if start > 0 {
		// One finding serves for a chain of wrappers.
		c.isNamed = c.nameWrapper(by, start) || c.isNamed
	}
	c.speculative, c.isUnplaced = true, c.isUnplaced || by.script != "" || by.name == "ssh" && slices.ContainsFunc(c.words, isThisMachine)
	before := c.started
	if by.isLikely {
		c.readNamedAgents()
	}
	switch {
	case c.started > before:
	case start > 0:
		c.readWrapped(c.words[start:])
	case !runsNothing(by.name):
		c.passesAgentFlag(by)
	}
}

// passesAgentFlag names a wrapper that starts the agent itself, and gives that away by the flags that it takes.
func (c call) passesAgentFlag(by carrier) {
	for i := by.at + 1; i < len(c.words); i++ {
		if program, isTelltale := knowledge.ProgramOfFlag(optionName(c.words[i])); isTelltale && !by.isRead {
			if agent, _ := knowledge.AgentOfProgram(program); c.nameWrapper(by, i) {
				c.noteAgent(agent, "", c.origin(c.words[i]))
			}
			return
		}
	}
}

func (c call) readWrapped(command []shell.Word) {
	c.isWrapped, c.isMain = true, false
	if isScriptText(command[0]) {
		c.text(withoutLabel(command[0]), nil)
	} else {
		c.run(command)
	}
}

// launcherBefore finds a container's command line that stands between a wrapper and the agent, or returns 0.
func (c call) launcherBefore(by carrier, agent int) int {
	for i := by.at + 1; i < agent; i++ {
		if has.Field(sandboxes, programOf(c.words[i])) || slices.Contains(launchers, programOf(c.words[i])) && (argv.IsFlag(c.words[i+1]) || has.Field("run create exec compose sandbox", c.words[i+1].Text)) {
			return i
		}
	}
	return 0
}

// nameWrapper reads what it can of the wrapper around an agent's command, and reports whether it had to name it.
func (c call) nameWrapper(by carrier, agent int) bool {
	if by.script != "" {
		c.skim(by)
		return false
	}
	if by.isRead {
		if by.at = c.innerWrapper(by, agent); by.at == 0 {
			return false
		}
		by.name = programOf(c.words[by.at])
	}
	wrapper, options := c.words[by.at], c.words[by.at+1:agent]
	if has.Field("srt @anthropic-ai-sandbox-runtime", by.name) && c.hasSettings(options) || c.isNamed {
		return false
	}
	c.notUnderstood(wrapper, flaw.UnknownWrapper.With(by.name))
	return true
}

// innerWrapper finds a further wrapper between one that is read and the agent, or returns 0.
func (c call) innerWrapper(by carrier, agent int) int {
	for i := by.at + 1; i < agent; i++ {
		program := programOf(c.words[i])
		_, interprets := languageOfProgram(program)
		_, isKnown := wrapperOf()[program]
		if isConfiner(c.words[i]) || c.words[i-1].Text == "--" && isCarrier(by.name) && !argv.IsFlag(c.words[i]) && !interprets && !isKnown && !isCarrier(program) {
			return i
		}
	}
	return 0
}

// skim looks for the wrappers through which a script of the target runs its arguments.
func (c call) skim(by carrier) {
	arguments := c.words[by.at+1:]
	opened := c.ctx.Sources.Optional(by.script, ScriptFormat)
	if opened != nil && c.firstVisit(by.script+"\x00\x00"+strings.Join(shell.Texts(arguments), "\x00")) {
		c.skimming, c.speculative = true, true
		c.script(c.scriptOf(opened), slices.Clone(arguments))
	}
}

// hasSettings reports whether sandbox-runtime is given a file of the target, which is read by itself.
func (c call) hasSettings(words []shell.Word) bool {
	found, _ := argv.Leading(words, "-s --settings --control-fd")
	// Other settings may arrive on that descriptor.
	return !found.Has("--control-fd") && slices.ContainsFunc(found.Values("-s", "--settings"), func(file shell.Word) bool {
		name, isThere := c.locate(file, c.dir)
		return isThere && len(c.ctx.Sources.Recognise(name)) > 0
	})
}

// notUnderstood names a part of a command that starts or configures an agent.
func (r reader) notUnderstood(word shell.Word, reason fact.Remark) {
	subject, origin := r.subject, r.origin(word)
	if subject.Kind == fact.KindFile {
		// A script that is also read by itself gives the same finding both times.
		subject = r.ctx.FileSubject(word.At.Path)
	}
	origin.Scope = fact.ScopeFlag
	subject.Add(&fact.Problem{Origin: origin, Kind: fact.NotUnderstood, Reason: reason})
}

// readNamedAgents reads whatever follows an agent's name, and each text that has one.
func (c call) readNamedAgents() {
	for i, word := range c.words[1:] {
		_, isAgent := knowledge.AgentOfProgram(programOf(word))
		rest := c.words[i+1:]
		switch {
		case isAgent && len(rest) > 1 && !has.Field("-u --user -s -t -n --name", c.words[i].Text) && !namesAgent(rest[1]):
			c.run(rest)
			return
		case isScriptText(word):
			c.phase = fact.PhaseManual
			c.text(word, nil)
		}
	}
}

func namesAgent(word shell.Word) bool {
	first, _, _ := strings.Cut(word.Text, " ")
	_, isAgent := knowledge.AgentOfProgram(programOf(shell.Word{Text: first}))
	return isAgent
}

// unusedAgentCommands reads agents' command lines that a script builds and was not seen to run.
func (r reader) unusedAgentCommands(commands []*shell.Command) {
	r.speculative, r.isUnplaced, r.phase = true, true, fact.PhaseManual
	for _, command := range commands {
		for _, each := range command.Assignments {
			if strings.Contains(each.Value.Text, " -") && isCommandName(each.Name) && namesAgent(each.Value) && !r.agentLines[each.Value.At.WholeLine()] {
				r.condition = command.Condition
				r.text(each.Value, nil)
			}
		}
	}
}

// isCommandName tells a variable that holds a command from one that holds a message or a pattern.
func isCommandName(name string) bool {
	return has.Any(strings.ToLower(name), "cmd", "command", "args", "argv", "run", "exec", "launch", "start", "entry", "agent", "claude", "codex", "gemini")
}
