package knowledge

import (
	"slices"
	"strings"

	"github.com/bulkhead-lint/bulkhead/internal/fact"
)

// PythonName spells a project's name as its registry compares it.
func PythonName(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(strings.ToLower(name), "_", "-"), ".", "-")
}

func spelledFor(registry fact.Registry, text string) string {
	if registry == fact.PyPI {
		return PythonName(text)
	}
	return text
}

// AgentOfLibrary returns the agent whose SDK a package is.
func AgentOfLibrary(registry fact.Registry, name string) (fact.AgentName, bool) {
	library := string(registry) + ":" + spelledFor(registry, name)
	return AgentWhere(func(agent Agent) bool { return slices.Contains(agent.Libraries, library) })
}

// MentionsLibrary reports cheaply whether a manifest may ask for an agent's SDK.
func MentionsLibrary(registry fact.Registry, text string) bool {
	text = spelledFor(registry, text)
	_, found := AgentWhere(func(agent Agent) bool {
		return slices.ContainsFunc(agent.Libraries, func(library string) bool {
			name, isThere := strings.CutPrefix(library, string(registry)+":")
			return isThere && strings.Contains(text, name)
		})
	})
	return found
}
