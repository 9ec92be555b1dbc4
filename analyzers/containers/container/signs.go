package container

import (
	"path"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/bulkhead-lint/bulkhead/analyzers"
	"github.com/bulkhead-lint/bulkhead/internal/doc"
	"github.com/bulkhead-lint/bulkhead/internal/fact"
	"github.com/bulkhead-lint/bulkhead/internal/has"
	"github.com/bulkhead-lint/bulkhead/internal/knowledge"
	"github.com/bulkhead-lint/bulkhead/internal/shell"
)

// MadeFor states the agent that a profile is for, which names no command: by the name of its file,
// by the home that its text opens or the product that it mentions, or by a launcher beside it.
func (w Workload) MadeFor(ctx *analyzers.Context, profile *doc.Source, text string) {
	origin := fact.StatedAt(profile.Start())
	w.NamedFor(path.Base(profile.Path)+" "+profile.SavedAs, origin)
	text = strings.ReplaceAll(profile.Path+"\n"+text, `\`, "")
	if !w.HomeOf(text, origin) && (knowledge.NamesAgentProduct(strings.ReplaceAll(text, "\n", " line ")) || ctx.IsNamedByLauncher(profile)) {
		w.Subject.Add(&fact.AgentUse{Origin: origin, Agent: knowledge.AnyAgent})
	}
}

// HomeOf states the agent whose home a text names, and reports whether there is one.
func (w Workload) HomeOf(text string, origin fact.Origin) bool {
	hasHome := func(home string) bool { return strings.Contains("/"+text, "/"+home) }
	agent, isShown := knowledge.AgentWhere(func(agent knowledge.Agent) bool { return slices.ContainsFunc(agent.Homes, hasHome) })
	if isShown {
		w.Subject.Add(&fact.AgentUse{Origin: origin, Agent: agent})
	}
	return isShown
}

// NamedForCommand states the agent that a command which is not known shows by its name, or by that of its launcher.
func (w Workload) NamedForCommand(command []shell.Word) {
	if len(command) > 0 && command[0].State == fact.Unresolved {
		if agent, isNamed := knowledge.AgentOfName(path.Base(command[0].At.Path) + " " + command[0].Text); isNamed {
			w.Subject.Add(&fact.AgentUse{Origin: fact.StatedAt(command[0].At), Agent: agent, Starts: true})
		}
	}
}

var placeholder = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`\{\{\s*\.?([\w.]+)[^{}]*\}\}|\b__([A-Z]\w*?)__|@@?([A-Z][A-Z_]+)@@?`)
})

// Unfilled spells what an installer fills in, such as "{{ home }}", "__HOME__" or "@HOME@", as an unknown part.
func Unfilled(text string) string {
	if !has.Any(text, "{{", "__", "@") {
		return text
	}
	return placeholder().ReplaceAllStringFunc(text, func(found string) string {
		return "${" + strings.ReplaceAll(strings.Join(placeholder().FindStringSubmatch(found)[1:], ""), ".", "_") + "}"
	})
}
