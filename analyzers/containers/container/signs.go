package container

import (
	"path"
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// MadeFor states the agent that a profile is for, which names no command: by the
// name of its file, by the home that it opens, or by the product that it mentions.
func (w Workload) MadeFor(profile *doc.Source) {
	origin := fact.StatedAt(profile.Start())
	w.NamedFor(path.Base(profile.Path)+" "+profile.SavedAs, origin)
	text := strings.ReplaceAll(profile.Path+"\n"+profile.Text, `\`, "")
	hasHome := func(home string) bool { return strings.Contains("/"+text, "/"+home) }
	if agent, isShown := knowledge.AgentWhere(func(agent knowledge.Agent) bool { return slices.ContainsFunc(agent.Homes, hasHome) }); isShown {
		w.Subject.Add(&fact.AgentUse{Origin: origin, Agent: agent})
	} else if knowledge.NamesAgentProduct(strings.ReplaceAll(text, "\n", " line ")) {
		w.Subject.Add(&fact.AgentUse{Origin: origin, Agent: knowledge.AnyAgent})
	}
}

// NamedForCommand states the agent that a command which is not known shows by its name, or by that of its launcher.
func (w Workload) NamedForCommand(command []shell.Word) {
	if len(command) > 0 && command[0].State == fact.Unresolved {
		w.NamedFor(path.Base(command[0].At.Path)+" "+command[0].Text, fact.StatedAt(command[0].At))
	}
}
