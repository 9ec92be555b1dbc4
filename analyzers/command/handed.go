package command

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// handsOn looks for an agent among the arguments of a program that runs them: a carrier, a script or an unknown.
func (c call) handsOn() {
	if first := c.words[0]; slices.Contains(carriers, c.program) || first.State == fact.Unresolved || strings.HasSuffix(first.Text, ".sh") {
		c.findAgent()
	}
}

// findAgentInContainer reads an agent's flags in a command such as `docker exec`, whose container is defined elsewhere.
func (c call) findAgentInContainer() {
	name := path.Base(c.words[0].At.Path)
	c.subject = &fact.Subject{Kind: fact.KindContainer, Name: name, Label: "container of " + name, At: c.words[0].At}
	c.phase, c.redirects = fact.PhaseManual, nil
	c.findAgent()
	if slices.ContainsFunc(c.subject.Facts, func(stated fact.Fact) bool {
		_, onlyUse := stated.(*fact.AgentUse)
		return !onlyUse
	}) {
		c.ctx.Declare(*c.subject)
	}
}

func (c call) findAgent() {
	c.speculative = true
	for i, word := range c.words[1:] {
		_, isAgent := knowledge.AgentOfProgram(programOf(word))
		rest := c.words[i+1:]
		switch {
		case isAgent && len(rest) > 1 && !hasField("-u --user -s -t -n --name", c.words[i].Text) && !namesAgent(rest[1]):
			c.run(rest)
			return
		case strings.Contains(word.Text, " ") && MentionsAgent(word.Text):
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
	r.speculative, r.phase = true, fact.PhaseManual
	for _, command := range commands {
		for _, each := range command.Assignments {
			if strings.Contains(each.Value.Text, " -") && isCommandName(each.Name) && namesAgent(each.Value) && !r.agentLines[lineOf(each.Value.At)] {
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
