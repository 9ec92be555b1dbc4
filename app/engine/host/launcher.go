package host

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"github.com/bulkhead-lint/bulkhead/app/engine"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/fact/flaw"
	"github.com/bulkhead-lint/bulkhead/internal/fact/remedy"
	"github.com/bulkhead-lint/bulkhead/internal/link"
	"github.com/bulkhead-lint/bulkhead/rules/wording"
)

// A launcher is a script or container definition, with the sandboxes that it starts.
type launcher struct {
	// name is as reports show it, and checkout is the absolute directory at which its relative paths start.
	name, checkout string
	// guests is empty when it starts an agent with no sandbox, and so hands over everything.
	guests []*fact.Subject
	// unread is a part of it that could not be read, or nil.
	unread *fact.Problem
}

func readLauncher(given string) (*launcher, error) {
	if given == "" {
		return nil, nil
	}
	workspaces, err := engine.Workspaces([]string{given})
	if err != nil {
		return nil, err
	}
	workspace := workspaces[0]
	if len(workspace.Files) == 0 {
		return nil, errors.New("it takes a file, not a directory")
	}
	found, err := engine.Scan{}.Read(workspace)
	if err != nil {
		return nil, err
	}
	started := slices.DeleteFunc(link.Resolve(found.Subjects, link.Options{}), func(subject *fact.Subject) bool {
		inFile := func(each fact.Fact) bool { return workspace.Covers(each.Source().At.Path) }
		return !workspace.Covers(subject.At.Path) && (subject.Kind != fact.KindContainer || !slices.ContainsFunc(subject.Facts, inFile))
	})
	read := &launcher{name: engine.Display(shownAs(given)), checkout: workspace.Root}
	isAgent := func(subject *fact.Subject) bool {
		return subject.Kind == fact.KindAgent || subject.Kind == fact.KindFile && len(link.AgentsIn(subject)) > 0
	}
	read.guests = slices.DeleteFunc(slices.Clone(started), func(subject *fact.Subject) bool { return subject.Kind != fact.KindContainer })
	if len(read.guests) == 0 && !slices.ContainsFunc(started, isAgent) {
		if problem := firstUnread(started); problem != nil {
			return nil, fmt.Errorf("%s could not be read. %s", given, wording.Flaw(problem.Reason))
		}
		return nil, fmt.Errorf("%s starts no sandbox or agent that bulkhead can read", given)
	}
	// Containers beside an agent serve it, and do not confine it.
	if slices.ContainsFunc(started, runsAgent) {
		read.guests = slices.DeleteFunc(read.guests, func(subject *fact.Subject) bool { return subject.Role != fact.Guest })
	}
	read.unread = firstUnread(started)
	return read, nil
}

func runsAgent(subject *fact.Subject) bool {
	return subject.Role == fact.Guest || fact.First[fact.AgentUse](subject) != nil
}

func firstUnread(subjects []*fact.Subject) *fact.Problem {
	for _, subject := range subjects {
		for problem := range fact.Of[fact.Problem](subject) {
			if (problem.Kind == fact.Unreadable || problem.Kind == fact.TooLarge) && !problem.Peripheral {
				return problem
			}
		}
	}
	return nil
}

// narrow keeps the facts about what the launcher hands over, and points each at the line that does it.
func (l *launcher) narrow(found *fact.Set, host *fact.Subject, a *audit) {
	found.Examined = append(found.Examined, fact.Examined{Path: l.name, Format: "launcher"})
	if len(l.guests) == 0 {
		return
	}
	handed := newHandover(l, a)
	if handed.unknown != nil {
		host.Add(&fact.Problem{
			Origin: handed.unknown.Source().WithFix(remedy.WriteValueOut), Kind: fact.Unknown, Confining: true,
			Reason: flaw.UnknownHandover,
		})
		return
	}
	variables := fact.All[fact.Variable](host)
	slices.SortStableFunc(variables, func(a, b *fact.Variable) int { return comparePlaces(a, b.At) })
	for _, subject := range found.Subjects {
		subject.Facts = slices.DeleteFunc(subject.Facts, func(each fact.Fact) bool {
			if _, isProblem := each.(*fact.Problem); isProblem && subject == host {
				return false
			}
			by := handed.by(each, variableAt(variables, each.Source().At))
			if by != nil {
				each.Source().Via = append(slices.Clip(each.Source().Via), fact.Related{Position: by.Source().At, Label: "handed to the guest here"})
			}
			return by == nil
		})
	}
	found.Subjects = slices.DeleteFunc(found.Subjects, func(subject *fact.Subject) bool { return subject != host && len(subject.Facts) == 0 })
	found.Skipped = append(found.Skipped, fact.Skipped{Path: "what the launcher keeps from the guest", Reason: "left out by --launcher"})
}

// variableAt names the variable, of a sorted list, whose text holds a position. A value may have several tokens.
func variableAt(variables []*fact.Variable, at fact.Position) string {
	i, isStart := slices.BinarySearchFunc(variables, at, comparePlaces)
	if !isStart {
		i--
	}
	if i < 0 || variables[i].At.Path != at.Path {
		return ""
	}
	return variables[i].Name
}

func comparePlaces(variable *fact.Variable, at fact.Position) int {
	return cmp.Or(cmp.Compare(variable.At.Path, at.Path), variable.At.Line-at.Line, variable.At.Column-at.Column)
}
