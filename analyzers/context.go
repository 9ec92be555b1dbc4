package analyzers

import (
	"path"

	"github.com/bulkhead-lint/bulkhead/internal/budget"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
)

// A Context serves the analysis of one file or group. It is not safe for concurrent use.
type Context struct {
	*Target
	registry *Registry

	found   fact.Set
	files   map[string]*File
	owners  map[string]*fact.Subject
	claimed map[string]bool
	// secrets holds the values to hide in excerpts.
	secrets []string
	// stores are files that are expected to hold secrets, and are never quoted.
	stores  map[string]bool
	nesting int
	isAside bool
	// budgets holds the work that each file has caused, and exceeded the limits that were reported.
	budgets  map[string]*budget.Budget
	exceeded map[string]bool
	// variables counts those of each file. Past MaxFacts they are not assessed, and so the file is not quoted.
	variables map[string]int
	ordinals  map[string]map[string]int
}

// NewContext starts an analysis.
func NewContext(target *Target, registry *Registry) *Context {
	return &Context{
		Target: target, registry: registry, files: map[string]*File{}, owners: map[string]*fact.Subject{},
		claimed: map[string]bool{}, stores: map[string]bool{},
		budgets: map[string]*budget.Budget{}, exceeded: map[string]bool{}, variables: map[string]int{}, ordinals: map[string]map[string]int{},
	}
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
	if file := c.files[subject.File]; file != nil {
		subject.Apart = file.SpeltOtherwise
	}
	c.found.Subjects = append(c.found.Subjects, &subject)
	return &subject
}

// Agent declares one layer of an agent's configuration for a project or home
// directory. Linking merges the layers of one agent and directory by scope.
func (c *Context) Agent(agent fact.AgentName, dir string, scope fact.Scope, at fact.Position) *fact.Subject {
	return c.Declare(fact.Subject{
		Kind: fact.KindAgent, Name: string(agent), Label: knowledge.AgentTitle(agent), At: at,
		Role: fact.Guest, Agent: agent, Dir: dir, Scope: scope,
	})
}

// ScopeOf is the scope of settings that a directory owns.
func (c *Context) ScopeOf(dir string) fact.Scope {
	if c.IsHome(dir) {
		return fact.ScopeUser
	}
	return fact.ScopeProject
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

// Report records a problem with the file that it points at.
func (c *Context) Report(problem *fact.Problem) { c.FileSubject(problem.At.Path).Add(problem) }

// Ordinal numbers the different members of a series from 1, in the order in
// which this analysis meets them. It tells apart what has no name, without a line number.
func (c *Context) Ordinal(series, member string) int {
	if c.ordinals[series] == nil {
		c.ordinals[series] = map[string]int{}
	}
	known := c.ordinals[series]
	if known[member] == 0 {
		known[member] = len(known) + 1
	}
	return known[member]
}
