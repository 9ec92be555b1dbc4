package command

import (
	"fmt"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// sharedNames are agents' executables whose name other products use too. Only their flags and variables show the agent.
var sharedNames = sync.OnceValue(func() map[string]fact.AgentName {
	names := map[string]fact.AgentName{}
	for _, agent := range knowledge.Agents {
		for _, program := range agent.SharedPrograms {
			names[program] = agent.Name
		}
	}
	return names
})

func (r reader) noteAgent(agent fact.AgentName, release fact.Release, origin fact.Origin) {
	if r.subject.Kind != fact.KindFile && r.subject.Kind != fact.KindAgent {
		r.subject.Add(&fact.AgentUse{Origin: origin, Agent: agent, Release: release})
	}
}

func (r reader) installsAgent(spec shell.Word, registry fact.Registry) {
	if agent, known := knowledge.AgentOfPackage(packageName(spec.Text)); known {
		r.noteAgent(agent, releaseOf(spec.Text), r.origin(spec))
		r.ctx.List(fact.Component{Origin: r.origin(spec), Kind: fact.AgentComponent, Name: string(agent), Spec: spec.Text, Registry: registry})
	} else if agent, known := knowledge.AgentOfLibrary(registry, packageName(spec.Text)); known {
		r.ctx.List(fact.Component{Origin: r.origin(spec), Kind: fact.SDKComponent, Name: string(agent), Spec: spec.Text, Registry: registry})
	}
}

func (r reader) agentInstaller(fetched download) {
	_, address, _ := strings.Cut(fetched.url, "://")
	for _, agent := range knowledge.Agents {
		if has.AnyPrefix(strings.TrimPrefix(address, "www."), agent.Installers...) {
			r.noteAgent(agent.Name, fetched.release, fetched.origin)
			r.ctx.List(fact.Component{Origin: fetched.origin, Kind: fact.AgentComponent, Name: string(agent.Name), Version: string(fetched.release)})
		}
	}
}

// agent returns the agent that the program is, or may be.
func (c call) agent() (fact.AgentName, bool) {
	if name, isShared := sharedNames()[c.program]; isShared {
		return name, true
	}
	return knowledge.AgentOfProgram(c.program)
}

// runsNamesake reports whether the program is another script of the target, with a name that an agent shares.
func (c call) runsNamesake() bool {
	if _, isShared := sharedNames()[c.program]; !isShared || !strings.Contains(c.words[0].Text, "/") {
		return false
	}
	name, isOwn := c.locate(c.words[0], c.dir)
	return isOwn && name != c.file
}

// startAgent reads an agent's flags, and reports whether the program is that agent.
// Outside a workload the flags get a subject of their own, if they say anything.
func (c call) startAgent(agent fact.AgentName) bool {
	if c.skimming {
		return true
	}
	for _, word := range c.words {
		c.agentLines[word.At.WholeLine()] = true
	}
	c.budget.Spend(launchCost)
	at, subject := c.words[0].At, c.subject
	alone := subject.Kind == fact.KindFile || subject.Kind == fact.KindAgent && c.onHost()
	if alone {
		subject = &fact.Subject{
			Kind: fact.KindAgent, Name: string(agent), Label: knowledge.AgentTitle(agent), At: at,
			Role: fact.Guest, Agent: agent, Scope: fact.ScopeFlag,
		}
	}
	flags := subject.Collect(func() {
		if program, known := c.ctx.Interpreting.Program(c.program); known {
			program.Read(c.ctx, subject, c.invocation(c.conditionalWords()))
		}
		c.addsServer(agent, subject)
	})
	if _, isShared := sharedNames()[c.program]; isShared && len(flags) == 0 && !c.isGivenVariableOf(agent) {
		return false
	}
	c.started++
	c.loadsPlugins()
	if trigger := c.triggers[at.WholeLine()]; trigger != nil {
		subject.Add(new(*trigger))
	}
	for _, each := range c.redirects {
		if c.budget.Spend(redirectCost + len(each.Value.Text)/bytesPerUnit) {
			c.ctx.Secrets.Variable(subject, each.Name, each.Value.Text, c.origin(each.Value))
		}
	}
	// Code that was read says so by a subject, which a policy can then bind.
	isShown := len(subject.Facts) > 0 || c.inCode && c.phase == fact.PhaseManual
	if !alone || isShown {
		starts := !knowledge.StartsNoWork(shell.Texts(c.words[1:]))
		subject.Add(&fact.AgentUse{Origin: c.origin(c.words[0]), Agent: agent, Release: c.release, Starts: starts, Unplaced: c.runsElsewhere(agent), InCode: c.inCode})
	} else {
		c.ctx.List(fact.Component{Origin: c.origin(c.words[0]), Kind: fact.AgentComponent, Name: string(agent)})
	}
	if alone && isShown {
		subject.Dir = c.commandName(agent)
		c.ctx.Declare(*subject)
	}
	return true
}

func (c call) runsElsewhere(agent fact.AgentName) bool {
	return c.isUnplaced || c.standsIn(c.program) || c.standsIn(string(agent)) || knowledge.IsGuestDir(c.dir) || knowledge.IsGuestDir(fact.Path(c.variables["HOME"]))
}

// isGivenVariableOf reports whether the command gets a variable that only one agent reads.
func (c call) isGivenVariableOf(name fact.AgentName) bool {
	return slices.ContainsFunc(knowledge.Agents, func(agent knowledge.Agent) bool {
		return agent.Name == name && slices.ContainsFunc(c.redirects, func(each shell.Assignment) bool { return slices.Contains(agent.Environment.Prefixes, each.Name) })
	})
}

// commandName keeps linking from merging a file's commands, so that the sandbox of one cannot vouch for another.
// Each sort is numbered apart, so that recognising a new one renames no other.
func (c call) commandName(agent fact.AgentName) string {
	identity := fmt.Sprint(c.words[0].At, c.words[0].At.Column, shell.Texts(c.command.Lines[0]))
	sort := "command"
	if verb, _ := c.serverVerb(); verb != "" && (agent != knowledge.ClaudeCode || verb != "add") {
		sort = "setup command"
	} else if c.isWrapped {
		sort = "wrapped command"
	}
	return fmt.Sprintf("%s, %s %d", c.file, sort, c.ctx.Interpreting.Ordinal(c.file+"\x00"+string(agent)+sort, identity))
}

// redirectsAgent reports whether a variable changes where an agent's traffic goes or what it loads.
func redirectsAgent(name, value string) bool {
	_, redirects := knowledge.RedirectionOf(name)
	_, weakens := knowledge.GuardSwitchedOff(name, value)
	injection := knowledge.InjectionOf(name, value)
	return redirects || weakens || knowledge.GrantsTrust(name, value) || injection != knowledge.NoInjection && injection != knowledge.ShadowsBinary
}
