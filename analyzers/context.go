package analyzers

import (
	"path"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A Context serves the analysis of one file or group: it takes subjects and problems, and hands
// text on to other readers. Each further job has a part of its own. It is not safe for concurrent use.
type Context struct {
	*Target
	Sources      Sources
	Secrets      Secrets
	Interpreting Interpreting

	registry *Registry
	found    fact.Set
	owners   map[string]*fact.Subject
	nesting  int
	isAside  bool
	// budgets holds the work that each file has caused, and exceeded the limits that were reported.
	budgets  map[string]*budget.Budget
	exceeded map[string]bool
}

// NewContext starts an analysis, which Finish ends.
func NewContext(target *Target, registry *Registry) *Context {
	c := &Context{Target: target, registry: registry, owners: map[string]*fact.Subject{}, budgets: map[string]*budget.Budget{}, exceeded: map[string]bool{}}
	c.Sources = Sources{ctx: c, files: map[string]*File{}, claimed: map[string]bool{}}
	c.Secrets = Secrets{ctx: c, stock: map[fact.Position][]string{}, stores: map[string]bool{}, variables: map[string]int{}}
	c.Interpreting = Interpreting{ctx: c, ordinals: map[string]map[string]int{}, Verdicts: map[string]Verdicts{}}
	return c
}

// Aside returns a context for looking into a file that another analysis
// reports on. Whatever is declared, examined or claimed in it is dropped.
func (c *Context) Aside() *Context {
	aside := NewContext(c.Target, c.registry)
	aside.nesting, aside.budgets, aside.isAside = c.nesting, c.budgets, true
	return aside
}

// Declare adds a subject to the audit. File defaults to the path of its position.
func (c *Context) Declare(subject fact.Subject) *fact.Subject {
	if subject.File == "" {
		subject.File = subject.At.Path
	}
	if file := c.Sources.files[subject.File]; file != nil {
		subject.Apart = file.SpeltOtherwise
	}
	c.found.Subjects = append(c.found.Subjects, &subject)
	return &subject
}

// Agent declares one layer of an agent's configuration for a project or home
// directory. Linking merges the layers of one agent and directory by scope.
func (c *Context) Agent(agent fact.AgentName, dir string, scope fact.Scope, at fact.Position) *fact.Subject {
	layer := c.Declare(fact.Subject{
		Kind: fact.KindAgent, Name: string(agent), Label: knowledge.AgentTitle(agent), At: at,
		Role: fact.Guest, Agent: agent, Dir: dir, Scope: scope,
	})
	if scope == fact.ScopeUser && c.IsHome(dir) {
		if installed := c.installedIn(dir, agent); installed != nil {
			layer.Add(installed)
		}
	}
	return layer
}

// FileSubject returns the subject for facts about a file that belong to no workload.
func (c *Context) FileSubject(name string) *fact.Subject {
	if c.owners[name] == nil {
		c.owners[name] = c.Declare(fact.Subject{
			Kind: fact.KindFile, Name: path.Base(name), Label: "file " + path.Base(name),
			At: fact.Position{Path: name}, Dir: dirOf(name), Scope: c.ScopeOf(dirOf(name)),
		})
	}
	return c.owners[name]
}

// List records a component for the inventory. It belongs to its file, so that it changes nothing about an agent or a workload.
func (c *Context) List(component fact.Component) { c.FileSubject(component.At.Path).Add(&component) }

// Report records a problem with the file that it points at.
func (c *Context) Report(problem *fact.Problem) { c.FileSubject(problem.At.Path).Add(problem) }
